//===- Groups.cpp - One copy of a region, on a few iterations -------------===//

#include "Groups.h"

#include "Expression.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

GroupEmitter::GroupEmitter(Emitter &emitter, ElementwiseOpInterface op,
                           IRMapping captures, Index boxAddress)
    : output(isa<ReduceOp>(op) ? op.getInputs().size() : 0),
      box(boxAddress,
          op.getBlock().getNumArguments() + (isa<ReduceOp>(op) ? 2 : 1)),
      emitter(emitter), op(op), captures(std::move(captures)) {
  size_t firstIteration = op.getInputs().size() + 1;
  for (auto [axis, iteration] : llvm::enumerate(op.getIterations()))
    sources.push_back({iteration, firstIteration + axis, true, axis == 0});
  for (auto [index, element, access] :
       llvm::enumerate(op.getElements(), op.getInputAccesses()))
    sources.push_back({element, index + (isa<ReduceOp>(op) ? 0 : 1), false,
                       llvm::is_contained(access.axes, 0)});
  llvm::erase_if(sources, [](const Source &source) {
    return source.argument.use_empty();
  });
}

//===----------------------------------------------------------------------===//
// Lanes
//===----------------------------------------------------------------------===//

Value GroupEmitter::both(Value left, Value right) {
  if (!left || !right)
    return left ? left : right;
  // Unlike `andi`, this hides the poison that an idle lane may compute.
  return arith::SelectOp::create(emitter, left, right, left);
}

Group GroupEmitter::someLanes(const Line &line, Index position, Index end,
                              int64_t lanes) {
  // `vector.create_mask` would compare whole words.
  auto type = VectorType::get(lanes, emitter.getI8Type());
  Value count = arith::IndexCastOp::create(emitter, type.getElementType(),
                                           min(end - position, lanes));
  Value numbers = arith::ConstantOp::create(
      emitter, DenseElementsAttr::get(type, ArrayRef(llvm::to_vector_of<int8_t>(
                                                llvm::seq(lanes)))));
  return {line, position, lanes,
          arith::CmpIOp::create(emitter, arith::CmpIPredicate::slt, numbers,
                                toVector(emitter, count, lanes))};
}

Spacing GroupEmitter::spaceLanes(Index distance, int64_t lanes) {
  // Vectors have no division, so each lane takes its number times a fraction
  // just above 1 / distance. That is exact for numbers as small as these.
  constexpr int64_t kFractionBits = 16;
  constexpr int64_t kOne = int64_t{1} << kFractionBits;
  auto splat = [&](Index value) { return toVector(emitter, value, lanes); };
  Value numbers = vector::StepOp::create(
      emitter, VectorType::get(lanes, emitter.getIndexType()));
  Value iterations = arith::ShRUIOp::create(
      emitter,
      arith::MulIOp::create(emitter, numbers,
                            splat(emitter.constant(kOne) / distance + 1)),
      splat(emitter.constant(kFractionBits)));
  Value active = arith::CmpIOp::create(
      emitter, arith::CmpIPredicate::eq, numbers,
      arith::MulIOp::create(emitter, iterations, splat(distance)));
  return {emitter.constant(lanes - 1) / distance + 1, iterations, active};
}

//===----------------------------------------------------------------------===//
// Streams
//===----------------------------------------------------------------------===//

Index GroupEmitter::locate(size_t stream, const Group &group) {
  return group.line.starts[stream] + box.steps[stream] * group.position;
}

/// The numbers of a stream that is no address.
Value GroupEmitter::count(size_t stream, const Group &group) {
  Value first = locate(stream, group);
  if (group.lanes == 0)
    return first;
  Value offsets =
      group.spacing
          ? group.spacing->iterations
          : vector::StepOp::create(
                emitter, VectorType::get(group.lanes, first.getType()));
  offsets = arith::MulIOp::create(
      emitter, offsets, toVector(emitter, box.steps[stream], group.lanes));
  return arith::AddIOp::create(emitter, toVector(emitter, first, group.lanes),
                               offsets);
}

/// In memory, a vector of `i1` would take a bit for each element.
static Type getStoredType(Type type) {
  return type.isInteger(1) ? IntegerType::get(type.getContext(), 8) : type;
}

std::pair<Value, Value> GroupEmitter::view(size_t stream, Type type,
                                           const Group &group) {
  if (group.lanes == 0 || group.spacing)
    return {emitter.memory(locate(stream, group), type), emitter.constant(0)};
  return {emitter.memory(group.line.starts[stream], type), group.position};
}

static Value loadLanes(Emitter &emitter, VectorType type, Value memory,
                       Value position, Value active) {
  if (!active)
    return vector::LoadOp::create(emitter, type, memory, position);
  return vector::MaskedLoadOp::create(
      emitter, type, memory, position, active,
      arith::ConstantOp::create(emitter, emitter.getZeroAttr(type)));
}

/// A stream that descends is loaded from its far end, and turned around.
Value GroupEmitter::loadSpaced(size_t stream, VectorType type,
                               const Group &group) {
  Value descends = box.steps[stream] < 0;
  auto backwards = llvm::to_vector(llvm::reverse(llvm::seq(group.lanes)));
  auto turn = [&](Value lanes) -> Value {
    return arith::SelectOp::create(
        emitter, toVector(emitter, descends, group.lanes),
        vector::ShuffleOp::create(emitter, lanes, lanes, backwards), lanes);
  };
  auto [memory, _] = view(stream, type.getElementType(), group);
  return turn(loadLanes(emitter, type, memory,
                        emitter.select(descends, 1 - group.lanes, 0),
                        group.active ? turn(group.active) : nullptr));
}

Value GroupEmitter::load(size_t stream, Type type, const Group &group) {
  if (group.lanes == 0) {
    auto [memory, position] = view(stream, type, group);
    return memref::LoadOp::create(emitter, memory, position);
  }
  auto stored = VectorType::get(group.lanes, getStoredType(type));
  Value loaded;
  if (group.spacing) {
    loaded = loadSpaced(stream, stored, group);
  } else {
    auto [memory, position] = view(stream, stored.getElementType(), group);
    loaded = loadLanes(emitter, stored, memory, position, group.active);
  }
  if (type.isInteger(1))
    return arith::TruncIOp::create(emitter, stored.clone(type), loaded);
  return loaded;
}

void GroupEmitter::store(Value value, Value mask, const Group &group,
                         bool bypassesCache) {
  if (group.lanes == 0) {
    auto write = [&] {
      auto [memory, position] = view(output, value.getType(), group);
      memref::StoreOp::create(emitter, value, memory, position);
    };
    mask ? emitter.ifThen(mask, write) : write();
    return;
  }
  auto type = cast<VectorType>(value.getType());
  Type stored = getStoredType(type.getElementType());
  if (stored != type.getElementType())
    value = arith::ExtUIOp::create(emitter, type.clone(stored), value);
  auto [memory, position] = view(output, stored, group);
  if (mask) {
    vector::MaskedStoreOp::create(emitter, memory, position, mask, value);
    return;
  }
  auto write = vector::StoreOp::create(emitter, value, memory, position);
  if (bypassesCache) {
    write.setNontemporal(true);
    write.setAlignment(group.lanes * getElementBytes(stored));
  }
}

//===----------------------------------------------------------------------===//
// The region
//===----------------------------------------------------------------------===//

std::pair<Partial, Value> GroupEmitter::evaluate(const Group &group) {
  IRMapping mapping = captures;
  Group lineStart = {group.line, emitter.constant(0)};
  for (auto [argument, stream, isIteration, varies] : sources) {
    if (group.inputs && group.inputs->contains(argument)) {
      mapping.map(argument, group.inputs->lookup(argument));
      continue;
    }
    const Group &read = varies || group.lanes == 0 ? group : lineStart;
    mapping.map(argument, isIteration ? count(stream, read)
                                      : load(stream, argument.getType(), read));
  }
  emitRegion(emitter, op, mapping);

  auto lookUp = [&](Value original) {
    Value value = mapping.lookupOrNull(original);
    return value && group.lanes != 0 ? toVector(emitter, value, group.lanes)
                                     : value;
  };
  Partial values = {lookUp(op.getValue())};
  if (auto reduce = dyn_cast<ReduceOp>(*op); reduce && reduce.getLocation())
    values.push_back(count(box.steps.size() - 1, group));
  return {values, both(group.active, lookUp(op.getMask()))};
}

Value GroupEmitter::evaluateBound(Value bound, const Group &group) {
  IRMapping mapping = captures;
  for (const Source &source : sources)
    if (source.isIteration)
      mapping.map(source.argument, count(source.stream, group));
  return emitBound(emitter, bound, mapping);
}
