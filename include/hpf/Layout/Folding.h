//===- Folding.h - Lines that span several dimensions -----------*- C++ -*-===//

#ifndef HPF_LAYOUT_FOLDING_H
#define HPF_LAYOUT_FOLDING_H

#include "hpf/Layout/Moves.h"

namespace hpf::layout {

/// A dimension of a line. Its own addresses lie `ownUnit` bytes apart, which is
/// more than the dimensions before it span.
struct FoldedAxis {
  const Pattern *pattern;
  int64_t ownUnit;

  bool operator==(const FoldedAxis &) const = default;
};

/// From the innermost. The line has a slot for each combination of their
/// partners, in column-major order.
using FoldedAxes = std::span<const FoldedAxis>;

/// How many moves it takes to list the line, before any are joined.
int64_t countFoldedMoves(FoldedAxes axes);

/// As for one pattern, but each slot has a unit for each axis in turn.
Moves movesToStore(FoldedAxes axes, int64_t elementBytes,
                   std::span<const int64_t> partnerUnits);

std::vector<Moves> movesToPack(FoldedAxes axes, int64_t elementBytes);

} // namespace hpf::layout

#endif // HPF_LAYOUT_FOLDING_H
