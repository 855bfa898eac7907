//===- Cycle.cpp - Statements, recognised as stencils ---------------------===//

#include "Cycle.h"

#include "../Side.h"
#include "Halo.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

namespace {
class Recogniser {
public:
  explicit Recogniser(std::span<Array *const> arrays) : arrays(arrays) {}

  bool alignArrays();
  bool add(int64_t number, const StencilStatement &statement);

  Cycle cycle;

private:
  bool alignAxis(int64_t axis);
  std::optional<Reference> refer(const StencilOperand &operand,
                                 std::span<const Section> points);
  bool isNear(const Reference &reference, int64_t axis) const;
  bool readsOwnStores(const StencilStage &stage, const Reference &input,
                      int64_t colouring) const;
  void readFromCopy(StencilStage &stage, int64_t number, int64_t colouring);

  int64_t findField(const Descriptor *array) const {
    return std::ranges::find(arrays, array) - arrays.begin();
  }

  std::span<Array *const> arrays;
};
} // namespace

bool Recogniser::alignAxis(int64_t axis) {
  auto getRankStride = [&](const Array &array) {
    const LocalDimension &local = array.dimensions[axis];
    return local.layout.processors == 1 ? 0 : array.grid[local.gridAxis].stride;
  };
  Dimension frame = arrays.front()->dimensions[axis].layout;
  bool isDistributed = frame.processors > 1;
  auto getStart = [&](const Array &array) {
    return isDistributed ? array.dimensions[axis].layout.alignOffset : 0;
  };

  Range cells = {kNever, 0};
  for (const Array *array : arrays) {
    const Dimension &own = array->dimensions[axis].layout;
    if (own.processors != frame.processors ||
        getRankStride(*array) != getRankStride(*arrays.front()))
      return false;
    if (isDistributed &&
        (own.blockSize != frame.blockSize || own.alignStride != 1 ||
         own.firstProcessor != frame.firstProcessor))
      return false;
    cells = {std::min(cells.begin, getStart(*array)),
             std::max(cells.end, getStart(*array) + own.extent)};
  }

  frame.alignOffset = cells.begin;
  frame.extent = cells.size();
  cycle.axes.push_back(
      {isDistributed ? frame : Dimension::undistributed(frame.extent)});
  for (Cycle::Field &field : cycle.fields)
    field.origin[axis] = getStart(*arrays[field.array]) - cells.begin;
  return true;
}

bool Recogniser::alignArrays() {
  for (const Array *array : arrays) {
    if (!array->grid.hasSameHolders(arrays.front()->grid))
      return false;
    cycle.fields.push_back({.array = std::ssize(cycle.fields)});
  }
  for (int64_t axis = 0; axis < arrays.front()->rank; ++axis)
    if (!alignAxis(axis))
      return false;
  return true;
}

/// A farther input is better off with a copy of just the section.
bool Recogniser::isNear(const Reference &reference, int64_t axis) const {
  constexpr int64_t kAlwaysNear = 4;
  constexpr int64_t kBlocksPerReach = 8;
  const Dimension &frame = cycle.axes[axis].frame;
  if (frame.processors == 1 && !(reference.wrapping >> axis & 1))
    return true;
  int64_t near = std::max(kAlwaysNear, frame.blockSize / kBlocksPerReach);
  Reach limit = {near, near};
  limit.include(Halo::of(*arrays[reference.array]).getDeclaredReach(axis));
  int64_t offset = reference.offsets[axis];
  return -limit.below <= offset && offset <= limit.above;
}

std::optional<Reference> Recogniser::refer(const StencilOperand &operand,
                                           std::span<const Section> points) {
  Reference reference = {findField(operand.array)};
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis) {
    const Dimension &frame = cycle.axes[axis].frame;
    Section section = operand.subscripts[axis].select(frame);
    if (section.count != points[axis].count ||
        section.stride != points[axis].stride || section.stride < 0)
      return std::nullopt;
    reference.offsets[axis] = section.first - points[axis].first +
                              cycle.fields[reference.array].origin[axis];

    if (int64_t shift = floorMod(operand.shifts[axis], section.count)) {
      if (section.count != frame.extent)
        return std::nullopt;
      reference.offsets[axis] =
          2 * shift > frame.extent ? shift - frame.extent : shift;
      reference.wrapping |= 1U << axis;
      cycle.axes[axis].wraps = true;
    }
    if (!isNear(reference, axis))
      return std::nullopt;
  }
  cycle.hasOffsets |= reference.offsets != Offsets{};
  return reference;
}

bool Recogniser::readsOwnStores(const StencilStage &stage,
                                const Reference &input,
                                int64_t colouring) const {
  if (input.offsets == Offsets{} ||
      !stage.meets(input, stage, stage.references.front()))
    return false;
  int64_t distance = 0;
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis) {
    if (!(colouring >> axis & 1))
      continue;
    // The two ends of an odd extent have one colour.
    if (input.wrapping >> axis & 1 && stage.points[axis].count % 2 != 0)
      return true;
    distance += input.offsets[axis] / stage.points[axis].stride;
  }
  return distance % 2 == 0;
}

void Recogniser::readFromCopy(StencilStage &stage, int64_t number,
                              int64_t colouring) {
  int64_t target = stage.references.front().array;
  int64_t scratch =
      std::ranges::find_if(cycle.fields,
                           [&](const Cycle::Field &field) {
                             return field.isScratch && field.array == target;
                           }) -
      cycle.fields.begin();
  Reaches reach = {};
  unsigned wrapping = 0;
  for (Reference &input : std::span(stage.references).subspan(1)) {
    if (!readsOwnStores(stage, input, colouring))
      continue;
    input.array = scratch;
    wrapping |= input.wrapping;
    for (int64_t axis = 0; axis < cycle.getRank(); ++axis)
      reach[axis].include(Reach::to(input.offsets[axis]));
  }
  if (reach == Reaches{})
    return;

  if (scratch == std::ssize(cycle.fields))
    cycle.fields.push_back({target, true, cycle.fields[target].origin});
  StencilStage copy = {{}, {{scratch}, {target}}};
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis) {
    const Section &points = stage.points[axis];
    Reach margin = wrapping >> axis & 1 ? Reach{} : reach[axis];
    copy.points.push_back(
        {points.dimension, points.first - margin.below, 1,
         (points.count - 1) * points.stride + 1 + margin.width()});
  }
  cycle.stages.push_back(std::move(copy));
  cycle.sources.push_back({.statement = number, .isCopy = true});
}

bool Recogniser::add(int64_t number, const StencilStatement &statement) {
  std::vector<StencilOperand> operands(statement.operandCount);
  for (size_t index = 0; index < operands.size(); ++index)
    operands[index] = *statement.operands[index];
  for (const StencilOperand &operand : operands) {
    const Array &array = *arrays[findField(operand.array)];
    if (checkSubscripts("operand", array, operand.subscripts) ||
        selectsNothing(array, operand.subscripts))
      return false;
  }

  StencilStage stage;
  Cycle::Source source = {number};
  for (int64_t axis = 0; axis < cycle.getRank(); ++axis) {
    const Subscript &subscript = operands.front().subscripts[axis];
    stage.points.push_back(subscript.select(cycle.axes[axis].frame));
    stage.points.back().first +=
        cycle.fields[findField(operands.front().array)].origin[axis];
    source.scalars |= subscript.isScalar << axis;
  }
  for (const StencilOperand &operand : operands) {
    std::optional<Reference> reference = refer(operand, stage.points);
    if (!reference)
      return false;
    stage.references.push_back(*reference);
  }

  readFromCopy(stage, number, statement.colouring);
  cycle.stages.push_back(std::move(stage));
  cycle.sources.push_back(source);
  return true;
}

std::optional<Cycle>
Cycle::recognise(std::span<const StencilStatement> statements,
                 std::span<Array *const> arrays) {
  Recogniser recogniser(arrays);
  if (!recogniser.alignArrays())
    return std::nullopt;
  for (int64_t number = 0; number < std::ssize(statements); ++number)
    if (!recogniser.add(number, statements[number]))
      return std::nullopt;
  return std::move(recogniser.cycle);
}
