//===- DeltaTable.cpp - The gaps between a processor's elements -----------===//

#include "hpf/Layout/DeltaTable.h"

#include "hpf/Layout/Lattice.h"

#include <algorithm>
#include <numeric>

using namespace hpf;
using namespace hpf::layout;

namespace {

/// An iteration and its offset in the block, or the difference of two.
struct Point {
  int64_t iteration = 0;
  int64_t offset = 0;
};

/// A vector of the lattice, and how far it moves in an unaligned array.
struct Move {
  int64_t iterations = 0;
  int64_t offset = 0;
  int64_t gap = 0;

  Move operator+(const Move &other) const {
    return {iterations + other.iterations, offset + other.offset,
            gap + other.gap};
  }
};

/// The shortest moves to the right and to the left within a block.
struct Basis {
  Move right;
  Move left;
};

/// Fills in the first iteration and the gaps of one period.
class PeriodBuilder {
public:
  PeriodBuilder(const Section &section, int64_t processor, DeltaTable &table)
      : lattice(section), offsets(lattice.offsetsOf(processor)),
        blockStart(lattice.blockStart(processor)), table(table) {}

  int64_t length() const { return offsets.count; }
  void build(TableMethod method);

private:
  void sortOffsets();
  void walkScannedBasis();
  void walkComputedBasis();

  Basis scanBasis() const;
  Basis computeBasis() const;
  Point scanStart() const;
  Point computeStart() const;

  template <typename Visit>
  void forEachOffset(Visit visit) const {
    Point point{offsets.iteration, offsets.first};
    for (; point.offset < lattice.blockSize; point.offset += lattice.spacing) {
      visit(point);
      point.iteration = lattice.advance(point.iteration, lattice.inverse);
    }
  }

  Move move(Point by) const {
    return {by.iteration, by.offset,
            lattice.addressGap(by.iteration, by.offset)};
  }

  void record(int64_t position, const Move &step) {
    table.iterationGaps[position] = step.iterations;
    table.addressGaps[position] = step.gap;
  }

  Lattice lattice;
  Lattice::Offsets offsets;
  int64_t blockStart;
  DeltaTable &table;
};

} // namespace

void PeriodBuilder::build(TableMethod method) {
  table.iterationGaps.resize(length());
  table.addressGaps.resize(length());
  // With one offset no move stays within the block, so there is no basis.
  if (length() == 1 || method == TableMethod::Sorting)
    sortOffsets();
  else if (method == TableMethod::LatticeScan)
    walkScannedBasis();
  else
    walkComputedBasis();
}

void PeriodBuilder::sortOffsets() {
  std::vector<Point> points;
  points.reserve(length() + 1);
  forEachOffset([&](Point point) { points.push_back(point); });
  std::ranges::sort(points, {}, &Point::iteration);
  points.push_back({points[0].iteration + lattice.period, points[0].offset});

  table.header.firstIteration = points[0].iteration;
  for (int64_t i = 0; i < length(); ++i)
    record(i, move({points[i + 1].iteration - points[i].iteration,
                    points[i + 1].offset - points[i].offset}));
}

Point PeriodBuilder::scanStart() const {
  Point start{kNever};
  forEachOffset([&](Point point) {
    if (point.iteration < start.iteration)
      start = point;
  });
  return start;
}

Basis PeriodBuilder::scanBasis() const {
  Point earliest{kNever};
  Point latest{-1};
  int64_t iteration = 0;
  for (int64_t offset = lattice.spacing; offset < lattice.blockSize;
       offset += lattice.spacing) {
    iteration = lattice.advance(iteration, lattice.inverse);
    if (iteration < earliest.iteration)
      earliest = {iteration, offset};
    if (iteration > latest.iteration)
      latest = {iteration, offset};
  }
  return {move(earliest),
          move({lattice.period - latest.iteration, -latest.offset})};
}

void PeriodBuilder::walkScannedBasis() {
  auto [right, left] = scanBasis();
  auto [iteration, offset] = scanStart();
  table.header.firstIteration = iteration;
  for (int64_t i = 0; i < length(); ++i) {
    Move step = right;
    if (offset + right.offset >= lattice.blockSize) {
      step = left;
      if (offset + left.offset < 0)
        step = step + right;
    }
    offset += step.offset;
    record(i, step);
  }
}

Point PeriodBuilder::computeStart() const {
  if (lattice.step > lattice.blockSize)
    return scanStart();
  int64_t offset = floorMod(lattice.origin - blockStart, lattice.courseSize);
  if (offset < lattice.blockSize)
    return {0, offset};
  int64_t distance = lattice.courseSize - offset;
  int64_t iteration = ceilDiv(distance, lattice.step);
  return {iteration, iteration * lattice.step - distance};
}

Basis PeriodBuilder::computeBasis() const {
  int64_t block = lattice.blockSize;
  int64_t course = lattice.courseSize;
  if (lattice.step < block) {
    int64_t around = (course - block) / lattice.step + 1;
    return {move({1, lattice.step}),
            move({around, around * lattice.step - course})};
  }

  // Euclid's algorithm, stopped as soon as both widths fit in a block.
  Point right{1, lattice.step % course};
  Point left{1, course - right.offset};
  while (std::max(right.offset, left.offset) >= block) {
    bool isRightWider = right.offset > left.offset;
    Point &wide = isRightWider ? right : left;
    const Point &narrow = isRightWider ? left : right;
    int64_t times =
        (wide.offset - std::max(block, narrow.offset + 1)) / narrow.offset + 1;
    wide.offset -= times * narrow.offset;
    wide.iteration += times * narrow.iteration;
  }
  return {move(right), move({left.iteration, -left.offset})};
}

void PeriodBuilder::walkComputedBasis() {
  auto [right, left] = computeBasis();
  auto [iteration, offset] = computeStart();
  table.header.firstIteration = iteration;
  Move both = right + left;
  int64_t rightBelow = lattice.blockSize - right.offset;
  int64_t leftFrom = -left.offset;
  for (int64_t i = 0, end = length(); i < end; ++i) {
    const Move &beyond = offset >= leftFrom ? left : both;
    Move step = offset < rightBelow ? right : beyond;
    offset += step.offset;
    record(i, step);
  }
}

/// Takes the address gaps from the array's own layout. No walk follows the gap
/// after the last element, so any gap that keeps the direction serves there.
static void measureAddressGaps(const Section &section, DeltaTable &table) {
  table.addressGaps.assign(table.iterationGaps.size(), section.stride);
  int64_t iteration = table.header.firstIteration;
  int64_t address = table.header.firstAddress;
  for (size_t i = 0; i < table.iterationGaps.size(); ++i) {
    iteration += table.iterationGaps[i];
    if (iteration >= section.count)
      return;
    table.addressGaps[i] = section.address(iteration) - address;
    address += table.addressGaps[i];
  }
}

/// Lists every element, for a section that is shorter than one period's table.
static void listIterationGaps(const Section &section, int64_t processor,
                              DeltaTable &table) {
  int64_t iteration = section.nextOwned(processor, 0);
  table.header.firstIteration = iteration;
  while (iteration < section.count) {
    int64_t next = section.nextOwned(processor, iteration + 1);
    table.iterationGaps.push_back(next - iteration);
    iteration = next;
  }
}

/// Derives the length, the periods and the end from the gaps.
static void completeHeader(DeltaTable &table, int64_t owned) {
  auto sum = [](const std::vector<int64_t> &gaps, int64_t count) {
    return std::reduce(gaps.begin(), gaps.begin() + count);
  };
  DeltaTable::Header &header = table.header;
  header.length = std::ssize(table.iterationGaps);
  header.iterationPeriod = sum(table.iterationGaps, header.length);
  header.addressPeriod = sum(table.addressGaps, header.length);
  header.endAddress = header.firstAddress +
                      owned / header.length * header.addressPeriod +
                      sum(table.addressGaps, owned % header.length);
}

DeltaTable layout::buildDeltaTable(const Section &section, int64_t processor,
                                   TableMethod method) {
  DeltaTable table;
  int64_t owned = section.countOwned(processor, {0, section.count});
  if (owned == 0)
    return table;

  DeltaTable::Header &header = table.header;
  header.endIteration = section.count;
  if (hasSingleRuns(section)) {
    header.firstIteration = section.nextOwned(processor, 0);
    header.endIteration = header.firstIteration + owned;
    table.iterationGaps = {1};
    table.addressGaps = {section.stride};
  } else if (PeriodBuilder period(section, processor, table);
             period.length() <= section.count) {
    period.build(method);
  } else {
    listIterationGaps(section, processor, table);
  }

  header.firstAddress = section.address(header.firstIteration);
  if (table.addressGaps.empty() ||
      (section.dimension.alignStride != 1 && !hasSingleRuns(section)))
    measureAddressGaps(section, table);
  completeHeader(table, owned);
  return table;
}

int64_t layout::longestDeltaTable(const Section &section) {
  if (hasSingleRuns(section))
    return 1;
  return std::min(Lattice(section).mostOffsets(), section.count);
}
