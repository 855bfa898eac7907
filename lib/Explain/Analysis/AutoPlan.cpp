//===- AutoPlan.cpp - What auto chooses for a fill or a copy --------------===//

#include "AutoPlan.h"

#include "llvm/ADT/STLExtras.h"

using namespace hpf::explain;
using namespace hpf::layout;

using Effort = ProgramOptions::Effort;
using Route = AutoPlan::Route;

namespace {
/// The sections of the two sides along one axis, and the rank's place on it.
struct Axis {
  Section target;
  Section source;
  int64_t coordinate = 0;
};
} // namespace

/// A scalar is a section that one processor holds, and a single element has one
/// axis of length 1.
static std::vector<Axis> listAxes(const Operand &target, const Operand *source,
                                  int64_t rank) {
  auto undistributed = [](int64_t count) {
    return Section{Dimension::undistributed(count), 0, 1, count};
  };
  std::vector<Axis> axes;
  for (auto [axis, dimension] : target.dimensionOfAxis) {
    Section own = target.section(dimension);
    axes.push_back({own,
                    source ? source->section(source->dimensionOfAxis.at(axis))
                           : undistributed(own.count),
                    target.array.coordinateOf(rank, dimension)});
  }
  if (axes.empty())
    axes.push_back({undistributed(1), undistributed(1)});
  return axes;
}

static Route findRoute(const Operand &target, const Operand &source,
                       int64_t ranks) {
  auto holdsOnOneArray = [&](auto test) {
    return target.array.identity == source.array.identity &&
           llvm::all_of(llvm::seq(target.subscripts.size()), [&](size_t index) {
             return test(target.section(index), source.section(index));
           });
  };
  if (holdsOnOneArray(std::equal_to<>()))
    return Route::Nothing;
  if (source.array.grid.countReplicas() == ranks)
    return Route::OwnCopy;
  if (holdsOnOneArray(std::mem_fn(&Section::intersects)))
    return Route::Overlapping;
  return target.array.isWrapped || source.array.isWrapped ? Route::Wrapped
                                                          : Route::SharedMemory;
}

static AutoPlan::Tiles cutTiles(std::span<const Axis> axes, int64_t bytes,
                                int64_t elementBytes) {
  AutoPlan::Tiles tiles;
  tiles.bytes = bytes;
  TileCutter cutter(
      {bytes == kNever ? kNever : bytes / elementBytes, kMaxTilePieces});
  for (const Axis &axis : axes) {
    int64_t length = cutter.cutNext(axis.target, axis.source).length;
    tiles.lengths.push_back(length);
    tiles.count *= ceilDiv(axis.target.count, length);
  }
  return tiles;
}

/// The distance in bytes between two addresses along the innermost axis.
static int64_t unitOf(const Operand &operand, int64_t rank) {
  const Array &array = operand.array;
  if (operand.dimensionOfAxis.empty())
    return array.elementBytes;
  return array.elementBytes *
         array.localStride(rank, operand.dimensionOfAxis.begin()->second);
}

/// How the partners of the rank's first line hold their elements.
static std::vector<int64_t> listUnits(const AutoPlan &plan,
                                      const Operand *source) {
  size_t partners = plan.pattern.partners.size();
  if (!source)
    return std::vector(partners, kConstant);
  bool isBuffered =
      plan.route == Route::Overlapping || plan.route == Route::Wrapped;
  return std::vector(
      partners, isBuffered ? kBuffered : unitOf(*source, source->baseRank()));
}

AutoPlan::AutoPlan(const Statement &statement, const Machine &machine,
                   int64_t rank)
    : rank(rank), cacheBytes(shareCache(lastCacheBytes(), machine.ranks)) {
  const Operand &target = statement.operands.front();
  const Operand *source = statement.getCopiedSource();
  int64_t elementBytes = target.array.elementBytes;
  std::vector<Axis> axes = listAxes(target, source, rank);

  tiles = cutTiles(axes, kNever, elementBytes);
  if (source) {
    route = findRoute(target, *source, machine.ranks);
    int64_t partners =
        std::max(target.array.grid.size(), source->array.grid.size());
    Tiles sent = cutTiles(axes, chooseTileBytes(partners), elementBytes);
    if (route == Route::SharedMemory)
      tilesBetweenNodes = sent;
    else if (route == Route::Overlapping || route == Route::Wrapped)
      tiles = sent;
  }

  tileElements = 1;
  targetBytes = elementBytes;
  for (const auto &[index, axis, length] :
       llvm::enumerate(axes, tiles.lengths)) {
    int64_t begin = axis.target.nextOwned(axis.coordinate, 0) / length * length;
    Range range = {begin, std::min(begin + length, axis.target.count)};
    tileElements *= axis.target.countOwned(axis.coordinate, range);
    targetBytes =
        saturatingMul(targetBytes, axis.target.mostOwned(axis.target.count));
    if (index != 0)
      continue;
    cut = Pattern::estimate(axis.target, axis.source, range.size()).cut;
    pattern = Pattern::scan(axis.target, axis.coordinate, axis.source, range);
    targetPeriod = axis.target.period();
    sourcePeriod = axis.source.period();
  }

  elementsToPay = elementsToPayForWindows(pattern);
  options = {elementBytes, machine.vectorBytes,
             source ? std::ssize(pattern.partners) : 0};
  if (fitsWindows(elementBytes, machine.vectorBytes))
    options.effort =
        targetBytes > cacheBytes ? Effort::Streaming : Effort::Windows;
  Moves moves = movesToStore(pattern, elementBytes, unitOf(target, rank),
                             listUnits(*this, source));
  census = Programs({&moves, 1}, options).getCensus();
}
