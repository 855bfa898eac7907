//===- Side.h - One side of a statement, as one rank holds it ---*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_SIDE_H
#define HPF_LIB_RUNTIME_SIDE_H

#include "Array.h"

namespace hpf::runtime {

struct Side {
  /// A dimension with a triplet.
  struct Axis {
    layout::Section section;
    int64_t coordinate = 0;
    int64_t localStride = 0;
    /// What a coordinate contributes to a rank, and to an index of a channel.
    int64_t rankStride = 0;
    int64_t channelStride = 0;
    /// Its number among the section's dimensions.
    int64_t position = 0;
    /// Less for an axis along which lines are likely to move faster.
    int64_t slowness = 0;
  };

  /// `subscripts` have passed `checkSection`, and select something.
  Side(const Array &array, const layout::Subscript *subscripts, int64_t rank);

  /// The source of a fill: a section of the same shape that no rank holds.
  static Side constantLike(const Side &target);

  /// Makes axis `order[i]` the i-th.
  void permute(std::span<const int64_t> order);

  /// A channel that reads this side from `storage`.
  Channel readFrom(char *storage) const;

  /// About how many bytes the rank owns of the section.
  int64_t estimateBytes() const;

  /// A single element has one axis, of length 1.
  std::vector<Axis> axes;
  int64_t elementBytes = 0;
  /// Whether the rank holds a copy of the array, with the scalar subscripts.
  bool takesPart = false;
  /// Whether memory that is no part of the array lies between its lines.
  bool isPadded = false;
  /// What the scalar subscripts contribute to an address, in bytes, and to the
  /// rank of an owner.
  int64_t offset = 0;
  int64_t baseRank = 0;
  /// The index of the rank's own channel among the other side's.
  int64_t channel = 0;
  int64_t channelCount = 1;

private:
  Side() = default;
  void numberChannels();
};

/// The order in which kernels take the axes of an assignment: the source's
/// fastest, and then the others from the target's fastest on.
std::vector<int64_t> orderByStorage(const Side &target, const Side &source);

/// Checks a section of `array`.
layout::Problem checkSubscripts(const char *role, const Array &array,
                                const layout::Subscript *subscripts);

bool selectsNothing(const Array &array, const layout::Subscript *subscripts);

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_SIDE_H
