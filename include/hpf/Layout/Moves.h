//===- Moves.h - The elements of a line, by byte position -------*- C++ -*-===//

#ifndef HPF_LAYOUT_MOVES_H
#define HPF_LAYOUT_MOVES_H

#include "hpf/Layout/Pattern.h"

#include <span>

namespace hpf::layout {

/// The positions `start + step * element + advance * lap`.
struct Walk {
  int64_t start = 0;
  int64_t step = 0;
  int64_t advance = 0;
};

/// `count` elements that go from one slot to the target, `laps` times over.
/// Neighbours with the same `loop` take their laps together, and do not reach
/// past the target's next lap.
struct Move {
  /// The `loop` of all moves with one lap.
  static constexpr int64_t kStraight = -1;

  int64_t loop = kStraight;
  int64_t laps = 1;
  int64_t slot = 0;
  int64_t count = 0;
  Walk target;
  Walk source;

  /// Some of the elements of one lap.
  Move part(int64_t lap, Range elements) const;
};

/// In ascending order of the target.
using Moves = std::vector<Move>;

/// Takes the moves of the first loop off `moves`.
std::span<const Move> takeLoop(std::span<const Move> &moves);

/// Appends `move`, or lengthens the last move if `move` continues it.
void append(Moves &moves, const Move &move);

/// The same where moves come loop by loop, and `closeLoop` follows the last.
void appendInOrder(Moves &moves, const Move &move);

/// Ends the last loop. One whose laps merely continue a single move becomes a
/// longer move.
void closeLoop(Moves &moves);

/// For each piece, the move from its partner's buffer to the own elements.
Moves listPieces(const Pattern &pattern, int64_t elementBytes, int64_t ownUnit);

/// Values of a partner's unit, which otherwise is the distance in bytes between
/// two of its addresses: its elements are left out, follow each other in a
/// buffer, or are all one value.
inline constexpr int64_t kSkipped = kNever;
inline constexpr int64_t kBuffered = kNever - 1;
inline constexpr int64_t kConstant = 0;

/// The moves that write the own elements of `pattern`, whose addresses are
/// `ownUnit` bytes apart. There is a unit and a slot for each partner.
Moves movesToStore(const Pattern &pattern, int64_t elementBytes,
                   int64_t ownUnit, std::span<const int64_t> partnerUnits);

/// For each partner, the moves from the own elements to its buffer.
std::vector<Moves> movesToPack(const Pattern &pattern, int64_t elementBytes,
                               int64_t ownUnit);

} // namespace hpf::layout

#endif // HPF_LAYOUT_MOVES_H
