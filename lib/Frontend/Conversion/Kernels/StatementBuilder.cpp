//===- StatementBuilder.cpp - One elementwise statement -------------------===//

#include "StatementBuilder.h"

#include "hpf/Analysis/LinearExpr.h"
#include "hpf/Analysis/Speculation.h"
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/IR/Temporaries.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

Value IndexBuilder::zero(Type type) {
  auto complexType = dyn_cast<ComplexType>(type);
  if (!complexType)
    return arith::ConstantOp::create(*this, getZeroAttr(type));
  Value part = zero(complexType.getElementType());
  return complex::CreateOp::create(*this, type, part, part);
}

Value IndexBuilder::simplify(Value index) {
  return toIndex(LinearExpr::of(index).emit(*this, getLoc()));
}

Value StatementBuilder::addAxis(Value count) {
  counts.push_back(count);
  return iterations.emplace_back(
      body.addArgument(outer.getIndexType(), outer.getLoc()));
}

SmallVector<int64_t> StatementBuilder::getAllAxes() const {
  return llvm::to_vector(llvm::seq(std::ssize(counts)));
}

Access StatementBuilder::createTemporary(Type type, ArrayRef<int64_t> axes) {
  auto extents =
      llvm::map_to_vector(axes, [&](int64_t axis) { return counts[axis]; });
  temporaries.push_back(createInBlocks(outer, outer.getLoc(), extents, type));
  return {temporaries.back(),
          llvm::map_to_vector(extents,
                              [&](Value extent) { return outer.all(extent); }),
          axes};
}

//===----------------------------------------------------------------------===//
// Subscripts
//===----------------------------------------------------------------------===//

bool StatementBuilder::isInBody(Value value) {
  Block *block = value.getParentBlock();
  while (block && block != &body && block->getParentOp())
    block = block->getParentOp()->getBlock();
  return block == &body;
}

Value StatementBuilder::hoist(Value value) {
  if (!isInBody(value))
    return value;
  if (auto known = hoisted.find(value); known != hoisted.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  IRMapping operands;
  bool isGuarded = mask || value.getParentBlock() != &body;
  // Only counts of iterations divide indices, and never by 0.
  bool isInvariant =
      op && op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
      (!isGuarded || canSpeculate(op) || value.getType().isIndex()) &&
      llvm::all_of(op->getOperands(), [&](Value operand) {
        operands.map(operand, hoist(operand));
        return operands.lookup(operand) != nullptr;
      });
  if (isInvariant)
    outer.clone(*op, operands);
  return hoisted[value] = operands.lookupOrNull(value);
}

std::optional<StatementBuilder::Linear>
StatementBuilder::linearize(Value value) {
  if (Value invariant = hoist(value))
    return Linear{std::nullopt, outer.number(0), outer.toIndex(invariant)};
  if (isIteration(value))
    return Linear{llvm::find(iterations, value) - iterations.begin(),
                  outer.number(1), outer.number(0)};
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp, arith::ExtSIOp, arith::TruncIOp>(op))
    return linearize(op->getOperand(0));
  if (!isa_and_present<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
    return std::nullopt;
  std::optional<Linear> lhs = linearize(op->getOperand(0));
  std::optional<Linear> rhs = lhs ? linearize(op->getOperand(1)) : lhs;
  if (!lhs || !rhs)
    return std::nullopt;
  bool bothVary = lhs->axis && rhs->axis;
  if (bothVary && (lhs->axis != rhs->axis || isa<arith::MulIOp>(op)))
    return std::nullopt;
  Linear result{lhs->axis ? lhs->axis : rhs->axis, {}, {}};
  if (isa<arith::MulIOp>(op)) {
    result.scale = lhs->axis ? outer.multiply(lhs->scale, rhs->offset)
                             : outer.multiply(rhs->scale, lhs->offset);
    result.offset = outer.multiply(lhs->offset, rhs->offset);
  } else if (isa<arith::AddIOp>(op)) {
    result.scale = outer.add(lhs->scale, rhs->scale);
    result.offset = outer.add(lhs->offset, rhs->offset);
  } else {
    result.scale = outer.subtract(lhs->scale, rhs->scale);
    result.offset = outer.subtract(lhs->offset, rhs->offset);
  }
  return result;
}

std::optional<Access> StatementBuilder::select(const Element &element) {
  SmallVector<MixedSubscript> subscripts;
  SmallVector<int64_t> axes;
  for (auto [index, stated] : llvm::zip(element.indices, element.uppers)) {
    std::optional<Linear> linear = linearize(index);
    if (!linear || (linear->axis && llvm::is_contained(axes, *linear->axis)))
      return std::nullopt;
    if (!linear->axis || (!stated && isZeroInteger(linear->scale))) {
      subscripts.push_back(outer.scalar(linear->offset));
      continue;
    }
    Value upper = stated ? hoist(stated) : nullptr;
    if (!upper)
      upper = outer.add(
          linear->offset,
          outer.multiply(outer.add(counts[*linear->axis], -1), linear->scale));
    subscripts.push_back(
        {outer.simplify(linear->offset), outer.simplify(upper), linear->scale});
    axes.push_back(*linear->axis);
  }
  return Access(element.array, subscripts, axes);
}

Value StatementBuilder::read(const Element &element) {
  std::optional<Access> section = select(element);
  if (!section && llvm::any_of(element.indices, [&](Value index) {
        return isInBody(index) && index.getParentBlock() != &body;
      }))
    return nullptr;
  Value value = body.addArgument(
      cast<ArrayType>(element.array.getType()).getElementType(),
      outer.getLoc());
  reads.push_back({element, value, mask, section});
  return value;
}

bool StatementBuilder::hasPartialSection() const {
  return llvm::any_of(reads, [&](const Read &read) {
    return !read.section || read.section->axes.size() != counts.size();
  });
}

//===----------------------------------------------------------------------===//
// Masks
//===----------------------------------------------------------------------===//

void StatementBuilder::guardNewOps() {
  auto begin =
      lastUnguarded ? std::next(lastUnguarded->getIterator()) : body.begin();
  for (Operation &op :
       llvm::make_early_inc_range(llvm::make_range(begin, body.end()))) {
    if (!mask || canSpeculate(&op))
      continue;
    IndexBuilder builder(op.getLoc(), &op);
    auto branch = scf::IfOp::create(builder, op.getResultTypes(), mask,
                                    /*addThenBlock=*/true,
                                    /*addElseBlock=*/true);
    op.replaceAllUsesWith(branch);
    for (Read &read : reads)
      for (auto [result, guarded] :
           llvm::zip(op.getResults(), branch.getResults())) {
        llvm::replace(read.element.indices, Value(result), Value(guarded));
        if (read.mask == result)
          read.mask = guarded;
      }
    op.moveBefore(branch.thenBlock(), branch.thenBlock()->end());
    builder.setInsertionPointToEnd(branch.thenBlock());
    scf::YieldOp::create(builder, op.getResults());
    builder.setInsertionPointToEnd(branch.elseBlock());
    scf::YieldOp::create(
        builder, llvm::map_to_vector(op.getResultTypes(), [&](Type type) {
          return builder.zero(type);
        }));
  }
}

/// The value as the end of the body sees it, once `guardNewOps` has run.
static Value getGuarded(Value value, Block &body) {
  Operation *op = value.getDefiningOp();
  Operation *branch = op ? body.findAncestorOpInBlock(*op) : nullptr;
  return branch ? branch->getResult(cast<OpResult>(value).getResultNumber())
                : value;
}

void StatementBuilder::restrict(Value condition) {
  guardNewOps();
  IndexBuilder builder(outer.getLoc(), &body, body.end());
  mask = builder.both(mask, getGuarded(condition, body));
  lastUnguarded = body.empty() ? nullptr : &body.back();
}

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

DenseSet<Value> StatementBuilder::findNeeded(Value value, Value where) {
  DenseSet<Value> needed = {value};
  if (where)
    needed.insert(where);
  for (Operation &op : llvm::reverse(body))
    if (llvm::any_of(op.getResults(),
                     [&](Value result) { return needed.contains(result); }))
      op.walk(
          [&](Operation *inner) { needed.insert_range(inner->getOperands()); });
  return needed;
}

SmallVector<const StatementBuilder::Read *>
StatementBuilder::findInputs(Value value, Value where) {
  DenseSet<Value> needed = findNeeded(value, where);
  SmallVector<const Read *> inputs;
  for (const Read &read : reads)
    if (needed.contains(read.value))
      inputs.push_back(&read);
  return inputs;
}

/// Renumbers the axes of `access` as dimensions of `home`.
static Access alignWith(const Access &home, Access access) {
  for (int64_t &axis : access.axes)
    axis = llvm::find(home.axes, axis) - home.axes.begin();
  return access;
}

void StatementBuilder::fillRegion(ElementwiseOpInterface op, const Access &home,
                                  ArrayRef<const Read *> inputs, Value value,
                                  Value where) {
  IndexBuilder builder(outer.getLoc(), &op.getBlock(), op.getBlock().end());
  IRMapping mapping;
  for (auto [axis, iteration] : llvm::zip(home.axes, op.getIterations()))
    mapping.map(iterations[axis], axis < std::ssize(origins)
                                      ? builder.add(iteration, origins[axis])
                                      : Value(iteration));
  for (auto [read, element] :
       llvm::zip(inputs, op.getElements().take_back(inputs.size())))
    mapping.map(read->value, element);
  DenseSet<Value> needed = findNeeded(value, where);
  for (Operation &inner : body)
    if (llvm::any_of(inner.getResults(),
                     [&](Value result) { return needed.contains(result); }))
      builder.clone(inner, mapping);
  ResultOp::create(builder, mapping.lookupOrDefault(value),
                   where ? mapping.lookupOrDefault(where) : where);
}

void StatementBuilder::emitForall(const Access &target, Value value,
                                  Value where) {
  SmallVector<const Read *> inputs = findInputs(value, where);
  auto sections = llvm::map_to_vector<0>(inputs, [&](const Read *read) {
    return alignWith(target, *read->section);
  });
  if (Value invariant = where ? nullptr : hoist(value)) {
    SectionAssignOp::create(outer, target.array, target.subscripts, invariant);
    return;
  }
  if (!where && inputs.size() == 1 && inputs[0]->value == value &&
      sections[0].axes.size() == target.axes.size()) {
    const Access &source = *inputs[0]->section;
    if (source.axes == target.axes)
      SectionAssignOp::create(outer, target.array, target.subscripts,
                              source.array, source.subscripts);
    else
      TransposeOp::create(outer, target.array, target.subscripts, source.array,
                          source.subscripts, alignWith(source, target).axes);
    return;
  }
  fillRegion(ForallOp::create(outer, alignWith(target, target), sections),
             target, inputs, value, where);
}

//===----------------------------------------------------------------------===//
// Indirection
//===----------------------------------------------------------------------===//

/// The operands of an indirect read or write.
struct StatementBuilder::Indirection {
  SubscriptsAttr subscripts;
  SmallVector<Value> operands;
  SmallVector<Value> indices;
  SmallVector<Attribute> indexSubscripts;
  SmallVector<Value> indexOperands;
  SmallVector<Value> origins;
};

StatementBuilder::Indirection
StatementBuilder::resolve(const Element &element, Value where, Creator create) {
  Indirection result;
  SmallVector<MixedSubscript> subscripts;
  for (auto [index, extent] : llvm::zip(element.indices, element.extents)) {
    if (Value invariant = hoist(index)) {
      subscripts.push_back(outer.scalar(invariant));
      continue;
    }
    subscripts.push_back(outer.all(extent));
    IndexBuilder builder(outer.getLoc(), &body, body.end());
    Access indices = create(outer.getIndexType());
    emitForall(indices,
               where ? builder.select(where, index, builder.number(0)) : index,
               nullptr);
    result.indices.push_back(indices.array);
    result.indexSubscripts.push_back(splitSubscripts(
        outer.getContext(), indices.subscripts, result.indexOperands));
  }
  result.subscripts =
      splitSubscripts(outer.getContext(), subscripts, result.operands);
  return result;
}

void StatementBuilder::fetchIrregularReads(Creator create) {
  for (Read &read : reads) {
    if (read.section)
      continue;
    Indirection source = resolve(read.element, read.mask, create);
    Access target = create(read.value.getType());
    SmallVector<Value> operands;
    SubscriptsAttr subscripts =
        splitSubscripts(outer.getContext(), target.subscripts, operands);
    IndirectReadOp::create(outer, target.array, subscripts, operands,
                           read.element.array, source.subscripts,
                           source.operands, source.indices,
                           outer.getArrayAttr(source.indexSubscripts),
                           source.indexOperands, source.origins);
    read.section = target;
  }
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

LogicalResult StatementBuilder::assign(const Element &target, Value value,
                                       function_ref<Value(Type)> createLike) {
  std::optional<Access> home = select(target);
  if (home ? home->axes.size() != counts.size() : mask != nullptr)
    return failure();
  guardNewOps();
  value = getGuarded(value, body);
  if (home && mask && numClippedAxes != 0)
    clipSections(target, *home);
  auto create = [&](Type type) {
    if (!home || !createLike || home->axes.size() != home->subscripts.size())
      return createTemporary(type, home ? ArrayRef(home->axes)
                                        : ArrayRef<int64_t>(getAllAxes()));
    return Access(createLike(type), home->subscripts, home->axes);
  };
  fetchIrregularReads(create);
  if (home) {
    emitForall(*home, value, mask);
    return success();
  }

  Indirection places = resolve(target, nullptr, create);
  Access values = create(value.getType());
  emitForall(values, value, nullptr);
  SmallVector<Value> operands;
  SubscriptsAttr subscripts =
      splitSubscripts(outer.getContext(), values.subscripts, operands);
  IndirectWriteOp::create(outer, arith::AtomicRMWKind::assign, target.array,
                          places.subscripts, places.operands, values.array,
                          subscripts, operands, places.indices,
                          outer.getArrayAttr(places.indexSubscripts),
                          places.indexOperands, places.origins,
                          /*ordered=*/true);
  return success();
}

ValueRange StatementBuilder::reduce(Reduction reduction, Value value,
                                    const Access *target) {
  guardNewOps();
  lastUnguarded = body.empty() ? nullptr : &body.back();
  value = getGuarded(value, body);
  SmallVector<int64_t> axes = getAllAxes();
  fetchIrregularReads([&](Type type) { return createTemporary(type, axes); });

  // The first input decides who computes what.
  SmallVector<const Read *> inputs = findInputs(value, mask);
  auto *home = llvm::find_if(inputs, [&](const Read *read) {
    return llvm::equal(read->section->axes, axes) &&
           !read->element.array.getDefiningOp<WrapOp>();
  });
  SmallVector<Access, 0> sections;
  if (home != inputs.end())
    std::swap(*home, inputs.front());
  else
    sections.push_back(createTemporary(outer.getI8Type(), axes));
  for (const Read *read : inputs)
    sections.push_back(*read->section);
  auto op = target
                ? ReduceOp::create(outer, reduction, *target, sections)
                : ReduceOp::create(outer, reduction, value.getType(), sections);
  fillRegion(op, sections.front(), inputs, value, mask);
  return op.getResults();
}
