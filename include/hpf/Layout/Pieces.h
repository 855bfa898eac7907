//===- Pieces.h - Sets of iterations as unions of progressions --*- C++ -*-===//

#ifndef HPF_LAYOUT_PIECES_H
#define HPF_LAYOUT_PIECES_H

#include "hpf/Layout/Lattice.h"

#include <optional>

namespace hpf::layout {

/// The iterations `first`, `first + step`, ... below `end`.
struct Piece {
  int64_t first = 0;
  int64_t end = 0;
  int64_t step = 1;

  bool empty() const { return end <= first; }
  /// The piece is not empty.
  int64_t size() const { return (end - first - 1) / step + 1; }
};

/// Intersects pieces of two given steps, by the Chinese remainder theorem.
class Meeting {
public:
  Meeting(int64_t leftStep, int64_t rightStep);

  /// Two pieces meet only if they start a multiple of this apart.
  int64_t commonDivisor() const { return divisor; }

  Piece meet(const Piece &left, const Piece &right) const;

private:
  int64_t divisor;
  int64_t modulus;
  int64_t inverse;
  int64_t step;
};

/// How the elements of a processor split into pieces.
enum class View : uint8_t {
  /// One piece for each block.
  VirtualBlock,
  /// One piece for each offset in the block.
  VirtualCyclic,
};

/// About how many pieces a processor has, whichever it is.
int64_t estimatePieces(const Section &section, View view);

/// Steps through the pieces that a processor owns of a range of iterations.
class PieceCursor {
public:
  PieceCursor(const Section &section, View view, Range range);

  /// The step of every piece.
  int64_t step() const {
    return view == View::VirtualBlock ? 1 : lattice.period;
  }

  /// Starts on the pieces of `owner`.
  void start(int64_t owner);

  /// Starts over, on the pieces that may meet `other`. In the virtual-cyclic
  /// view these are the ones whose distance from it `divisor` divides, which
  /// must divide `step()`.
  void restartNear(const Piece &other, int64_t divisor);

  /// Never returns an empty piece.
  std::optional<Piece> next();

private:
  Section section;
  View view;
  Range range;
  /// Its iteration 0 is the start of the range.
  Lattice lattice;
  int64_t processor = 0;
  Lattice::Offsets offsets;

  /// In the virtual-block view, the iterations that are left.
  Range rest;
  /// In the virtual-cyclic view, the next offset and the way to the one after.
  int64_t offsetNumber = 0;
  int64_t offsetIteration = 0;
  int64_t numberStep = 1;
  int64_t iterationStep = 0;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_PIECES_H
