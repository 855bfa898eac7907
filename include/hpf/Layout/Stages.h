//===- Stages.h - Stencil statements that run together ----------*- C++ -*-===//
//
// A *stage* writes each of its points from elements at constant offsets, and
// none of its stores feeds one of its loads. A cycle of stages runs over and
// over. A *pass* is a stretch of that sequence with no exchange inside it, and
// may be cut into tiles, each of which runs all stages before the next starts.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LAYOUT_STAGES_H
#define HPF_LAYOUT_STAGES_H

#include "hpf/Layout/Ghosts.h"
#include "hpf/Layout/Mapping.h"

#include <array>

namespace hpf::layout {

/// No pass is longer.
inline constexpr int64_t kMaxPassStages = 256;

using Offsets = std::array<int64_t, kMaxRank>;
using Reaches = std::array<Reach, kMaxRank>;

/// What a stage reads or writes, relative to its point.
struct Reference {
  int64_t array = 0;
  Offsets offsets = {};
  /// A bit for each dimension in which it passes from one end to the other.
  unsigned wrapping = 0;
};

struct StencilStage {
  /// Its points, in each dimension. All stages share the `Dimension`s, and the
  /// strides are positive.
  std::vector<Section> points;
  /// The target comes first, and has no offsets.
  std::vector<Reference> references;

  /// Whether `own` may touch an element that `theirs` of `other` does.
  bool meets(const Reference &own, const StencilStage &other,
             const Reference &theirs) const;
};

struct Pass {
  struct Entry {
    /// Its place in the cycle.
    int64_t stage = 0;
    /// How far its tiles lie below those of the first stage. With these shifts
    /// no tile depends on one that is higher in any dimension.
    Offsets skew = {};
    /// How far beyond a block it must run, for the sake of later stages.
    Reaches overhang = {};
  };

  std::vector<Entry> entries;
  /// For each array, how far beyond a block the pass touches it.
  std::vector<Reaches> reaches;
  /// The largest of the entries' values.
  Offsets skew = {};
  Reaches overhang = {};
};

/// Plans the passes of a cycle from the dependences between its stages.
class PassPlanner {
public:
  PassPlanner(std::span<const StencilStage> cycle, int64_t arrayCount);

  /// The pass of `length` stages that starts with stage `start`. Stopping it
  /// early is valid too.
  Pass plan(int64_t start, int64_t length) const;

private:
  /// A stage at point x must follow the one `distance` stages before it at the
  /// points from `x - reach.below` to `x + reach.above`.
  struct Dependence {
    int64_t distance = 0;
    /// Whether the earlier stage writes what this one needs.
    bool isFlow = false;
    Reaches reach = {};
  };

  void addDependences(int64_t later, int64_t distance);

  std::span<const StencilStage> cycle;
  int64_t arrayCount;
  std::vector<std::vector<Dependence>> dependences;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_STAGES_H
