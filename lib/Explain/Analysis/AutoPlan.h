//===- AutoPlan.h - What auto chooses for a fill or a copy ------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_ANALYSIS_AUTOPLAN_H
#define HPF_LIB_EXPLAIN_ANALYSIS_AUTOPLAN_H

#include "hpf/Explain/Statement.h"
#include "hpf/Layout/Planning.h"
#include "hpf/Layout/Programs.h"

namespace hpf::explain {

/// The plan of one rank, when all ranks share a node.
struct AutoPlan {
  enum class Route : uint8_t {
    Fill,
    /// Both sides are the same section of one array.
    Nothing,
    /// Every rank holds the whole source.
    OwnCopy,
    SharedMemory,
    /// These two take messages even on one node.
    Overlapping,
    Wrapped,
  };

  struct Tiles {
    /// The most that a rank owns of one side of a tile, or `kNever`.
    int64_t bytes = layout::kNever;
    std::vector<int64_t> lengths;
    int64_t count = 1;
  };

  /// `rank` owns part of the statement's target.
  AutoPlan(const Statement &statement, const Machine &machine, int64_t rank);

  int64_t rank;
  Route route = Route::Fill;
  Tiles tiles;
  /// Where other nodes would change them.
  std::optional<Tiles> tilesBetweenNodes;

  /// These describe the innermost dimension of the rank's first tile.
  layout::Pattern::Cut cut = layout::Pattern::Cut::None;
  int64_t targetPeriod = 1;
  int64_t sourcePeriod = 1;
  layout::Pattern pattern;

  /// The rank's elements in that tile, against what windows need.
  int64_t tileElements = 0;
  int64_t elementsToPay = 0;
  /// The rank's part of the target, against its share of the cache.
  int64_t targetBytes = 0;
  int64_t cacheBytes = 0;
  /// The program that stores one line, once the plan has warmed up.
  layout::ProgramOptions options;
  layout::Programs::Census census;
};

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_ANALYSIS_AUTOPLAN_H
