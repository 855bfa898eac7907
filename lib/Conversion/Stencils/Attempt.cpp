//===- Attempt.cpp - An `hpf.stencil` for some statements -----------------===//

#include "Attempt.h"
#include "Colouring.h"
#include "Statements.h"
#include "hpf/Analysis/Aliasing.h"
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/IR/StencilOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::stencils;

//===----------------------------------------------------------------------===//
// What can take part
//===----------------------------------------------------------------------===//

/// The last op that reads the source of a shifted copy, in place of `array`, or
/// null if `array` is none.
static Operation *findLastRead(Value array) {
  std::optional<Temporary> temporary = Temporary::match(array);
  if (!temporary)
    return nullptr;
  auto shift = dyn_cast<CShiftOp>(temporary->writer);
  if (!shift || llvm::any_of(temporary->readers, llvm::IsaPred<ReduceOp>))
    return nullptr;
  Operation *last = temporary->readers.back();
  for (Operation *reader : temporary->readers)
    if (auto next = dyn_cast<CShiftOp>(reader))
      if (Operation *later = findLastRead(next.getTarget());
          later && last->isBeforeInBlock(later))
        last = later;
  // An attempt frees its arrays last.
  bool changes = anyBetween(shift, last, [&](Operation &op) {
    return !isa<FreeOp>(op) && mayWrite(&op, shift.getSource());
  });
  return changes ? nullptr : last;
}

bool stencils::isShiftedCopy(Value array) {
  return findLastRead(array) != nullptr;
}

static bool mayRunAlong(const MixedSubscript &input,
                        const MixedSubscript &target) {
  std::optional<int64_t> stride = getConstantIntValue(input.stride);
  std::optional<int64_t> targetStride = getConstantIntValue(target.stride);
  return input.isScalar == target.isScalar && stride.value_or(1) > 0 &&
         (!stride || !targetStride || stride == targetStride);
}

bool stencils::mayBeStencil(Operation *op) {
  auto forall = dyn_cast<ForallOp>(op);
  if (!forall)
    return false;
  Access target = forall.getTargetAccess();
  return llvm::all_of(forall.getAccesses(), [&](const Access &access) {
    return access.axes == target.axes &&
           std::ranges::equal(access.subscripts, target.subscripts,
                              mayRunAlong);
  });
}

/// Adds all that `values` are computed from, short of the arrays.
static SetVector<Value> addSources(SetVector<Value> values) {
  for (size_t next = 0; next < values.size(); ++next)
    if (Operation *op = values[next].getDefiningOp();
        op && !isa_and_present<HPFDialect>(op->getDialect()))
      values.insert_range(op->getOperands());
  return values;
}

/// Each rank may set an element of its own choice, but the subscripts of the
/// collective statements in `loop` are the same on all.
static bool setsSameElementEverywhere(SetOp set, scf::ForOp loop) {
  SetVector<Value> agreed;
  loop.walk([&](ForallOp statement) {
    agreed.insert_range(statement.getSubscriptOperands());
  });
  agreed = addSources(std::move(agreed));
  return llvm::all_of(
      addSources({llvm::from_range, set.getSubscriptOperands()}),
      [&](Value value) {
        Operation *op = value.getDefiningOp();
        return agreed.contains(value) || isa_and_present<ExtentOp>(op) ||
               (op && isa_and_present<arith::ArithDialect>(op->getDialect()));
      });
}

bool stencils::isRepeatable(ForallOp statement) {
  SetVector<Value> used;
  statement.getBlock().walk(
      [&](Operation *op) { used.insert_range(op->getOperands()); });
  return llvm::none_of(
             addSources(std::move(used)),
             [](Value value) { return value.getDefiningOp<RankOp>(); }) &&
         llvm::all_of(statement.getBlock(),
                      [](Operation &op) { return isMemoryEffectFree(&op); });
}

//===----------------------------------------------------------------------===//
// Collecting a step
//===----------------------------------------------------------------------===//

Attempt::Attempt(Location loc, scf::ForOp loop) : loc(loc), loop(loop) {
  if (loop)
    mapping.map(loop.getInductionVar(),
                body.addArgument(loop.getInductionVar().getType(), loc));
}

bool Attempt::isCarried(Value value) {
  return loop && llvm::is_contained(loop.getRegionIterArgs(), value);
}

bool Attempt::isInvariant(Value value) {
  return !isCarried(value) &&
         mapping.lookupOrDefault(value).getParentBlock() != &body;
}

Operation *Attempt::append(Block &block, Operation *op) {
  Operation *copy = op->clone(mapping);
  block.push_back(copy);
  // A later copy would lose the block arguments that are mapped already, and
  // those may reuse the address of any value inside an `op` that is freed.
  op->walk([&](Block *inner) {
    for (Value argument : inner->getArguments())
      mapping.erase(argument);
    for (Operation &nested : *inner)
      for (Value result : nested.getResults())
        mapping.erase(result);
  });
  return copy;
}

LogicalResult Attempt::add(Operation *op) {
  obstacle = op;
  if (isa<ForallOp, SectionAssignOp, CShiftOp>(op))
    return addStatement(op);
  if (auto set = dyn_cast<SetOp>(op))
    return loop && setsSameElementEverywhere(set, loop) ? addStatement(op)
                                                        : failure();
  if (auto get = dyn_cast<GetOp>(op))
    return success(isOnlyCopied(get));
  if (auto inner = dyn_cast<scf::ForOp>(op))
    return unroll(inner);

  SetVector<Value> used(llvm::from_range, op->getOperands());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  if (llvm::any_of(used, [&](Value value) { return isCarried(value); }))
    return failure();
  bool runsOnce =
      llvm::all_of(used, [&](Value value) { return isInvariant(value); });
  auto cloneInto = [&](Block &block) {
    append(block, op);
    return success();
  };

  // The contents of a new array are undefined, so one serves all steps.
  if (auto create = dyn_cast<CreateOp>(op)) {
    if (isShiftedCopy(create)) {
      dropped.insert(create);
      return success();
    }
    bool isFreed = llvm::any_of(create->getUsers(), llvm::IsaPred<FreeOp>);
    return runsOnce && isFreed ? cloneInto(prologue) : failure();
  }
  if (auto free = dyn_cast<FreeOp>(op)) {
    if (dropped.contains(free.getArray()))
      return success();
    auto create = free.getArray().getDefiningOp<CreateOp>();
    return create && create->getBlock() == op->getBlock() ? cloneInto(epilogue)
                                                          : failure();
  }
  if (runsOnce && isa<CastOp>(op))
    return cloneInto(prologue);
  return isMemoryEffectFree(op) ? cloneInto(runsOnce ? prologue : body)
                                : failure();
}

/// A loop over colours or directions is part of one step.
LogicalResult Attempt::unroll(scf::ForOp inner) {
  constexpr uint64_t kMaxTrips = 8;
  std::optional<APInt> trips = inner.getStaticTripCount();
  std::optional<int64_t> first = getConstantIntValue(inner.getLowerBound());
  std::optional<int64_t> step = getConstantIntValue(inner.getStep());
  if (!trips || trips->ugt(kMaxTrips) || !first || !step ||
      inner.getNumResults() != 0 || ++depth > kMaxDepth)
    return failure();
  OpBuilder builder(inner.getContext());
  Value variable = inner.getInductionVar();
  for (int64_t trip : llvm::seq<int64_t>(trips->getZExtValue())) {
    builder.setInsertionPointToEnd(&prologue);
    mapping.map(variable, arith::ConstantOp::create(
                              builder, loc,
                              builder.getIntegerAttr(variable.getType(),
                                                     *first + trip * *step)));
    for (Operation &op : inner.getBody()->without_terminator())
      if (failed(add(&op)))
        return failure();
  }
  --depth;
  return success();
}

Attempt::Operand Attempt::resolve(Access access) {
  if (auto copy = shiftedCopies.find(access.array); copy != shiftedCopies.end())
    return copy->second;
  access.array = mapping.lookupOrDefault(access.array);
  for (MixedSubscript &subscript : access.subscripts)
    for (OpFoldResult *part :
         {&subscript.lower, &subscript.upper, &subscript.stride})
      if (auto value = dyn_cast<Value>(*part))
        *part = mapping.lookupOrDefault(value);
  OpFoldResult none = Builder(loc.getContext()).getIndexAttr(0);
  return {access, SmallVector<OpFoldResult>(access.subscripts.size(), none)};
}

void Attempt::shift(Operand &operand, CShiftOp op) {
  auto triplets = llvm::make_filter_range(
      llvm::seq(operand.shifts.size()),
      [&](size_t index) { return !operand.access.subscripts[index].isScalar; });
  OpFoldResult &total =
      operand.shifts[*std::next(triplets.begin(), op.getDim())];
  Value more = mapping.lookupOrDefault(op.getShift());
  if (!isZeroInteger(total)) {
    OpBuilder builder(op.getContext());
    builder.setInsertionPointToEnd(&prologue);
    more = arith::AddIOp::create(
        builder, loc, getValueOrCreateConstantIndexOp(builder, loc, total),
        more);
  }
  total = more;
}

LogicalResult Attempt::addStatement(Operation *op) {
  OwningOpRef<ForallOp> forall = copyAsForall(op);
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(op->getRegions(), captured);
  auto isFixed = [&](Value value) { return isInvariant(value); };
  if (!mayBeStencil(*forall) ||
      !llvm::all_of(forall->getSubscriptOperands(), isFixed) ||
      llvm::any_of(captured, [&](Value value) { return isCarried(value); }) ||
      (loop && !isRepeatable(*forall)))
    return failure();

  SmallVector<Operand, 0> operands;
  for (const Access &access : forall->getAccesses()) {
    if (!isCarried(access.array) && !isInvariant(access.array))
      return failure();
    operands.push_back(resolve(access));
  }
  if (auto cshift = dyn_cast<CShiftOp>(op)) {
    if (!isInvariant(cshift.getShift()))
      return failure();
    shift(operands.back(), cshift);
    if (dropped.contains(cshift.getTarget())) {
      shiftedCopies.insert_or_assign(cshift.getTarget(), operands.back());
      return success();
    }
  }
  if (!statements.empty() &&
      statements[0].operands[0].shifts.size() != operands[0].shifts.size())
    return failure();

  sawForall |= isa<ForallOp>(op);
  auto copy = cast<ForallOp>(append(body, *forall));
  // It may name only arrays that exist where the attempt is made.
  copy.setAccesses(llvm::map_to_vector(operands, [&](const Operand &operand) {
    Access access = operand.access;
    if (isCarried(access.array))
      access.array =
          loop.getTiedLoopInit(cast<BlockArgument>(access.array))->get();
    return access;
  }));
  statements.push_back({copy, operands});
  return success();
}

bool Attempt::hasOffsets() const {
  auto isOffset = [&](const Operand &operand, const Access &target) {
    Access input(target.array, operand.access.subscripts);
    // Outside a loop over time, a halo saves nothing on another row or plane.
    for (auto [own, wanted] :
         llvm::zip_equal(input.subscripts, target.subscripts))
      if (!loop && wanted.isScalar)
        own = wanted;
    return !llvm::all_of(operand.shifts, isZeroInteger) || input != target;
  };
  return llvm::any_of(statements, [&](const Statement &statement) {
    return llvm::any_of(statement.operands, [&](const Operand &operand) {
      return isOffset(operand, statement.operands.front().access);
    });
  });
}

bool Attempt::sharesArrays() const {
  DenseMap<Value, const Statement *> users;
  for (const Statement &statement : statements)
    for (const Operand &operand : statement.operands)
      if (users.try_emplace(operand.access.array, &statement).first->second !=
          &statement)
        return true;
  return false;
}

//===----------------------------------------------------------------------===//
// Building the op
//===----------------------------------------------------------------------===//

static void moveOps(Block &block, OpBuilder &builder) {
  builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                             block.getOperations());
}

/// Turns bits for the iterations into bits for the dimensions of the target.
static int64_t colourDimensions(ForallOp forall) {
  unsigned iterations = findColouring(forall);
  int64_t dimensions = 0;
  for (auto [dimension, subscript] :
       llvm::enumerate(forall.getTargetAccess().subscripts))
    if (!subscript.isScalar)
      dimensions |= (std::exchange(iterations, iterations >> 1) & 1)
                    << dimension;
  return dimensions;
}

Value Attempt::describe(OpBuilder &builder, const Operand &operand,
                        Value array) {
  SmallVector<Value> subscriptOperands;
  SubscriptsAttr subscripts = splitSubscripts(
      builder.getContext(), operand.access.subscripts, subscriptOperands);
  auto [staticShifts, shifts] = decomposeMixedValues(operand.shifts);
  return StencilOperandOp::create(builder, loc, builder.getI64Type(), array,
                                  subscripts, subscriptOperands, shifts,
                                  staticShifts);
}

void Attempt::buildRegion(OpBuilder &builder, StencilOp stencil) {
  OpBuilder::InsertionGuard guard(builder);
  Type index = builder.getIndexType();
  Block *block = builder.createBlock(&stencil.getRegion(), {},
                                     {index, index, builder.getI64Type()},
                                     {loc, loc, loc});
  if (loop) {
    Value step = getValueOrCreateCastToIndexLike(
        builder, loc, loop.getInductionVar().getType(), block->getArgument(1));
    Value distance = arith::MulIOp::create(builder, loc, step, loop.getStep());
    body.getArgument(0).replaceAllUsesWith(
        arith::AddIOp::create(builder, loc, loop.getLowerBound(), distance));
  }
  moveOps(body, builder);

  auto cases = llvm::to_vector(llvm::seq<int64_t>(1, std::ssize(statements)));
  auto choice = scf::IndexSwitchOp::create(
      builder, loc, TypeRange(), block->getArgument(0), cases, cases.size());
  EndBoxOp::create(builder, loc);
  for (auto [statement, region] :
       llvm::zip_equal(statements, choice->getRegions())) {
    builder.createBlock(&region);
    statement.forall->moveBefore(scf::YieldOp::create(builder, loc));
  }
}

Value Attempt::build(OpBuilder &builder, Value steps,
                     ArrayRef<SmallVector<Value>> cycle) {
  moveOps(prologue, builder);
  SmallVector<SmallVector<Value>> lists;
  SmallVector<int64_t> colourings;
  for (ArrayRef<Value> arrays : cycle) {
    IRMapping carried;
    if (loop)
      carried.map(loop.getRegionIterArgs(), arrays);
    for (const Statement &statement : statements) {
      colourings.push_back(colourDimensions(statement.forall));
      lists.push_back(
          llvm::map_to_vector(statement.operands, [&](const Operand &operand) {
            return describe(builder, operand,
                            carried.lookupOrDefault(operand.access.array));
          }));
    }
  }

  auto stencil =
      StencilOp::create(builder, loc, builder.getI1Type(),
                        SmallVector<ValueRange>(lists.begin(), lists.end()),
                        steps, statements.size(), colourings);
  buildRegion(builder, stencil);
  moveOps(epilogue, builder);
  return stencil;
}
