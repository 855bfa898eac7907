//===- Shift.cpp - Circular and end-off shifts ----------------------------===//

#include "Intrinsic.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

namespace {
struct Shift {
  /// The positions of the target that have a source `distance` further on.
  Range getMoved(int64_t distance) const {
    return {std::max<int64_t>(-distance, 0), std::min(count - distance, count)};
  }

  ArraySection getTarget(Range range) const {
    return statement.sections[0].slice(dimension, range);
  }

  ArraySection getSource(int64_t distance) const {
    return statement.sections[1].slice(dimension, getMoved(-distance));
  }

  void move(int64_t distance) const {
    if (Range moved = getMoved(distance); !moved.empty())
      getTarget(moved).assign(assign, getSource(distance));
  }

  void rotate(int64_t shift) const;

  const Intrinsic &statement;
  int64_t dimension;
  int64_t count;
  AssignFunction *assign;
};
} // namespace

void Shift::rotate(int64_t shift) const {
  // The shorter distance moves the larger piece.
  int64_t near = floorMod(shift, count);
  int64_t far = near - count;
  if (near > -far)
    std::swap(near, far);
  if (near == 0 || !statement.sections[0].overlaps(statement.sections[1])) {
    move(near);
    move(far);
    return;
  }

  ArraySection wrapped = getTarget(getMoved(far));
  std::vector<Temporary::Dimension> dimensions(wrapped.getRank());
  for (int64_t index = 0; index < wrapped.getRank(); ++index)
    dimensions[index] = {Temporary::Dimension::Kind::Aligned, index};
  Temporary saved(statement, wrapped, dimensions);
  if (!saved.exists())
    return;
  saved.selectAll().assign(statement.arguments[1].stage, getSource(far));
  move(near);
  wrapped.assign(statement.arguments[0].stage, saved.selectAll());
}

void hpfShift(const char *site, const Argument *arguments, int64_t dimension,
              int64_t shift, AssignFunction *assign, FillFunction *fill,
              const void *boundary) {
  Intrinsic statement(site, {arguments, 2});
  if (!statement.isValid() || statement.sections[0].isEmpty())
    return;
  int64_t count = statement.sections[0].getCount(dimension);
  Shift steps = {statement, dimension, count, assign};
  if (!fill)
    return steps.rotate(shift);

  shift = std::clamp(shift, -count, count);
  steps.move(shift);
  if (shift == 0)
    return;
  ArraySection vacated = steps.getTarget(shift > 0 ? Range{count - shift, count}
                                                   : Range{0, -shift});
  fill(vacated.array, vacated.subscripts.data(), boundary);
}
