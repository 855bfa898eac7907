//===- Moves.cpp - The elements of a line, by byte position ---------------===//

#include "hpf/Layout/Moves.h"

#include <algorithm>

using namespace hpf;
using namespace hpf::layout;

Move Move::part(int64_t lap, Range elements) const {
  auto partOf = [&](Walk walk) {
    return Walk{walk.start + walk.step * elements.begin + walk.advance * lap,
                walk.step, 0};
  };
  return {kStraight, 1, slot, elements.size(), partOf(target), partOf(source)};
}

std::span<const Move> layout::takeLoop(std::span<const Move> &moves) {
  auto end = std::ranges::find_if(
      moves, [&](const Move &move) { return move.loop != moves[0].loop; });
  std::span<const Move> loop(moves.begin(), end);
  moves = moves.subspan(loop.size());
  return loop;
}

/// Lengthens `first` by `second` if their elements are evenly spaced.
static bool join(Move &first, const Move &second) {
  if (first.loop != second.loop || first.slot != second.slot)
    return false;
  auto gap = [&](Walk Move::*side) {
    const Walk &walk = first.*side;
    return (second.*side).start - walk.start - walk.step * (first.count - 1);
  };
  int64_t targetGap = gap(&Move::target);
  int64_t sourceGap = gap(&Move::source);
  auto fits = [&](const Move &move) {
    return move.count == 1 ||
           (move.target.step == targetGap && move.source.step == sourceGap);
  };
  if (!fits(first) || !fits(second))
    return false;
  first.count += second.count;
  first.target.step = targetGap;
  first.source.step = sourceGap;
  return true;
}

void layout::append(Moves &moves, const Move &move) {
  if (moves.empty() || !join(moves.back(), move))
    moves.push_back(move);
}

void layout::closeLoop(Moves &moves) {
  size_t size = moves.size();
  if (size == 0 || moves.back().loop == Move::kStraight ||
      (size > 1 && moves[size - 2].loop == moves.back().loop))
    return;
  Move last = moves.back();
  Move straight = last.part(0, {0, last.count});
  if (!join(straight, last.part(1, {0, last.count})))
    return;
  straight.count = last.count * last.laps;
  moves.pop_back();
  append(moves, straight);
}

void layout::appendInOrder(Moves &moves, const Move &move) {
  if (!moves.empty() && moves.back().loop != move.loop)
    closeLoop(moves);
  append(moves, move);
}

static void reverse(Moves &moves) {
  std::ranges::reverse(moves);
  for (Move &move : moves) {
    for (Walk *walk : {&move.target, &move.source}) {
      walk->start +=
          walk->step * (move.count - 1) + walk->advance * (move.laps - 1);
      walk->step = -walk->step;
      walk->advance = -walk->advance;
    }
  }
}

/// Calls `visit` with each piece, as a move from the partner's buffer to the
/// own elements.
template <typename Visit>
static void forEachPiece(const Pattern &pattern, int64_t elementBytes,
                         int64_t ownUnit, Visit visit) {
  struct Buffer {
    int64_t position = 0;
    int64_t lapBytes = 0;
  };
  std::vector<Buffer> buffers(pattern.partners.size());
  for (const Pattern::Stretch &stretch : pattern.stretches) {
    auto pieces = std::span(pattern.pieces)
                      .subspan(stretch.pieces.begin, stretch.pieces.size());
    bool repeats = stretch.laps > 1;
    if (repeats)
      for (const Pattern::Piece &piece : pieces)
        buffers[piece.slot].lapBytes += piece.count * elementBytes;

    for (const Pattern::Piece &piece : pieces) {
      Buffer &buffer = buffers[piece.slot];
      visit(piece, Move{repeats ? stretch.pieces.begin : Move::kStraight,
                        stretch.laps,
                        piece.slot,
                        piece.count,
                        {piece.address * ownUnit, pattern.stride * ownUnit,
                         stretch.advance * ownUnit},
                        {buffer.position, elementBytes, buffer.lapBytes}});
      buffer.position += piece.count * elementBytes;
    }

    if (repeats)
      for (const Pattern::Piece &piece : pieces) {
        Buffer &buffer = buffers[piece.slot];
        buffer = {buffer.position + buffer.lapBytes * (stretch.laps - 1), 0};
      }
  }
}

Moves layout::listPieces(const Pattern &pattern, int64_t elementBytes,
                         int64_t ownUnit) {
  Moves moves;
  moves.reserve(pattern.pieces.size());
  forEachPiece(
      pattern, elementBytes, ownUnit,
      [&](const Pattern::Piece &, Move move) { moves.push_back(move); });
  return moves;
}

Moves layout::movesToStore(const Pattern &pattern, int64_t elementBytes,
                           int64_t ownUnit,
                           std::span<const int64_t> partnerUnits) {
  Moves moves;
  moves.reserve(pattern.pieces.size());
  forEachPiece(pattern, elementBytes, ownUnit,
               [&](const Pattern::Piece &piece, Move move) {
                 int64_t unit = partnerUnits[piece.slot];
                 if (unit == kSkipped)
                   return;
                 if (unit != kBuffered)
                   move.source = {piece.partnerAddress * unit,
                                  pattern.partnerStride * unit,
                                  piece.partnerAdvance * unit};
                 appendInOrder(moves, move);
               });
  closeLoop(moves);
  if (pattern.stride * ownUnit < 0)
    reverse(moves);
  return moves;
}

std::vector<Moves> layout::movesToPack(const Pattern &pattern,
                                       int64_t elementBytes, int64_t ownUnit) {
  std::vector<Moves> moves(pattern.partners.size());
  for (Moves &ofPartner : moves)
    ofPartner.reserve(pattern.pieces.size() / moves.size() + 1);
  forEachPiece(pattern, elementBytes, ownUnit,
               [&](const Pattern::Piece &piece, Move move) {
                 std::swap(move.target, move.source);
                 move.slot = 0;
                 appendInOrder(moves[piece.slot], move);
               });
  std::ranges::for_each(moves, closeLoop);
  return moves;
}
