//===- StencilPlan.h - The passes and tiles of a cycle ----------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_STENCIL_STENCILPLAN_H
#define HPF_LIB_RUNTIME_STENCIL_STENCILPLAN_H

#include "../PlanCache.h"
#include "Halo.h"
#include "Nests.h"

namespace hpf::runtime {

struct StencilPlan : Plan {
  /// What an entry of a pass stands for.
  struct Task {
    /// Counted from the start of a round, and of that step.
    int64_t step = 0;
    int64_t statement = 0;
    bool isCopy = false;
  };

  struct PlannedPass {
    layout::Pass pass;
    std::vector<Task> tasks;
    /// For each field that needs ghost cells, its number and their shape.
    std::vector<std::pair<int64_t, HaloShape>> halos;
    /// The fields that it writes.
    std::vector<int64_t> targets;
    /// A tile's extents; 0 where blocks are not cut.
    layout::Offsets tile = {};

    /// The nests of each stage when it last ran, and what they depend on.
    std::vector<std::vector<StageNest>> nests;
    std::vector<int64_t> nestsKey;
  };

  /// `steps` is the most that will run.
  StencilPlan(std::span<const StencilStatement> statements,
              std::span<Array *const> arrays, int64_t statementsPerStep,
              int64_t steps);

  /// The rank works on its blocks a group at a time.
  layout::BlockRun getGroup(int64_t axis, int64_t group) const;

  Cycle cycle;
  /// A round, which runs the cycle a whole number of times. There are none if
  /// the statements are better run one by one, without halos.
  std::vector<PlannedPass> passes;
  int64_t stepsPerRound = 0;
  PerDimension<int64_t> groupCounts = {};
  /// For each field, the address in the frames of its first element here.
  std::vector<layout::Offsets> firstAddresses;

private:
  struct Groups {
    layout::BlockRun blocks;
    int64_t size = 1;
    int64_t count = 0;
  };

  void listTasks(int64_t statementCount, int64_t statementsPerStep);
  void groupBlocks(int64_t axis, int64_t coordinate);
  int64_t estimateBytes() const;

  PerDimension<std::vector<Groups>> groups;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STENCIL_STENCILPLAN_H
