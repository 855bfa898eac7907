//===- Section.h - A regular section of one dimension -----------*- C++ -*-===//

#ifndef HPF_LAYOUT_SECTION_H
#define HPF_LAYOUT_SECTION_H

#include "hpf/Layout/Dimension.h"

namespace hpf::layout {

/// The iterations from `begin` up to, but without, `end`.
struct Range {
  int64_t begin = 0;
  int64_t end = 0;

  int64_t size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  bool operator==(const Range &) const = default;
};

/// The elements `first + stride * j` of a dimension, for the iterations
/// j = 0 .. count - 1. They are in bounds, and the stride is not 0.
struct Section {
  Dimension dimension;
  int64_t first = 0;
  int64_t stride = 1;
  int64_t count = 0;

  int64_t index(int64_t iteration) const { return first + stride * iteration; }
  int64_t owner(int64_t iteration) const {
    return dimension.owner(index(iteration));
  }
  int64_t address(int64_t iteration) const {
    return dimension.address(index(iteration));
  }

  /// How many template cells one iteration moves.
  int64_t cellStride() const { return stride * dimension.alignStride; }

  /// After this many iterations the owners repeat, and each processor's
  /// addresses have moved by a constant.
  int64_t period() const;

  /// The end of the run that starts at `iteration`: the iterations that share
  /// its owner and whose addresses lie `stride` apart. It is at most `count`.
  int64_t runEnd(int64_t iteration) const;

  /// An upper bound on the length of a run.
  int64_t longestRun() const;

  /// The first iteration from `iteration` on that `processor` owns, or `count`.
  int64_t nextOwned(int64_t processor, int64_t iteration) const;

  int64_t countOwned(int64_t processor, Range range) const;

  /// An upper bound on what any processor owns of any `length` consecutive
  /// iterations.
  int64_t mostOwned(int64_t length) const;

  /// Whether `other`, a section of the same dimension, selects any element that
  /// this one does.
  bool intersects(const Section &other) const;

  bool operator==(const Section &) const = default;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_SECTION_H
