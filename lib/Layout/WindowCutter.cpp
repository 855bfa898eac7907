//===- WindowCutter.cpp - Cutting moves into vectors ----------------------===//

#include "WindowCutter.h"

#include <cstring>

using namespace hpf::layout;

//===----------------------------------------------------------------------===//
// Bounds
//===----------------------------------------------------------------------===//

static void widen(Range &range, const Move &move, Walk walk,
                  int64_t elementBytes) {
  auto [stepsBack, stepsOn] =
      std::minmax<int64_t>({0, walk.step * (move.count - 1)});
  auto [lapsBack, lapsOn] =
      std::minmax<int64_t>({0, walk.advance * (move.laps - 1)});
  range.begin = std::min(range.begin, walk.start + stepsBack + lapsBack);
  range.end = std::max(range.end, walk.start + stepsOn + lapsOn + elementBytes);
}

Bounds::Bounds(std::span<const Move> moves, const ProgramOptions &options)
    : target{kNever, -kNever}, sources(options.slots, target) {
  for (const Move &move : moves) {
    widen(target, move, move.target, options.elementBytes);
    if (!options.fills())
      widen(sources[move.slot], move, move.source, options.elementBytes);
  }
}

void Bounds::narrowTo(std::span<const Move> loop) {
  auto narrowed = [&](Range range, int64_t advance) {
    auto [back, on] = std::minmax<int64_t>({0, advance * (loop[0].laps - 1)});
    return Range{range.begin - back, range.end - on};
  };
  target = narrowed(target, loop[0].target.advance);
  if (sources.empty())
    return;
  std::vector<Range> whole = sources;
  for (const Move &move : loop)
    sources[move.slot] = narrowed(whole[move.slot], move.source.advance);
}

//===----------------------------------------------------------------------===//
// WindowCutter
//===----------------------------------------------------------------------===//

/// Passages of about equal length, each long enough to hide a prefetch.
static int64_t choosePassageBytes(std::span<const Move> moves) {
  const Move &last = moves.back();
  int64_t bytes = last.target.start + last.target.step * (last.count - 1) -
                  moves.front().target.start + kCacheLineBytes;
  return bytes / std::max<int64_t>(bytes / kPrefetchBytes, 1);
}

void WindowCutter::cut(std::span<const Move> moves, int64_t origin) {
  int64_t cellBytes = cellBytesOf(options);
  int64_t perCell = cellBytes / options.elementBytes;
  int64_t passageStart = moves.front().target.start;
  int64_t passageBytes =
      options.prefetches ? choosePassageBytes(moves) : kNever;
  // Aligning a short run would not pay for two slow masks at its ends.
  constexpr int64_t kShortRunCells = 8;
  bool masksAreSlow =
      options.vectorBytes < kMaxVectorBytes && !options.streams();
  for (const Move &move : moves) {
    bool contiguous = body.isContiguous(move);
    for (int64_t index = 0; index < move.count;) {
      int64_t target = move.target.start + index * move.target.step;
      if (cell.empty() || target >= cellStart + cellBytes) {
        closeCell();
        cellStart = target - floorMod(target - origin, cellBytes);
        if (cellStart - passageStart >= passageBytes) {
          body.endPassage();
          passageStart = cellStart;
        }
      }
      if (index == 0 && masksAreSlow && body.isRun(move) &&
          move.count < kShortRunCells * perCell) {
        body.addPlain(move);
        break;
      }
      if (contiguous && target == cellStart && move.count - index >= perCell) {
        int64_t end = move.count - (move.count - index) % perCell;
        body.addRun(options.streams() ? Opcode::StreamedRuns : Opcode::Runs,
                    move.part(0, {index, end}));
        index = end;
        continue;
      }
      cell.push_back(
          {target, {move.slot, move.source.start + index * move.source.step}});
      ++index;
    }
  }
  closeCell();
  for (const Move &move : leftovers)
    body.addPlain(move);
  leftovers.clear();
}

void WindowCutter::closeCell() {
  if (cell.empty())
    return;
  int64_t cellBytes = cellBytesOf(options);
  bool streams =
      options.streams() && std::ssize(cell) * options.elementBytes == cellBytes;
  size_t count = 0;
  std::span<Element> rest = cell;
  for (int64_t position = cellStart; !rest.empty();
       position += options.vectorBytes) {
    auto end = std::ranges::lower_bound(rest, position + options.vectorBytes,
                                        {}, &Element::target);
    std::span<Element> elements(rest.begin(), end);
    rest = rest.subspan(elements.size());

    Draft &draft = drafts[count];
    bool isPossible = draftWindow(draft, position, elements);
    streams &= isPossible;
    if (isPossible &&
        (streams ||
         body.windowCost(draft.store, std::ssize(draft.loads)) <=
             LoopBody::kSingleCost * static_cast<double>(elements.size())))
      ++count;
    else
      leave(elements);
  }

  // Equally many picks keep the windows of a cache line in one instruction.
  size_t picks = 0;
  for (const Draft &draft : std::span(drafts).first(count))
    picks = std::max(picks, draft.loads.size());
  for (Draft &draft : std::span(drafts).first(count)) {
    if (streams)
      draft.store = Store::Streamed;
    addWindow(draft, streams ? picks : draft.loads.size());
  }
  cell.clear();
}

/// Fails if a vector would not fit the bounds.
bool WindowCutter::draftWindow(Draft &draft, int64_t position,
                               std::span<Element> elements) {
  int64_t vectorBytes = options.vectorBytes;
  if (elements.empty() || bounds.target.size() < vectorBytes)
    return false;
  position = std::clamp(position, bounds.target.begin,
                        bounds.target.end - vectorBytes);
  bool isWhole = std::ssize(elements) * options.elementBytes == vectorBytes;
  draft.store = isWhole ? Store::Whole : Store::Masked;
  draft.window = {position, 0};
  draft.elements = elements;
  draft.loads.clear();

  int64_t laneBytes = laneBytesOf(options.elementBytes);
  uint64_t elementMask =
      (uint64_t{1} << (options.elementBytes / laneBytes)) - 1;
  for (Element &element : elements) {
    draft.window.mask |= elementMask << (element.target - position) / laneBytes;
    if (options.fills())
      continue;
    auto [slot, offset] = element.source;
    if (bounds.sources[slot].size() < vectorBytes)
      return false;
    Range bytes = {offset, offset + options.elementBytes};
    auto widened = [&](const Load &load) {
      return Range{std::min(load.bytes.begin, bytes.begin),
                   std::max(load.bytes.end, bytes.end)};
    };
    auto load = std::ranges::find_if(draft.loads, [&](const Load &load) {
      return load.slot == slot && widened(load).size() <= vectorBytes;
    });
    element.load = load - draft.loads.begin();
    if (load == draft.loads.end())
      draft.loads.push_back({slot, bytes});
    else
      load->bytes = widened(*load);
  }
  return true;
}

/// Writes the low `laneBytes` of `value` to a lane.
static void setLane(uint8_t *lane, int64_t laneBytes, uint32_t value) {
  auto half = static_cast<uint16_t>(value);
  if (laneBytes == sizeof(value))
    std::memcpy(lane, &value, sizeof(value));
  else if (laneBytes == sizeof(half))
    std::memcpy(lane, &half, sizeof(half));
  else
    *lane = static_cast<uint8_t>(value);
}

void WindowCutter::addWindow(const Draft &draft, size_t picks) {
  int64_t laneBytes = laneBytesOf(options.elementBytes);
  uint32_t taken = uint32_t{1} << (8 * laneBytes - 1);
  std::array<Pick, kMaxVectorBytes> entries;
  for (size_t index = 0; index < draft.loads.size(); ++index) {
    const Load &load = draft.loads[index];
    // A window's first pick often ends a run, and its others begin one. Staying
    // inside the run saves reading a cache line that nobody wants.
    Range allowed = bounds.sources[load.slot];
    int64_t start = std::clamp(
        index == 0 ? load.bytes.end - options.vectorBytes : load.bytes.begin,
        allowed.begin, allowed.end - options.vectorBytes);
    Programs::Control control = {};
    for (const Element &element : draft.elements) {
      if (element.load != index)
        continue;
      uint8_t *lanes = &control.bytes[element.target - draft.window.target];
      for (int64_t byte = 0; byte < options.elementBytes; byte += laneBytes)
        setLane(lanes + byte, laneBytes,
                taken | ((element.source.offset - start + byte) / laneBytes));
    }
    entries[index] = {{load.slot, start}, &*controls.insert(control).first};
  }
  for (size_t index = draft.loads.size(); index < picks; ++index)
    entries[index] = entries[0];
  body.addWindow(draft.store, draft.window, std::span(entries).first(picks));
}

void WindowCutter::leave(std::span<const Element> elements) {
  for (const Element &element : elements)
    append(leftovers, {.slot = element.source.slot,
                       .count = 1,
                       .target = {element.target},
                       .source = {element.source.offset}});
}
