//===- Values.cpp - What is known of a program's values -------------------===//

#include "Values.h"

#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;
using namespace hpf::explain;
using namespace hpf::layout;

void Ignorance::add(const Ignorance &other) {
  flags.insert(other.flags.begin(), other.flags.end());
  if (origin.empty())
    origin = other.origin;
  if (problem.empty())
    problem = other.problem;
}

const Fact &Reader::read(Value value) {
  static const Fact unvisited =
      Fact::unknown({{}, "a value from another block", ""});
  auto found = facts.find(value);
  const Fact &fact = found == facts.end() ? unvisited : found->second;
  ignorance.add(fact.ignorance);
  return fact;
}

int64_t Reader::readInteger(OpFoldResult value) {
  Attribute constant = isa<Attribute>(value)
                           ? cast<Attribute>(value)
                           : read(cast<Value>(value)).constant;
  auto integer = dyn_cast_if_present<IntegerAttr>(constant);
  if (integer && integer.getValue().isSignedIntN(64))
    return integer.getValue().getSExtValue();
  if (constant)
    ignorance.add({{}, "a value that is no 64-bit integer", ""});
  return 0;
}

int64_t ArrayMaker::readRanks(Reader &reader) const {
  if (!ranks)
    reader.ignorance.flags.insert("--ranks=N");
  return ranks.value_or(1);
}

Fact ArrayMaker::create(ArrayType type, ValueRange parameters, Reader &reader) {
  Builder builder(type.getContext());
  SmallVector<OpFoldResult> numbers;
  for (Value parameter : parameters)
    numbers.push_back(builder.getIndexAttr(reader.readInteger(parameter)));
  ArrayParameters bound = type.bind(numbers);
  SmallVector<int64_t> extents = bound.getConstantExtents();
  SmallVector<TemplateAxis> axes = bound.getConstantAxes();

  bool isFixed = !type.isBalanced() && llvm::any_of(axes, [](auto &axis) {
    return axis.format != Format::Undistributed;
  });
  if (isFixed && !reader.ignorance) {
    if (Problem problem = checkMapping(extents, axes, Stage::RunTime))
      return Fact::unknown({{}, "", *problem});
    largestGrid = std::max(largestGrid.value_or(1), Grid(axes, {}).size());
  }
  // A fixed grid gives the number of ranks a default, so no flag is missing.
  int64_t jobRanks = isFixed && reader.ignorance ? 1 : readRanks(reader);
  if (reader.ignorance)
    return Fact::unknown(reader.ignorance);
  if (type.isBalanced())
    balanceGrid(axes, jobRanks);
  return finish(type,
                Array::layOut(extents, {axes.begin(), axes.end()}, jobRanks),
                reader);
}

Fact ArrayMaker::wrap(ArrayType type, Value memref, Value root,
                      Reader &reader) {
  const Fact &shape = reader.read(memref);
  std::optional<int64_t> holder;
  if (root)
    holder = reader.readInteger(root);
  int64_t jobRanks = readRanks(reader);
  if (reader.ignorance || !shape.extents)
    return Fact::unknown(reader.ignorance);

  std::vector<TemplateAxis> axes;
  for (int64_t extent : *shape.extents)
    axes.push_back({.extent = extent, .dimension = std::ssize(axes)});
  llvm::Expected<Array> array =
      Array::layOut(*shape.extents, std::move(axes), jobRanks, holder);
  if (array)
    array->isWrapped = true;
  return finish(type, std::move(array), reader);
}

Fact ArrayMaker::finish(ArrayType type, llvm::Expected<Array> array,
                        Reader &reader) {
  std::optional<Array> made = reader.check(std::move(array));
  if (!made)
    return Fact::unknown(reader.ignorance);
  made->elementType = debugString(type.getElementType());
  made->elementBytes = type.getElementBytes();
  made->identity = ++count;
  return {{}, std::make_shared<Array>(std::move(*made)), {}, {}};
}
