//===- Rounds.h - Working through a dimension in bounded steps --*- C++ -*-===//

#ifndef HPF_LAYOUT_ROUNDS_H
#define HPF_LAYOUT_ROUNDS_H

#include "hpf/Layout/Section.h"

#include <vector>

namespace hpf::layout {

/// The greatest length up to `count` that fits. 1 counts as fitting.
template <typename Fits>
int64_t findLongest(int64_t count, Fits fits) {
  if (fits(count))
    return count;
  int64_t fitting = 1;
  while (count - fitting > 1) {
    int64_t middle = fitting + (count - fitting) / 2;
    (fits(middle) ? fitting : count) = middle;
  }
  return fitting;
}

/// Divides the iterations of a section among rounds, so that in each of them
/// all owners have work and none has more than a given amount.
class Rounds {
public:
  /// `room` is what a processor may own of a round. Where they can, rounds
  /// start a multiple of `unit` apart.
  Rounds(const Section &section, int64_t room, int64_t unit);

  int64_t size() const { return count; }

  /// An upper bound on what a processor owns of a round.
  int64_t mostOwned() const { return most; }

  /// The iterations of a round. All that a processor owns of them lies in one
  /// of the ranges.
  std::vector<Range> getRanges(int64_t round) const;

private:
  Section section;
  int64_t count = 1;
  int64_t most;
  /// Of a range.
  int64_t length;
  /// 1 unless blocks are longer than the room. A round then takes one chunk
  /// from each block of a course.
  int64_t chunks = 1;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_ROUNDS_H
