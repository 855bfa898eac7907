//===- Slices.h - What a rank owns of a tile --------------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_SLICES_H
#define HPF_LIB_RUNTIME_SLICES_H

#include "PlanCache.h"
#include "Tiling.h"
#include "hpf/Layout/Folding.h"
#include "hpf/Layout/Programs.h"

#include <map>

namespace hpf::runtime {

/// Lets a cached plan grow, up to a bound. What does not fit is built again
/// each time that it is needed.
class Allowance {
public:
  Allowance(PlanCache &cache, Plan &plan) : cache(cache), plan(plan) {}

  bool hasRoom() const { return plan.bytes < PlanCache::kMaxBytes / 2; }
  void spend(int64_t bytes) { cache.grow(plan, bytes); }
  Meter &getMeter() const { return cache.getMeter(); }

private:
  PlanCache &cache;
  Plan &plan;
};

/// A pattern, and the programs that move lines of it.
struct Shape {
  /// Programs for one way to hold the partners' elements.
  struct Variant {
    Variant(std::vector<layout::FoldedAxis> axes, std::vector<int64_t> units,
            std::span<const layout::Moves> moves,
            const layout::ProgramOptions &options)
        : axes(std::move(axes)), units(std::move(units)),
          programs(moves, options) {}

    /// The first has this pattern, and the others those of cached shapes.
    std::vector<layout::FoldedAxis> axes;
    std::vector<int64_t> units;
    layout::Programs programs;
  };

  layout::Pattern pattern;
  bool isCached = false;
  /// The execution of the plan that built it.
  int64_t firstExecution = 0;
  /// How many elements its lines have had.
  int64_t elementsMoved = 0;
  std::vector<std::unique_ptr<Variant>> variants;
};

/// What a rank owns of one dimension of a tile.
struct Slice {
  struct Partner {
    int64_t coordinate;
    /// Its own address for its first iteration.
    int64_t address;
  };

  const layout::Pattern &getPattern() const { return shape->pattern; }

  layout::Range range;
  std::shared_ptr<Shape> shape;
  /// The own address of the first iteration.
  int64_t address = 0;
  /// One for each of the pattern's.
  std::vector<Partner> partners;
};

/// What a rank owns of a tile on one side.
struct Portion {
  /// What it shares with one partner.
  struct Share {
    int64_t channel;
    /// What the partner's coordinates contribute to its rank.
    int64_t rank;
    int64_t elements;
    /// In bytes from the side's first address, if the elements follow each
    /// other in the own storage.
    std::optional<int64_t> offset;
  };

  int64_t countElements() const;

  /// Empty if the rank owns nothing.
  std::vector<std::shared_ptr<const Slice>> slices;
};

/// Finds the portions of the `own` side.
class Slicer {
public:
  Slicer(const Side &own, const Side &other)
      : own(own), other(other), axes(own.axes.size()) {}

  void slice(const Tiling &tiling, const Tiling::Position &position,
             Allowance allowance, int64_t execution, Portion &portion);

  /// Replaces `shares` with those of a portion that is not empty.
  void listShares(const Portion &portion,
                  std::vector<Portion::Share> &shares) const;

  const Side &own;
  const Side &other;

private:
  struct Axis {
    std::shared_ptr<const Slice> last;
    std::map<layout::Pattern::Phase, std::shared_ptr<Shape>> shapes;
  };

  std::shared_ptr<const Slice> makeSlice(size_t axis, layout::Range range,
                                         Allowance allowance,
                                         int64_t execution);

  std::vector<Axis> axes;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_SLICES_H
