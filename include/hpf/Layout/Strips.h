//===- Strips.h - Owned iterations as evenly advancing loops ----*- C++ -*-===//

#ifndef HPF_LAYOUT_STRIPS_H
#define HPF_LAYOUT_STRIPS_H

#include "hpf/Layout/Section.h"

#include <span>
#include <vector>

namespace hpf::layout {

/// A number that is `start + step * position + lineStep * line`.
struct Stream {
  int64_t start = 0;
  int64_t step = 0;
  int64_t lineStep = 0;
};

/// What one dimension adds to a stream: the addresses of a section, scaled. The
/// iteration itself is the address in an undistributed dimension.
struct Track {
  Section section;
  int64_t scale = 0;
};

/// Iterations of one dimension, as `lines` lines of `count`.
struct Strip {
  int64_t count = 1;
  int64_t lines = 1;
  /// One for each track.
  std::vector<Stream> streams;
};

/// Covers what `processor` owns of `range` in `home` with few strips. Their
/// number depends on the periods of the sections, and not on the range. Each
/// track with a scale has these iterations on one processor.
std::vector<Strip> cutStrips(const Section &home, int64_t processor,
                             Range range, std::span<const Track> tracks);

/// Whether the sections, which have one length, have the same owner in each
/// iteration. It errs towards no.
bool haveSameOwners(const Section &left, const Section &right);

/// The loops over a product of strips, as a sequence of two-dimensional boxes.
class Nest {
public:
  /// Orders the loops so that stream 0 ascends by its shortest steps first, and
  /// joins those that continue each other.
  void assign(std::span<const Strip *const> strips, size_t streamCount);

  int64_t getCount() const { return counts[0]; }
  int64_t getLines() const { return counts[1]; }

  /// Sets `streams` to the first box, with `origins` added to the starts.
  void start(std::span<const int64_t> origins, std::span<Stream> streams);

  /// Moves `streams` to the next box. Returns false after the last.
  bool advance(std::span<Stream> streams);

private:
  std::span<const int64_t> stepsOf(size_t loop) const {
    return std::span(steps).subspan(loop * starts.size(), starts.size());
  }

  std::vector<int64_t> starts;
  /// For each loop, from the innermost. There are at least two.
  std::vector<int64_t> counts;
  std::vector<int64_t> positions;
  /// For each loop and stream.
  std::vector<int64_t> steps;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_STRIPS_H
