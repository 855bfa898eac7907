//===- Pieces.cpp - Sets of iterations as unions of progressions ----------===//

#include "hpf/Layout/Pieces.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

using namespace hpf;
using namespace hpf::layout;

Meeting::Meeting(int64_t leftStep, int64_t rightStep)
    : divisor(std::gcd(leftStep, rightStep)), modulus(rightStep / divisor),
      inverse(inverseMod(leftStep / divisor, modulus)),
      step(saturatingMul(leftStep, modulus)) {}

Piece Meeting::meet(const Piece &left, const Piece &right) const {
  int64_t distance = right.first - left.first;
  if (distance % divisor != 0)
    return {};
  int64_t end = std::min(left.end, right.end);
  int64_t steps =
      modulus == 1 ? 0 : mulMod(distance / divisor, inverse, modulus);
  Wide first = left.first + Wide{left.step} * steps;
  if (first < right.first)
    first +=
        Wide{step} * ceilDiv(right.first - static_cast<int64_t>(first), step);
  if (first >= end)
    return {};
  return {static_cast<int64_t>(first), end, step};
}

int64_t layout::estimatePieces(const Section &section, View view) {
  if (view == View::VirtualCyclic)
    return Lattice(section).mostOffsets();
  if (hasSingleRuns(section))
    return 1;
  return std::min(section.count,
                  ceilDiv(section.count * std::abs(section.cellStride()),
                          section.dimension.courseSize()));
}

PieceCursor::PieceCursor(const Section &section, View view, Range range)
    : section(section), view(view), range(range),
      lattice({section.dimension, section.index(range.begin), section.stride,
               range.size()}) {}

void PieceCursor::start(int64_t owner) {
  processor = owner;
  if (view == View::VirtualCyclic)
    offsets = lattice.offsetsOf(processor);
  restartNear({range.begin, range.end}, 1);
}

void PieceCursor::restartNear(const Piece &other, int64_t divisor) {
  rest = {other.first, other.end};
  offsetNumber = 0;
  offsetIteration = offsets.iteration;
  numberStep = divisor;
  iterationStep = lattice.inverse;
  if (view == View::VirtualBlock || divisor == 1)
    return;

  offsetNumber = mulMod(other.first - range.begin - offsets.iteration,
                        lattice.step / lattice.spacing, divisor);
  if (offsetNumber >= offsets.count)
    return;
  offsetIteration = lattice.advance(
      offsetIteration, mulMod(offsetNumber, lattice.inverse, lattice.period));
  iterationStep = mulMod(divisor, lattice.inverse, lattice.period);
}

std::optional<Piece> PieceCursor::next() {
  if (view == View::VirtualBlock) {
    int64_t first = section.nextOwned(processor, rest.begin);
    if (first >= rest.end)
      return std::nullopt;
    rest.begin = std::min(section.runEnd(first), rest.end);
    return Piece{first, rest.begin};
  }

  while (offsetNumber < offsets.count) {
    Piece piece{range.begin + offsetIteration, range.end, lattice.period};
    offsetNumber += numberStep;
    offsetIteration = lattice.advance(offsetIteration, iterationStep);
    if (!piece.empty())
      return piece;
  }
  return std::nullopt;
}
