//===- Slices.cpp - What a rank owns of a tile ----------------------------===//

#include "Slices.h"

using namespace hpf::layout;
using namespace hpf::runtime;

int64_t Portion::countElements() const {
  int64_t elements = slices.empty() ? 0 : 1;
  for (const auto &slice : slices)
    elements *= slice->getPattern().count;
  return elements;
}

/// Returns null if the rank owns nothing of `range`.
std::shared_ptr<const Slice> Slicer::makeSlice(size_t axis, Range range,
                                               Allowance allowance,
                                               int64_t execution) {
  const Section &section = own.axes[axis].section;
  const Section &partners = other.axes[axis].section;
  int64_t coordinate = own.axes[axis].coordinate;
  int64_t first = section.nextOwned(coordinate, range.begin);
  if (first >= range.end)
    return nullptr;

  auto slice = std::make_shared<Slice>();
  slice->range = range;
  slice->address = section.address(first);
  auto &shapes = axes[axis].shapes;
  Pattern::Phase phase = Pattern::phaseOf(section, coordinate, partners, range);
  if (auto found = shapes.find(phase); found != shapes.end()) {
    slice->shape = found->second;
  } else {
    PlanningScope scope(allowance.getMeter());
    Shape &shape = *(slice->shape = std::make_shared<Shape>());
    shape.pattern = Pattern::scan(section, coordinate, partners, range);
    shape.firstExecution = execution;
    shape.isCached = allowance.hasRoom() || shapes.empty();
    if (shape.isCached) {
      shapes.emplace(phase, slice->shape);
      allowance.spend(2 * static_cast<int64_t>(sizeof(Shape)) +
                      shape.pattern.bytes());
    }
  }

  slice->partners.reserve(slice->getPattern().partners.size());
  for (const Pattern::Partner &partner : slice->getPattern().partners) {
    int64_t iteration = range.begin + partner.firstIteration;
    slice->partners.push_back(
        {partners.owner(iteration), partners.address(iteration)});
  }
  return slice;
}

void Slicer::slice(const Tiling &tiling, const Tiling::Position &position,
                   Allowance allowance, int64_t execution, Portion &portion) {
  portion.slices.clear();
  if (!own.takesPart)
    return;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    Range range = tiling.rangeOf(position, axis);
    std::shared_ptr<const Slice> &last = axes[axis].last;
    if (!last || last->range != range)
      last = makeSlice(axis, range, allowance, execution);
    if (!last) {
      portion.slices.clear();
      return;
    }
    portion.slices.push_back(last);
  }
}

void Slicer::listShares(const Portion &portion,
                        std::vector<Portion::Share> &shares) const {
  // With other lines between a line's elements, a kernel might rewrite those
  // while MPI delivers them.
  std::optional<int64_t> start;
  if (own.axes[0].localStride == 1)
    start = 0;
  shares.assign(1, {0, other.baseRank, 1, start});

  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const Slice &slice = *portion.slices[axis];
    const Pattern &pattern = slice.getPattern();
    int64_t localStride = own.axes[axis].localStride;
    size_t innerCount = shares.size();
    shares.resize(innerCount * slice.partners.size());
    // Backwards, since slot 0 overwrites the inner shares.
    for (size_t slot = slice.partners.size(); slot-- > 0;) {
      const Pattern::Partner &partner = pattern.partners[slot];
      int64_t coordinate = slice.partners[slot].coordinate;
      bool isDense =
          partner.lastAddress - partner.firstAddress == partner.count - 1;
      for (size_t inner = 0; inner < innerCount; ++inner) {
        Portion::Share share = shares[inner];
        if (share.offset && isDense &&
            (partner.count == 1 || localStride == share.elements))
          *share.offset += (slice.address + partner.firstAddress) *
                           localStride * own.elementBytes;
        else
          share.offset.reset();
        share.channel += coordinate * other.axes[axis].channelStride;
        share.rank += coordinate * other.axes[axis].rankStride;
        share.elements *= partner.count;
        shares[slot * innerCount + inner] = share;
      }
    }
  }
}
