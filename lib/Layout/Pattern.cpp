//===- Pattern.cpp - What one processor shares with its partners ----------===//

#include "hpf/Layout/Pattern.h"

#include <algorithm>
#include <cstdlib>

using namespace hpf::layout;

//===----------------------------------------------------------------------===//
// Choosing the cut
//===----------------------------------------------------------------------===//

/// About how many runs `length` consecutive iterations fall into.
static int64_t countRuns(const Section &section, int64_t length) {
  if (section.dimension.processors == 1)
    return 1;
  return std::min(length, (length - 1) * std::abs(section.cellStride()) /
                                  section.dimension.blockSize +
                              1);
}

/// About how many of those runs one processor owns.
static int64_t countOwnRuns(const Section &section, int64_t length) {
  if (section.longestRun() == 1)
    return section.mostOwned(length);
  return ceilDiv(countRuns(section, length), section.dimension.processors);
}

static int64_t countPieces(const Section &own, const Section &other,
                           int64_t length) {
  int64_t owned = own.mostOwned(length);
  return std::min(owned, countOwnRuns(own, length) + countRuns(other, owned));
}

Pattern::Estimate Pattern::estimate(const Section &own, const Section &other,
                                    int64_t length) {
  // What a stretch costs in pieces, chiefly for the vector code at its ends.
  constexpr int64_t kStretchCost = 64;
  Estimate best = {Cut::None, countPieces(own, other, length)};
  if (best.pieces <= 2)
    return best;
  auto consider = [&](Cut cut, int64_t stretches, int64_t piecesInPeriod) {
    int64_t pieces =
        saturatingMul(stretches, piecesInPeriod + kStretchCost) - kStretchCost;
    if (pieces < best.pieces)
      best = {cut, pieces};
  };

  int64_t ownPeriod = own.period();
  int64_t otherPeriod = other.period();
  if (int64_t period = saturatingLcm(ownPeriod, otherPeriod);
      period <= length / 2)
    consider(Cut::WholePeriod, 1, countPieces(own, other, period));
  if (otherPeriod <= std::min(own.longestRun(), length) / 2)
    consider(Cut::OwnBlocks, countOwnRuns(own, length),
             countRuns(other, otherPeriod));
  if (ownPeriod <= std::min(other.longestRun(), length) / 2)
    consider(Cut::OtherBlocks, countRuns(other, length),
             countOwnRuns(own, ownPeriod));
  return best;
}

Pattern::Phase Pattern::phaseOf(const Section &own, int64_t processor,
                                const Section &other, Range range) {
  constexpr int64_t kInsideRun = -1;
  auto offsetOf = [&](const Section &section, int64_t origin, int64_t modulus) {
    if (section.runEnd(range.begin) >= range.end)
      return kInsideRun;
    return floorMod(section.dimension.cell(section.index(range.begin)) - origin,
                    modulus);
  };
  // Moving the other section by whole blocks only renames the partners.
  return {offsetOf(own, processor * own.dimension.blockSize,
                   own.dimension.courseSize()),
          offsetOf(other, 0, other.dimension.blockSize), range.size()};
}

//===----------------------------------------------------------------------===//
// Scanning
//===----------------------------------------------------------------------===//

namespace {
class Scanner {
public:
  Scanner(const Section &own, int64_t processor, const Section &other,
          int64_t origin)
      : own(own), processor(processor), other(other), origin(origin) {
    pattern.stride = own.stride;
    pattern.partnerStride = other.stride;
  }

  /// Lists `range`, in which both sections repeat after `period` iterations.
  void addPeriodic(Range range, int64_t period);

  /// The same for each run of `section` that holds an own iteration.
  void addRunsOf(const Section &section, Range range, int64_t period);

  Pattern pattern;

private:
  /// What the scan remembers of a partner.
  struct Slot {
    int64_t processor;
    int64_t firstAddress;
    int64_t lastStretch = -1;
    int64_t advance = 0;
  };

  void addStretch(Range firstLap, int64_t laps);
  void addPiece(Range iterations, int64_t address, int64_t period);
  int64_t findSlot(int64_t partner);

  const Section &own;
  int64_t processor;
  const Section &other;
  int64_t origin;
  int64_t firstAddress = 0;
  std::vector<Slot> slots;
  /// Filled only once there are too many partners to search.
  std::vector<int32_t> slotOfProcessor;
};
} // namespace

/// Returns the next free slot for a new partner.
int64_t Scanner::findSlot(int64_t partner) {
  constexpr size_t kSearchLimit = 4;
  if (slots.size() <= kSearchLimit)
    return std::ranges::find(slots, partner, &Slot::processor) - slots.begin();
  if (slotOfProcessor.empty()) {
    slotOfProcessor.assign(other.dimension.processors, -1);
    for (int32_t slot = 0; slot < std::ssize(slots); ++slot)
      slotOfProcessor[slots[slot].processor] = slot;
  }
  if (slotOfProcessor[partner] < 0)
    slotOfProcessor[partner] = static_cast<int32_t>(slots.size());
  return slotOfProcessor[partner];
}

void Scanner::addPiece(Range iterations, int64_t address, int64_t period) {
  int64_t partner = other.owner(iterations.begin);
  int64_t partnerAddress = other.address(iterations.begin);
  int64_t slotIndex = findSlot(partner);
  if (slotIndex == std::ssize(slots)) {
    slots.push_back({partner, partnerAddress});
    pattern.partners.push_back({iterations.begin - origin, 0, address, 0});
  }

  const Pattern::Stretch &stretch = pattern.stretches.back();
  Slot &slot = slots[slotIndex];
  if (slot.lastStretch != std::ssize(pattern.stretches)) {
    slot.lastStretch = std::ssize(pattern.stretches);
    slot.advance =
        stretch.laps == 1
            ? 0
            : other.address(iterations.begin + period) - partnerAddress;
  }
  pattern.pieces.push_back({slotIndex, iterations.size(), address,
                            partnerAddress - slot.firstAddress, slot.advance});

  Pattern::Partner &totals = pattern.partners[slotIndex];
  totals.count += iterations.size() * stretch.laps;
  totals.lastAddress = address + (iterations.size() - 1) * own.stride +
                       (stretch.laps - 1) * stretch.advance;
  pattern.count += iterations.size() * stretch.laps;
}

void Scanner::addStretch(Range firstLap, int64_t laps) {
  int64_t iteration = own.nextOwned(processor, firstLap.begin);
  if (iteration >= firstLap.end)
    return;
  if (pattern.pieces.empty())
    firstAddress = own.address(iteration);
  int64_t period = firstLap.size();
  int64_t advance =
      laps == 1 ? 0 : own.address(iteration + period) - own.address(iteration);
  pattern.stretches.push_back({laps, advance, {std::ssize(pattern.pieces)}});

  while (iteration < firstLap.end) {
    int64_t runEnd = std::min(own.runEnd(iteration), firstLap.end);
    int64_t address = own.address(iteration) - firstAddress;
    while (iteration < runEnd) {
      Range piece = {iteration, std::min(other.runEnd(iteration), runEnd)};
      addPiece(piece, address, period);
      address += piece.size() * own.stride;
      iteration = piece.end;
    }
    iteration = own.nextOwned(processor, iteration);
  }
  pattern.stretches.back().pieces.end = std::ssize(pattern.pieces);
}

void Scanner::addPeriodic(Range range, int64_t period) {
  if (int64_t laps = range.size() / period; laps >= 2) {
    addStretch({range.begin, range.begin + period}, laps);
    range.begin += laps * period;
  }
  if (!range.empty())
    addStretch(range, 1);
}

void Scanner::addRunsOf(const Section &section, Range range, int64_t period) {
  while (true) {
    int64_t begin = own.nextOwned(processor, range.begin);
    if (begin >= range.end)
      return;
    range.begin = std::min(section.runEnd(begin), range.end);
    addPeriodic({begin, range.begin}, period);
  }
}

Pattern Pattern::scan(const Section &own, int64_t processor,
                      const Section &other, Range range) {
  Scanner scanner(own, processor, other, range.begin);
  Estimate choice = estimate(own, other, range.size());
  scanner.pattern.pieces.reserve(choice.pieces);
  // From an own iteration on, the end of a lap does not split a run.
  range.begin = std::min(own.nextOwned(processor, range.begin), range.end);
  switch (choice.cut) {
  case Cut::None:
    scanner.addPeriodic(range, kNever);
    break;
  case Cut::WholePeriod:
    scanner.addPeriodic(range, saturatingLcm(own.period(), other.period()));
    break;
  case Cut::OwnBlocks:
    scanner.addRunsOf(own, range, other.period());
    break;
  case Cut::OtherBlocks:
    scanner.addRunsOf(other, range, own.period());
    break;
  }
  return std::move(scanner.pattern);
}

int64_t Pattern::bytes() const {
  return static_cast<int64_t>(partners.capacity() * sizeof(Partner) +
                              stretches.capacity() * sizeof(Stretch) +
                              pieces.capacity() * sizeof(Piece));
}
