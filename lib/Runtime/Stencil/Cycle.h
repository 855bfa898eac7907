//===- Cycle.h - Statements, recognised as stencils -------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_STENCIL_CYCLE_H
#define HPF_LIB_RUNTIME_STENCIL_CYCLE_H

#include "../Array.h"
#include "hpf/Layout/Stages.h"
#include "hpf/Runtime/Stencils.h"

namespace hpf::runtime {

/// A cycle of statements as stages over common indices. It is the same on all
/// ranks, and holds for all arrays with the same layouts.
struct Cycle {
  struct Axis {
    /// Spans all arrays.
    layout::Dimension frame;
    bool wraps = false;

    bool hasGhosts() const { return wraps || frame.processors > 1; }
  };

  /// An array that the stages refer to.
  struct Field {
    /// The caller's array that it is, or is laid out like.
    int64_t array = 0;
    /// Whether it keeps the old elements for a statement that overwrites them.
    bool isScratch = false;
    /// The index in the frames of the first element.
    layout::Offsets origin = {};
  };

  /// Where a stage comes from.
  struct Source {
    int64_t statement = 0;
    /// Whether it copies to a scratch array, ahead of the statement.
    bool isCopy = false;
    /// A bit for each dimension with a scalar subscript.
    unsigned scalars = 0;
  };

  /// `arrays` are the distinct arrays of the statements. Returns nothing unless
  /// the statements are valid stencils.
  static std::optional<Cycle>
  recognise(std::span<const StencilStatement> statements,
            std::span<Array *const> arrays);

  int64_t getRank() const { return std::ssize(axes); }

  std::vector<Axis> axes;
  std::vector<Field> fields;
  std::vector<layout::StencilStage> stages;
  std::vector<Source> sources;
  /// Whether any input lies at a distance from its target.
  bool hasOffsets = false;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STENCIL_CYCLE_H
