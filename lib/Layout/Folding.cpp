//===- Folding.cpp - Lines that span several dimensions -------------------===//
//
// A kernel pays for each line, so short ones are taken together. Only the last
// dimension gives loops; what lies inside one of their laps is listed in full.
//
//===----------------------------------------------------------------------===//

#include "hpf/Layout/Folding.h"
#include "hpf/Layout/Mapping.h"

#include <algorithm>
#include <functional>
#include <ranges>
#include <utility>

using namespace hpf;
using namespace hpf::layout;

int64_t layout::countFoldedMoves(FoldedAxes axes) {
  int64_t moves = 1;
  for (const FoldedAxis &axis : axes) {
    const Pattern &pattern = *axis.pattern;
    int64_t copies = 0;
    for (const auto &[laps, advance, pieces] : pattern.stretches) {
      int64_t lap = 0;
      for (int64_t piece = pieces.begin; piece < pieces.end; ++piece)
        lap += pattern.pieces[piece].count;
      if (&axis == &axes.front())
        copies += laps * pieces.size();
      else if (&axis == &axes.back())
        copies += laps > 1 ? lap : pieces.size();
      else
        copies += laps * lap;
    }
    moves = saturatingMul(moves, copies);
  }
  return moves;
}

namespace {
class Folder {
public:
  /// Without units, all partners have buffers.
  Folder(FoldedAxes axes, int64_t elementBytes, std::span<const int64_t> units);

  /// The moves of each loop, in the order of the iterations.
  std::vector<Moves> listLoops();

  int64_t countSlots() const { return slotStrides.back(); }

private:
  /// A piece, in addresses. `index` counts its partner's iterations.
  struct Run {
    int64_t slot;
    int64_t count;
    Walk own;
    Walk partner;
    Walk index;

    Run from(int64_t lap, int64_t element) const;
  };

  void addAll(size_t axis);
  void add(size_t axis, const Run &run);
  void addMove();

  FoldedAxes axes;
  int64_t elementBytes;
  std::span<const int64_t> units;
  /// For each axis, one for each piece.
  std::vector<std::vector<Run>> runs;
  std::vector<int64_t> slotStrides = {1};

  /// Where the listing stands in each axis.
  std::array<Run, kMaxRank> current = {};
  int64_t laps = 1;
  std::vector<Moves> loops;
};
} // namespace

Folder::Run Folder::Run::from(int64_t lap, int64_t element) const {
  Run rest = *this;
  for (Walk *walk : {&rest.own, &rest.partner, &rest.index})
    walk->start += lap * walk->advance + element * walk->step;
  return rest;
}

Folder::Folder(FoldedAxes axes, int64_t elementBytes,
               std::span<const int64_t> units)
    : axes(axes), elementBytes(elementBytes), units(units) {
  for (const FoldedAxis &axis : axes) {
    const Pattern &pattern = *axis.pattern;
    slotStrides.push_back(slotStrides.back() * std::ssize(pattern.partners));
    runs.emplace_back();
    for (auto [piece, move] :
         std::views::zip(pattern.pieces, listPieces(pattern, 1, axis.ownUnit)))
      runs.back().push_back(
          {piece.slot,
           piece.count,
           move.target,
           {piece.partnerAddress, pattern.partnerStride, piece.partnerAdvance},
           move.source});
  }
}

void Folder::addMove() {
  Move move = {laps == 1 ? Move::kStraight : std::ssize(loops),
               laps,
               0,
               current[0].count,
               {},
               {}};
  for (size_t axis = 0; axis < axes.size(); ++axis)
    move.slot += current[axis].slot * slotStrides[axis];
  int64_t kind = units.empty() ? kBuffered : units[move.slot * axes.size()];
  if (kind == kSkipped)
    return;

  int64_t bufferUnit = elementBytes;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const Run &run = current[axis];
    auto include = [&](Walk &total, Walk walk, int64_t unit) {
      total.start += walk.start * unit;
      total.step = axis == 0 ? walk.step * unit : total.step;
      total.advance = laps == 1 ? 0 : walk.advance * unit;
    };
    include(move.target, run.own, 1);
    if (kind == kBuffered)
      include(move.source, run.index, bufferUnit);
    else
      include(move.source, run.partner, units[move.slot * axes.size() + axis]);
    bufferUnit *= axes[axis].pattern->partners[run.slot].count;
  }
  loops.back().push_back(move);
}

void Folder::add(size_t axis, const Run &run) {
  if (axis == 0) {
    current[0] = run;
    return addMove();
  }
  for (int64_t element = 0; element < run.count; ++element) {
    current[axis] = run.from(0, element);
    addAll(axis - 1);
  }
}

void Folder::addAll(size_t axis) {
  for (const Pattern::Stretch &stretch : axes[axis].pattern->stretches)
    for (int64_t lap = 0; lap < stretch.laps; ++lap)
      for (int64_t piece = stretch.pieces.begin; piece < stretch.pieces.end;
           ++piece)
        add(axis, runs[axis][piece].from(lap, 0));
}

std::vector<Moves> Folder::listLoops() {
  size_t last = axes.size() - 1;
  for (const Pattern::Stretch &stretch : axes[last].pattern->stretches) {
    laps = stretch.laps;
    loops.emplace_back();
    for (Run run : std::span(runs[last])
                       .subspan(stretch.pieces.begin, stretch.pieces.size())) {
      // Where no period repeats, the iterations of a piece are the laps.
      if (stretch.laps == 1) {
        laps = std::exchange(run.count, 1);
        for (Walk *walk : {&run.own, &run.partner, &run.index})
          walk->advance = walk->step;
        loops.emplace_back();
      }
      add(last, run);
    }
  }
  std::erase_if(loops, std::mem_fn(&Moves::empty));
  return std::move(loops);
}

/// Takes the elements and the laps in ascending order of the target.
static void turnUpright(Move &move) {
  for (auto [distance, count] :
       {std::pair(&Walk::step, move.count), {&Walk::advance, move.laps}}) {
    if (move.target.*distance >= 0)
      continue;
    for (Walk *walk : {&move.target, &move.source}) {
      walk->start += walk->*distance * (count - 1);
      walk->*distance = -(walk->*distance);
    }
  }
}

Moves layout::movesToStore(FoldedAxes axes, int64_t elementBytes,
                           std::span<const int64_t> partnerUnits) {
  if (axes.size() == 1)
    return movesToStore(*axes[0].pattern, elementBytes, axes[0].ownUnit,
                        partnerUnits);

  std::vector<Moves> loops =
      Folder(axes, elementBytes, partnerUnits).listLoops();
  auto startOf = [](const Move &move) { return move.target.start; };
  for (Moves &loop : loops) {
    std::ranges::for_each(loop, turnUpright);
    std::ranges::sort(loop, {}, startOf);
  }
  std::ranges::sort(loops, {},
                    [&](const Moves &loop) { return startOf(loop[0]); });

  Moves moves;
  for (const Move &move : std::views::join(loops))
    appendInOrder(moves, move);
  closeLoop(moves);
  return moves;
}

std::vector<Moves> layout::movesToPack(FoldedAxes axes, int64_t elementBytes) {
  if (axes.size() == 1)
    return movesToPack(*axes[0].pattern, elementBytes, axes[0].ownUnit);

  Folder folder(axes, elementBytes, {});
  std::vector<Moves> moves(folder.countSlots());
  for (Move move : folder.listLoops() | std::views::join) {
    std::swap(move.target, move.source);
    Moves &ofPartner = moves[std::exchange(move.slot, 0)];
    appendInOrder(ofPartner, move);
  }
  std::ranges::for_each(moves, closeLoop);
  return moves;
}
