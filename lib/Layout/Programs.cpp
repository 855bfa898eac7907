//===- Programs.cpp - From moves to a kernel's programs -------------------===//
//
// A loop of moves is unrolled until it advances by whole cells, and rotated so
// that it starts on one. What is left before and after it is cut together with
// the straight moves around it.
//
//===----------------------------------------------------------------------===//

#include "hpf/Layout/Programs.h"

#include "WindowCutter.h"

#include <numeric>
#include <optional>

using namespace hpf::layout;

/// A loop body should write at least this much, to hide the cost of a lap.
constexpr int64_t kBodyBytes = 2048;
constexpr int64_t kFillBodyBytes = 8192;
/// A loop is not unrolled to more work than this, in elements cut.
constexpr int64_t kMaxBodyWork = int64_t{1} << 14;
/// Once programs have taken this much work, the rest get no windows.
constexpr int64_t kMaxWork = int64_t{1} << 17;
constexpr double kLapCost = 12;

using Loop = std::span<const Move>;

/// Appends the elements of `loop` whose targets lie in `bytes`.
static void clip(Loop loop, Range bytes, Moves &result) {
  int64_t start = loop[0].target.start;
  int64_t advance = loop[0].target.advance;
  int64_t endLap = std::min(loop[0].laps, ceilDiv(bytes.end - start, advance));
  for (int64_t lap = (bytes.begin - start) / advance; lap < endLap; ++lap) {
    for (const Move &move : loop) {
      auto elementsBefore = [&](int64_t position) {
        int64_t distance = position - move.target.start - lap * advance;
        int64_t step = move.count == 1 ? 1 : move.target.step;
        return std::clamp<int64_t>(ceilDiv(distance, step), 0, move.count);
      };
      Range elements = {elementsBefore(bytes.begin), elementsBefore(bytes.end)};
      if (elements.empty())
        continue;
      // Not joined, so that each move keeps the advance of its slot.
      result.push_back(move.part(lap, elements));
      result.back().source.advance = move.source.advance;
    }
  }
}

static int64_t countElements(Loop loop) {
  int64_t elements = 0;
  for (const Move &move : loop)
    elements += move.count;
  return elements;
}

namespace hpf::layout {
class ProgramBuilder {
public:
  explicit ProgramBuilder(Programs &programs)
      : programs(programs), options(programs.options), body(options),
        straightBody(options), cellBytes(WindowCutter::cellBytesOf(options)) {}

  void addProgram(Loop moves);

private:
  void addPlain(Loop loop);
  double plainLapCost(Loop loop) const;

  void addStraight(const Move &move);
  void addLoop(Loop loop);
  bool addUnrolled(Loop loop, int64_t unroll, int64_t start);
  void cutStraightMoves();

  bool isLong(const Move &move) const;
  bool isSparse(Loop loop) const;
  int64_t workOf(Loop loop) const;

  /// Appends `body`, as `laps` laps that each advance like `unroll` of `loop`.
  void emitLoop(Loop loop, int64_t unroll, int64_t laps);

  Programs &programs;
  const ProgramOptions &options;
  LoopBody body;
  LoopBody straightBody;
  int64_t cellBytes;
  std::optional<Bounds> bounds;
  Moves straightMoves;
  std::vector<Passage> passages;
  int64_t work = 0;
};
} // namespace hpf::layout

void ProgramBuilder::emitLoop(Loop loop, int64_t unroll, int64_t laps) {
  cutStraightMoves();
  straightBody.moveTo(passages, programs.census, 1);
  size_t first = passages.size();
  body.moveTo(passages, programs.census, laps);
  if (laps == 1)
    return;

  Passage &last = passages.back();
  last.loopPassages = passages.size() - first;
  last.laps = laps;
  last.targetAdvance = loop[0].target.advance * unroll;
  if (options.fills())
    return;
  for (const Move &move : loop)
    last.advances.push_back({move.slot, move.source.advance * unroll});
  std::ranges::sort(last.advances, {}, &Source::slot);
  last.advances.erase(
      std::ranges::unique(last.advances, {}, &Source::slot).begin(),
      last.advances.end());
}

//===----------------------------------------------------------------------===//
// Without windows
//===----------------------------------------------------------------------===//

double ProgramBuilder::plainLapCost(Loop loop) const {
  double cost = kLapCost;
  for (const Move &move : loop)
    cost += body.plainCost(move) + 1;
  return cost;
}

void ProgramBuilder::addPlain(Loop loop) {
  int64_t laps = loop[0].laps;
  if (laps == 1) {
    for (const Move &move : loop)
      straightBody.addPlain(move);
    return;
  }

  // Short moves go faster across laps. Few enough laps are taken at a time that
  // their cache lines stay for the next element, even if they share a set.
  constexpr int64_t kGroupBytes = 16 << 10;
  int64_t lapBytes =
      std::max(loop[0].target.advance, std::abs(loop[0].source.advance));
  int64_t group = std::min<int64_t>(
      laps, loop[0].target.advance < 512
                ? std::max<int64_t>(kGroupBytes / lapBytes, 32)
                : 8);
  double costAcross = static_cast<double>(countElements(loop)) *
                      (1 + LoopBody::kEntryCost / static_cast<double>(group));
  if (plainLapCost(loop) <= costAcross) {
    for (const Move &move : loop)
      body.addPlain(move);
    emitLoop(loop, 1, laps);
    return;
  }

  auto addAcross = [&](LoopBody &into, Range lapRange) {
    for (const Move &move : loop)
      for (int64_t element = 0; element < move.count; ++element) {
        Move across = move.part(lapRange.begin, {element, element + 1});
        across.count = lapRange.size();
        across.target.step = move.target.advance;
        across.source.step = move.source.advance;
        into.addPlain(across);
      }
  };
  int64_t grouped = laps < 2 * group ? 0 : laps - laps % group;
  if (grouped != 0) {
    addAcross(body, {0, group});
    emitLoop(loop, group, laps / group);
  }
  if (grouped != laps)
    addAcross(straightBody, {grouped, laps});
}

//===----------------------------------------------------------------------===//
// With windows
//===----------------------------------------------------------------------===//

/// Whether a move should be a loop of its own, rather than be cut as a whole.
bool ProgramBuilder::isLong(const Move &move) const {
  return !body.isContiguous(move) &&
         move.count * move.target.step >= 4 * kBodyBytes;
}

/// Whether, on average, no vector holds two elements.
bool ProgramBuilder::isSparse(Loop loop) const {
  int64_t vectorsBytes = countElements(loop) * options.vectorBytes;
  if (loop[0].target.advance >= vectorsBytes)
    return true;
  return options.slots == 1 && !options.streams() &&
         std::abs(loop[0].source.advance) >= vectorsBytes;
}

int64_t ProgramBuilder::workOf(Loop loop) const {
  int64_t total = 0;
  for (const Move &move : loop)
    total += body.isContiguous(move)
                 ? std::min(move.count, cellBytes / options.elementBytes)
                 : move.count;
  return total;
}

void ProgramBuilder::cutStraightMoves() {
  if (straightMoves.empty() || !bounds)
    return;
  WindowCutter(options, *bounds, programs.controls, straightBody)
      .cut(straightMoves, -options.misalignment);
  straightMoves.clear();
}

void ProgramBuilder::addStraight(const Move &move) {
  if (isLong(move)) {
    Move loop = {0,
                 move.count,
                 move.slot,
                 1,
                 {move.target.start, 0, move.target.step},
                 {move.source.start, 0, move.source.step}};
    if (isSparse({&loop, 1}) || work > kMaxWork)
      straightBody.addPlain(move);
    else
      addLoop({&loop, 1});
    return;
  }
  if (work > kMaxWork) {
    straightBody.addPlain(move);
    return;
  }
  work += workOf({&move, 1});
  append(straightMoves, move.part(0, {0, move.count}));
}

/// Adds a loop whose body is `unroll` laps of `loop` from the target position
/// `start` on. Fails if that is no faster than without windows.
bool ProgramBuilder::addUnrolled(Loop loop, int64_t unroll, int64_t start) {
  Range all = {loop[0].target.start,
               loop[0].target.start + loop[0].laps * loop[0].target.advance};
  int64_t bodyBytes = unroll * loop[0].target.advance;
  int64_t laps = (all.end - start) / bodyBytes;

  Moves clipped;
  clip(loop, {start, start + bodyBytes}, clipped);
  Moves unrolled;
  for (Move move : clipped) {
    move.laps = laps;
    move.target.advance = bodyBytes;
    move.source.advance *= unroll;
    append(unrolled, move);
  }
  work += workOf(unrolled);

  ProgramOptions bodyOptions = options;
  if (bodyBytes % cellBytes != 0)
    bodyOptions.effort = ProgramOptions::Effort::Windows;
  Bounds bodyBounds = bounds.value();
  bodyBounds.narrowTo(unrolled);
  WindowCutter(bodyOptions, bodyBounds, programs.controls, body)
      .cut(unrolled, start);
  double plainCost =
      std::min(plainLapCost(loop), static_cast<double>(countElements(loop)));
  if (!bodyOptions.streams() &&
      body.getCost() > plainCost * static_cast<double>(unroll)) {
    body.clear();
    return false;
  }

  auto addEnd = [&](Range bytes) {
    clipped.clear();
    clip(loop, bytes, clipped);
    work += workOf(clipped);
    for (const Move &move : clipped)
      append(straightMoves, move.part(0, {0, move.count}));
  };
  addEnd({all.begin, start});
  emitLoop(loop, unroll, laps);
  addEnd({start + laps * bodyBytes, all.end});
  return true;
}

void ProgramBuilder::addLoop(Loop loop) {
  int64_t laps = loop[0].laps;
  int64_t advance = loop[0].target.advance;
  int64_t lapWork = workOf(loop);
  int64_t unroll = cellBytes / std::gcd(advance, cellBytes);
  unroll *=
      ceilDiv(options.fills() ? kFillBodyBytes : kBodyBytes, unroll * advance);

  // Long moves become loops of their own, so listing every lap may be cheaper.
  int64_t listedWork = 0;
  for (const Move &move : loop)
    listedWork += isLong(move) ? 2 * kBodyBytes / move.target.step + 1
                               : workOf({&move, 1});
  listedWork = saturatingMul(listedWork, laps);
  int64_t loopWork = lapWork * (unroll * lapWork > kMaxBodyWork ? 1 : unroll);
  if (isSparse(loop) || std::min(listedWork, loopWork) > kMaxWork - work) {
    addPlain(loop);
    return;
  }

  if (listedWork <= 3 * loopWork && listedWork <= kMaxWork - work) {
    for (int64_t lap = 0; lap < laps; ++lap)
      for (const Move &move : loop)
        addStraight(move.part(lap, {0, move.count}));
    return;
  }

  int64_t start = loop[0].target.start;
  if (loopWork == lapWork && advance % cellBytes != 0)
    unroll = 1;
  else
    start += floorMod(-start - options.misalignment, cellBytes);
  if (laps < 2 * unroll || !addUnrolled(loop, unroll, start))
    addPlain(loop);
}

void ProgramBuilder::addProgram(Loop moves) {
  bool isQuick = options.effort == ProgramOptions::Effort::Quick;
  if (!isQuick)
    bounds.emplace(moves, options);

  while (!moves.empty()) {
    Loop loop = takeLoop(moves);
    if (isQuick)
      addPlain(loop);
    else if (loop[0].laps > 1)
      addLoop(loop);
    else
      for (const Move &move : loop)
        addStraight(move);
  }
  emitLoop({}, 1, 1);
  programs.starts.push_back(programs.words.size());
  assemble(passages, options.slots, programs.words);
  passages.clear();
}

//===----------------------------------------------------------------------===//
// Programs
//===----------------------------------------------------------------------===//

Programs::Programs(std::span<const Moves> lines, const ProgramOptions &options)
    : options(options) {
  starts.reserve(lines.size());
  words.reserve(lines.size() * 16);
  ProgramBuilder builder(*this);
  for (const Moves &moves : lines)
    builder.addProgram(moves);
}

int64_t Programs::bytes() const {
  // A node of the set is a control and as much again for its links.
  return static_cast<int64_t>(
      sizeof(Programs) + (words.capacity() + starts.size()) * sizeof(int64_t) +
      controls.size() * 2 * sizeof(Control));
}
