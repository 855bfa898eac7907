//===- Lattice.h - Where a section meets a processor's blocks ---*- C++ -*-===//

#ifndef HPF_LAYOUT_LATTICE_H
#define HPF_LAYOUT_LATTICE_H

#include "hpf/Layout/Section.h"

namespace hpf::layout {

/// The cells `origin + step * j` of a section, modulo its course. A section
/// that runs backwards is mirrored, which keeps its iteration numbers and makes
/// the step positive.
struct Lattice {
  /// The offsets of a block that the iterations hit: `count` of them, `spacing`
  /// apart. The lowest is `first`, and is first hit by `iteration`.
  struct Offsets {
    int64_t first = 0;
    int64_t count = 0;
    int64_t iteration = 0;
  };

  explicit Lattice(const Section &section);

  /// Where the block of `processor` starts in a course, after mirroring.
  int64_t blockStart(int64_t processor) const;

  Offsets offsetsOf(int64_t processor) const;

  /// An upper bound on the number of offsets of any processor.
  int64_t mostOffsets() const { return ceilDiv(blockSize, spacing); }

  /// Adds two iterations below the period, modulo the period.
  int64_t advance(int64_t iteration, int64_t distance) const {
    int64_t sum = iteration + distance;
    return sum < period ? sum : sum - period;
  }

  /// How far an unaligned array's address moves, modulo 2^64, over `iterations`
  /// that lead to the same processor and `offset` further in its block.
  int64_t addressGap(int64_t iterations, int64_t offset) const;

  bool isMirrored;
  int64_t pitch;
  int64_t blockSize;
  int64_t courseSize;
  int64_t origin;
  int64_t step;
  /// The greatest common divisor of the step and the course size.
  int64_t spacing;
  int64_t period;
  /// So many iterations move to the next offset, modulo the period.
  int64_t inverse;
};

/// Whether all that each processor owns of the section is one run, as it is
/// under a block distribution.
bool hasSingleRuns(const Section &section);

} // namespace hpf::layout

#endif // HPF_LAYOUT_LATTICE_H
