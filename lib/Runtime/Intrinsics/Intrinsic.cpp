//===- Intrinsic.cpp - What all intrinsics share --------------------------===//

#include "Intrinsic.h"

#include "../Compute/Placement.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

//===----------------------------------------------------------------------===//
// ArraySection
//===----------------------------------------------------------------------===//

ArraySection::ArraySection(Array &array, const Subscript *subscripts)
    : array(&array) {
  std::copy_n(subscripts, array.rank, this->subscripts.begin());
  for (int64_t index = 0; index < array.rank; ++index)
    if (!subscripts[index].isScalar)
      triplets.push_back(index);
}

Section ArraySection::select(int64_t dimension) const {
  int64_t index = triplets[dimension];
  return subscripts[index].select(array->dimensions[index].layout);
}

ArraySection ArraySection::slice(int64_t dimension, Range range) const {
  Section whole = select(dimension);
  ArraySection part = *this;
  part.subscripts[triplets[dimension]] = {
      whole.index(range.begin), whole.index(range.end - 1), whole.stride};
  return part;
}

bool ArraySection::overlaps(const ArraySection &other) const {
  if (array == other.array) {
    for (int64_t index = 0; index < array->rank; ++index) {
      const Dimension &layout = array->dimensions[index].layout;
      if (!subscripts[index].select(layout).intersects(
              other.subscripts[index].select(layout)))
        return false;
    }
    return true;
  }
  if (array->storage != Array::Storage::Callers &&
      other.array->storage != Array::Storage::Callers)
    return false;
  // The caller's memory may be shared on some ranks only.
  uint64_t mayAlias = array->mayAlias(*other.array);
  array->context->transport->agreeOnLargest({&mayAlias, 1});
  return mayAlias != 0;
}

//===----------------------------------------------------------------------===//
// Intrinsic
//===----------------------------------------------------------------------===//

static Context &findContext(const Argument &target) {
  Context *context = static_cast<Array *>(target.array)->context;
  return context ? *context : Context::getCurrent();
}

Intrinsic::Intrinsic(const char *site, std::span<const Argument> arguments)
    : site(site), arguments(arguments), context(findContext(arguments[0])),
      outerContext(std::exchange(Context::current,
                                 static_cast<HpfContext *>(&context))) {
  context.beginStatement();
  ++context.nesting;
  std::vector<PerDimension<int64_t>> extents(arguments.size());
  std::vector<OperandShape> shapes;
  for (const Argument &argument : arguments) {
    Array *array = Array::from(site, argument.array);
    if (!array)
      return;
    if (array->context != &context) {
      context.raise(site, "the target and the " + getName(argument.role) +
                              " belong to different contexts");
      return;
    }
    PerDimension<int64_t> &own = extents[shapes.size()] = array->getExtents();
    shapes.push_back({argument.role, std::span(own).first(array->rank),
                      std::span(argument.subscripts, array->rank),
                      argument.loops});
  }
  if (context.raiseIf(site, checkShapes(shapes, Stage::RunTime)))
    return;
  for (const Argument &argument : arguments)
    sections.emplace_back(*static_cast<Array *>(argument.array),
                          argument.subscripts);
}

Intrinsic::~Intrinsic() {
  --context.nesting;
  context.endStatement(site);
  Context::current = outerContext;
}

//===----------------------------------------------------------------------===//
// Temporary
//===----------------------------------------------------------------------===//

/// An axis with one cell on each processor.
static TemplateAxis makeProcessorAxis(int64_t processors, int64_t dimension) {
  return {.extent = processors,
          .format = Format::Cyclic,
          .processors = processors,
          .dimension = dimension};
}

/// The template axis of a temporary that corresponds to the model's `axis`.
static TemplateAxis follow(TemplateAxis axis, const ArraySection &model,
                           std::span<const Temporary::Dimension> dimensions) {
  using Kind = Temporary::Dimension::Kind;
  int64_t index = axis.dimension;
  if (index < 0)
    return axis;
  const Subscript &subscript = model.subscripts[index];
  Section section = subscript.select(model.array->dimensions[index].layout);
  std::optional<int64_t> follower;
  for (int64_t position = 0; position < std::ssize(dimensions); ++position) {
    auto [kind, number] = dimensions[position];
    if (kind == Kind::Collapsed || model.triplets[number] != index)
      continue;
    if (kind == Kind::PerProcessor)
      return makeProcessorAxis(axis.processors, position);
    follower = position;
  }
  return followSection(axis, section, subscript.isScalar, follower);
}

Temporary::Temporary(const Intrinsic &statement, const ArraySection &model,
                     std::span<const Dimension> dimensions) {
  std::vector<int64_t> extents;
  for (auto [kind, number] : dimensions) {
    if (kind == Dimension::Kind::Collapsed)
      extents.push_back(number);
    else if (kind == Dimension::Kind::Aligned)
      extents.push_back(model.getCount(number));
    else
      extents.push_back(model.select(number).dimension.processors);
  }

  std::vector<TemplateAxis> axes;
  for (const TemplateAxis &axis : model.array->axes)
    if (axis.format != Format::Undistributed)
      axes.push_back(follow(axis, model, dimensions));
  if (axes.empty()) {
    // Every rank holds the model, or else a root alone.
    const Grid &grid = model.array->grid;
    axes.push_back(makeProcessorAxis(statement.context.getNumRanks(),
                                     grid.countReplicas() == 1
                                         ? TemplateAxis::kFixedCell
                                         : TemplateAxis::kReplicated));
    axes.back().alignOffset = grid.replicaFor(0);
  }
  create(statement.site, model.array->elementBytes, extents, axes);
}

Temporary::Temporary(const Intrinsic &statement, int64_t elementBytes,
                     std::span<const int64_t> extents, int64_t distributed) {
  TemplateAxis axis = {.extent = extents[distributed],
                       .format = Format::Block,
                       .processors = statement.context.getNumRanks(),
                       .dimension = distributed};
  create(statement.site, elementBytes, extents, {&axis, 1});
}

void Temporary::create(const char *site, int64_t elementBytes,
                       std::span<const int64_t> extents,
                       std::span<const TemplateAxis> axes) {
  array.reset(static_cast<Array *>(
      hpfArrayCreate(site, elementBytes, std::ssize(extents), extents.data(),
                     std::ssize(axes), axes.data(), /*balanced=*/0)));
}

ArraySection Temporary::selectAll() const {
  PerDimension<Subscript> all;
  for (int64_t index = 0; index < array->rank; ++index)
    all[index].upper = array->dimensions[index].layout.extent - 1;
  return {*array, all.data()};
}
