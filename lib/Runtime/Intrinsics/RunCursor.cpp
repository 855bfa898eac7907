//===- RunCursor.cpp - Evenly spaced local elements -----------------------===//

#include "RunCursor.h"

using namespace hpf::layout;
using namespace hpf::runtime;

RunCursor::RunCursor(const Side::Axis &axis)
    : axis(&axis), next(axis.section.nextOwned(axis.coordinate, 0)) {
  startRun();
}

void RunCursor::startRun() {
  const Section &section = axis->section;
  if (next == section.count)
    return;
  address = section.address(next);
  step = section.stride;
  // Storage has no holes, so consecutive elements have consecutive addresses.
  if (std::abs(step) == 1 &&
      section.dimension.pitch == section.dimension.blockSize) {
    length = section.countOwned(axis->coordinate, {next, section.count});
    next = section.count;
    return;
  }

  do {
    int64_t end = section.runEnd(next);
    int64_t distance = section.address(next) - address;
    bool isSingle = end == next + 1;
    if (length == 1 && isSingle)
      step = distance;
    if (distance != length * step || (!isSingle && step != section.stride))
      return;
    length += end - next;
    next = section.nextOwned(axis->coordinate, end);
  } while (next != section.count);
}
