//===- Transposer.cpp - Lines that run across the target ------------------===//

#include "Transposer.h"

using namespace hpf::layout;
using namespace hpf::runtime;

/// Enough to write several cache lines of each column.
static int64_t rowsOfGroup(int64_t elementBytes) {
  return std::clamp<int64_t>(512 / elementBytes, 32, 128);
}

int64_t Transposer::mostColumns(int64_t elementBytes) {
  constexpr int64_t kScratchBytes = int64_t{256} << 10;
  return kScratchBytes / (rowsOfGroup(elementBytes) * elementBytes);
}

bool Transposer::start(const StatementPlan &plan, const Portion &portion) {
  elementBytes = plan.target.elementBytes;
  if (!fitsWindows(elementBytes, plan.vectorBytes))
    return false;
  const Side::Axis &across = plan.target.axes[0];
  const Side::Axis &along = plan.target.axes[1];
  int64_t columns = portion.slices[0]->getPattern().count;
  rowsOfPlane = portion.slices[1]->getPattern().count;
  int64_t side = squareSideOf(elementBytes, plan.vectorBytes);
  auto isDense = [](const Section &section) {
    return std::abs(section.stride) == 1 &&
           section.dimension.pitch == section.dimension.blockSize;
  };
  if (std::min(columns, rowsOfPlane) < side || !isDense(across.section) ||
      !isDense(along.section) ||
      along.section.stride * along.localStride != 1 || across.localStride == 1)
    return false;

  // An odd number of cache lines keeps the rows out of each other's sets.
  int64_t lines = ceilDiv(columns * elementBytes, kCacheLineBytes) | 1;
  int64_t targetPitch =
      across.section.stride * across.localStride * elementBytes;
  mayStream = plan.streams && targetPitch % kCacheLineBytes == 0;
  rowUnit = mayStream ? kCacheLineBytes / elementBytes : side;
  scratch.resize(std::max<size_t>(
      scratch.size(), (rowsOfGroup(elementBytes) + 2 * rowUnit) * lines));
  program.entry = {reinterpret_cast<char *>(scratch.data()), 0, columns,
                   lines * kCacheLineBytes, targetPitch};
  rowsLeft = rowsFilled = 0;
  return true;
}

void Transposer::startGroup(char *target) {
  if (rowsLeft == 0)
    rowsLeft = rowsOfPlane;
  int64_t toNextLine =
      floorMod(-reinterpret_cast<intptr_t>(target), kCacheLineBytes);
  // Later groups start cache lines, and the last is not thinner than a square.
  int64_t rows = std::min(rowsOfGroup(elementBytes), rowsLeft);
  if (mayStream && toNextLine != 0 && toNextLine % elementBytes == 0)
    rows = rowUnit + toNextLine / elementBytes;
  if (rowsLeft - rows < rowUnit)
    rows = rowsLeft;
  bool streams = mayStream && toNextLine == 0 && rows % rowUnit == 0;
  program.start = {
      streams ? Opcode::StreamedTranspositions : Opcode::Transpositions, 1, 0};
  program.entry.rows = rows;
  groupTarget = target;
}

char *Transposer::divert(char *target) {
  if (rowsFilled == 0)
    startGroup(target);
  return reinterpret_cast<char *>(scratch.data()) +
         rowsFilled * program.entry.sourcePitch;
}

Line Transposer::finishGroup(int64_t slots) {
  rowsLeft -= std::exchange(rowsFilled, 0);
  program.end = {Opcode::End, slots, 0};
  return {reinterpret_cast<const int64_t *>(&program), groupTarget};
}
