//===- Sets.cpp - Local, send and receive sets ----------------------------===//

#include "hpf/Layout/Sets.h"

#include <algorithm>
#include <array>

using namespace hpf;
using namespace hpf::layout;

int64_t SetMethod::cost(const SetQuery &query) const {
  int64_t targetPieces = estimatePieces(query.target(), target);
  if (query.duty == Duty::Local)
    return targetPieces;
  int64_t sourcePieces = estimatePieces(query.source(), source);
  // Two sorted lists of intervals merge.
  if (target == View::VirtualBlock && source == View::VirtualBlock)
    return targetPieces + sourcePieces - 1;
  return saturatingMul(targetPieces, sourcePieces);
}

SetMethod SetMethod::cheapest(const SetQuery &query) {
  using enum View;
  return std::ranges::min(
      std::array<SetMethod, 4>{{{VirtualBlock, VirtualBlock},
                                {VirtualCyclic, VirtualCyclic},
                                {VirtualBlock, VirtualCyclic},
                                {VirtualCyclic, VirtualBlock}}},
      {}, [&](const SetMethod &method) { return method.cost(query); });
}

SetMethod SetMethod::cyclic(const SetQuery &query) {
  auto viewOf = [](const Section &section) {
    bool prefersBlocks =
        hasSingleRuns(section) ||
        estimatePieces(section, View::VirtualCyclic) > section.count;
    return prefersBlocks ? View::VirtualBlock : View::VirtualCyclic;
  };
  return {viewOf(query.target()), viewOf(query.source()), true};
}

int64_t SegmentCursor::Locator::addressOf(int64_t iteration) {
  const Dimension &dimension = section.dimension;
  if (dimension.alignStride != 1)
    return section.address(iteration);
  // On one owner, an address is the cell less what each course leaves to the
  // others, plus a constant.
  int64_t cell = dimension.cell(section.index(iteration));
  int64_t course = dimension.courseSize();
  int64_t packed = cell - cell / course * (course - dimension.pitch);
  if (!base)
    base = section.address(iteration) - packed;
  return *base + packed;
}

int64_t SegmentCursor::Locator::stepOf(const Piece &piece) {
  if (piece.end - piece.first <= piece.step)
    return 0;
  if (!step)
    step = addressOf(piece.first + piece.step) - addressOf(piece.first);
  return *step;
}

SegmentCursor::SegmentCursor(const SetQuery &query, SetMethod method,
                             Range range)
    : duty(query.duty), processor(query.processor),
      partners(duty == Duty::Local ? 1 : query.other.dimension.processors),
      targets(query.target(), method.target, range),
      sources(query.source(), method.source, range),
      meeting(targets.step(), sources.step()),
      divisor(method.solvesForOffsets ? meeting.commonDivisor() : 1),
      own(query.own), other(query.other) {
  startPartner();
}

void SegmentCursor::startPartner() {
  targets.start(duty == Duty::Sending ? partner : processor);
  sources.start(duty == Duty::Receiving ? partner : processor);
  other.forgetOwner();
}

std::optional<Piece> SegmentCursor::nextPiece() {
  if (duty == Duty::Local)
    return targets.next();
  while (partner < partners) {
    if (target)
      while (std::optional<Piece> source = sources.next())
        if (Piece common = meeting.meet(*target, *source); !common.empty())
          return common;
    target = targets.next();
    if (target)
      sources.restartNear(*target, divisor);
    else if (++partner < partners)
      startPartner();
  }
  return std::nullopt;
}

int64_t SegmentCursor::fill(std::span<Segment> segments) {
  int64_t filled = 0;
  for (Segment &segment : segments) {
    std::optional<Piece> piece = nextPiece();
    if (!piece)
      break;
    segment = {piece->size(), piece->first, piece->step,
               own.addressOf(piece->first), own.stepOf(*piece)};
    if (duty != Duty::Local) {
      segment.partner = partner;
      segment.partnerAddress = other.addressOf(piece->first);
      segment.partnerAddressStep = other.stepOf(*piece);
    }
    ++filled;
  }
  return filled;
}

std::vector<Segment> layout::buildSets(const SetQuery &query) {
  SegmentCursor cursor(query, SetMethod::cheapest(query), {0, query.own.count});
  std::vector<Segment> segments;
  for (Segment segment; cursor.fill({&segment, 1}) != 0;)
    segments.push_back(segment);
  return segments;
}

OffsetWalk layout::buildOffsetWalk(const Section &section, int64_t processor) {
  int64_t first = section.nextOwned(processor, 0);
  if (first == section.count)
    return {};
  if (hasSingleRuns(section))
    return {.pieces = 1,
            .firstIteration = first,
            .firstAddress = section.address(first),
            .addressPeriod = section.stride,
            .leastLength = section.runEnd(first) - first};

  // The lowest offset may be hit only beyond the section, so its address is
  // reckoned from an element that exists.
  Lattice lattice(section);
  Lattice::Offsets offsets = lattice.offsetsOf(processor);
  int64_t offset = (lattice.origin + lattice.step * first) % lattice.blockSize;
  Wide address =
      Wide{section.address(first)} +
      lattice.addressGap(offsets.iteration - first, offsets.first - offset);
  return {offsets.count,
          offsets.iteration,
          static_cast<int64_t>(address),
          lattice.inverse,
          lattice.addressGap(lattice.inverse, lattice.spacing),
          lattice.period,
          lattice.addressGap(lattice.period, 0),
          section.count / lattice.period,
          section.count % lattice.period};
}
