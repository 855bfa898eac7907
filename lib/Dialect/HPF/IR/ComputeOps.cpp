//===- ComputeOps.cpp - Elementwise statements ----------------------------===//

#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "Verification.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/IR/StencilOps.h"
#include "hpf/Layout/Operands.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hpf;
using layout::Problem;

#include "hpf/Dialect/HPF/IR/ComputeEnums.cpp.inc"
#include "hpf/Dialect/HPF/IR/ComputeInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/ComputeOps.cpp.inc"

void HPFDialect::registerComputeOps() {
  addOperations<
#define GET_OP_LIST
#include "hpf/Dialect/HPF/IR/ComputeOps.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "hpf/Dialect/HPF/IR/StencilOps.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

Access::Access(Value array, ArrayRef<MixedSubscript> subscripts)
    : array(array), subscripts(subscripts) {
  for (const MixedSubscript &subscript : subscripts)
    if (!subscript.isScalar)
      axes.push_back(std::ssize(axes));
}

bool Access::operator==(const Access &other) const {
  auto isSame = [](const MixedSubscript &left, const MixedSubscript &right) {
    return left.isScalar == right.isScalar &&
           isEqualConstantIntOrValue(left.lower, right.lower) &&
           (left.isScalar ||
            (isEqualConstantIntOrValue(left.upper, right.upper) &&
             isEqualConstantIntOrValue(left.stride, right.stride)));
  };
  return array == other.array && axes == other.axes &&
         std::ranges::equal(subscripts, other.subscripts, isSame);
}

namespace {
/// The attributes and operands that hold a list of accesses.
struct Sections {
  Sections(MLIRContext *context, ArrayRef<Access> accesses) {
    SmallVector<Attribute> allSubscripts;
    SmallVector<Attribute> allAxes;
    for (const Access &access : accesses) {
      arrays.push_back(access.array);
      allSubscripts.push_back(
          splitSubscripts(context, access.subscripts, operands));
      allAxes.push_back(DenseI64ArrayAttr::get(context, access.axes));
    }
    subscripts = ArrayAttr::get(context, allSubscripts);
    axes = ArrayAttr::get(context, allAxes);
  }

  explicit Sections(Operation *op) {
    TypeSwitch<Operation *>(op).Case<ForallOp, ReduceOp>([&](auto statement) {
      operands = statement.getSubscriptOperands();
      arrays = op->getOperands().drop_back(operands.size());
      subscripts = statement.getSubscripts();
      axes = statement.getAxes();
    });
  }

  /// Calls `visit` with the array, subscripts, their operands and axes of each.
  template <typename Visit>
  void forEach(Visit visit) const {
    ValueRange rest = operands;
    for (auto [array, each, eachAxes] :
         llvm::zip_equal(arrays, subscripts.getAsRange<SubscriptsAttr>(),
                         axes.getAsRange<DenseI64ArrayAttr>())) {
      size_t count = std::min(each.getNumDynamic(), rest.size());
      visit(cast<TypedValue<ArrayType>>(array), each, rest.take_front(count),
            eachAxes.asArrayRef());
      rest = rest.drop_front(count);
    }
  }

  /// The arrays of `Op` are two groups of operands, the first of `leading`.
  template <typename Op>
  void describe(Op::Properties &properties, size_t leading) const {
    properties.subscripts = subscripts;
    properties.axes = axes;
    properties.operandSegmentSizes = {
        static_cast<int32_t>(leading),
        static_cast<int32_t>(arrays.size() - leading),
        static_cast<int32_t>(operands.size())};
  }

  SmallVector<Value> getAllOperands() const {
    return llvm::to_vector(llvm::concat<const Value>(arrays, operands));
  }

  SmallVector<Value> arrays;
  SmallVector<Value> operands;
  ArrayAttr subscripts;
  ArrayAttr axes;
};
} // namespace

SmallVector<Access> hpf::detail::getAccesses(Operation *op) {
  SmallVector<Access> accesses;
  Sections(op).forEach([&](Value array, SubscriptsAttr subscripts,
                           ValueRange operands, ArrayRef<int64_t> axes) {
    accesses.emplace_back(array, joinSubscripts(subscripts, operands), axes);
  });
  return accesses;
}

void ForallOp::setAccesses(ArrayRef<Access> accesses) {
  Sections sections(getContext(), accesses);
  sections.describe<ForallOp>(getProperties(), 1);
  getOperation()->setOperands(sections.getAllOperands());
}

void ReduceOp::setAccesses(ArrayRef<Access> accesses) {
  Sections sections(getContext(), accesses);
  sections.describe<ReduceOp>(getProperties(),
                              accesses.size() - (getTarget() ? 1 : 0));
  getOperation()->setOperands(sections.getAllOperands());
}

//===----------------------------------------------------------------------===//
// Builders
//===----------------------------------------------------------------------===//

template <typename Op>
static void buildElementwise(OpBuilder &builder, OperationState &state,
                             ArrayRef<Access> leading,
                             ArrayRef<Access> trailing, ArrayRef<Access> inputs,
                             ElementwiseBodyBuilder buildBody) {
  Sections sections(
      builder.getContext(),
      llvm::to_vector(llvm::concat<const Access>(leading, trailing)));
  sections.describe<Op>(state.getOrAddProperties<typename Op::Properties>(),
                        leading.size());
  state.addOperands(sections.getAllOperands());

  size_t rank = leading.front().axes.size();
  SmallVector<Type> types(rank, builder.getIndexType());
  for (const Access &input : inputs)
    types.push_back(input.getType().getElementType());
  OpBuilder::InsertionGuard guard(builder);
  Block *block =
      builder.createBlock(state.addRegion(), {}, types,
                          SmallVector<Location>(types.size(), state.location));
  if (buildBody)
    buildBody(builder, state.location, block->getArguments().take_front(rank),
              block->getArguments().drop_front(rank));
}

void ForallOp::build(OpBuilder &builder, OperationState &state,
                     const Access &target, ArrayRef<Access> inputs,
                     ElementwiseBodyBuilder buildBody) {
  buildElementwise<ForallOp>(builder, state, target, inputs, inputs, buildBody);
}

static void addReduction(OpBuilder &builder, OperationState &state,
                         Reduction reduction) {
  auto &properties = state.getOrAddProperties<ReduceOp::Properties>();
  properties.kind =
      ReductionKindAttr::get(builder.getContext(), reduction.kind);
  if (reduction.hasLocation)
    properties.location = builder.getUnitAttr();
}

void ReduceOp::build(OpBuilder &builder, OperationState &state,
                     Reduction reduction, Type valueType,
                     ArrayRef<Access> inputs,
                     ElementwiseBodyBuilder buildBody) {
  addReduction(builder, state, reduction);
  state.addTypes(valueType);
  if (reduction.hasLocation)
    state.types.append(inputs.front().axes.size(), builder.getIndexType());
  buildElementwise<ReduceOp>(builder, state, inputs, {}, inputs, buildBody);
}

void ReduceOp::build(OpBuilder &builder, OperationState &state,
                     Reduction reduction, const Access &target,
                     ArrayRef<Access> inputs,
                     ElementwiseBodyBuilder buildBody) {
  addReduction(builder, state, reduction);
  buildElementwise<ReduceOp>(builder, state, inputs, target, inputs, buildBody);
}

//===----------------------------------------------------------------------===//
// Verification
//===----------------------------------------------------------------------===//

static Problem checkSections(ElementwiseOpInterface op, Evidence evidence) {
  SmallVector<layout::Operand> checked;
  Sections(op).forEach([&](TypedValue<ArrayType> array,
                           SubscriptsAttr subscripts, ValueRange operands,
                           ArrayRef<int64_t> axes) {
    SmallVector<Value> unknown;
    if (evidence == Evidence::ConstantOperands)
      subscripts = foldSubscripts(subscripts, operands, unknown);
    checked.push_back({array.getType().getShape(), subscripts.getList(), axes});
  });
  if (op.getTarget())
    (isa<ForallOp>(op) ? checked.front() : checked.back()).isTarget = true;
  return layout::checkOperands(checked, layout::Stage::CompileTime);
}

Problem ForallOp::findProblem(Evidence evidence) {
  return checkSections(*this, evidence);
}

Problem ReduceOp::findProblem(Evidence evidence) {
  return checkSections(*this, evidence);
}

static LogicalResult verifyAxes(Operation *op, size_t position, size_t triplets,
                                ArrayRef<int64_t> axes, size_t rank) {
  auto emitError = [&] {
    return op->emitOpError() << "operand #" << position << " ";
  };
  if (axes.size() != triplets)
    return emitError() << "has " << triplets << " triplets, but follows "
                       << axes.size() << " dimensions";
  for (auto [index, axis] : llvm::enumerate(axes)) {
    if (axis < 0 || std::cmp_greater_equal(axis, rank))
      return emitError() << "follows dimension " << axis
                         << ", but the iterations have rank " << rank;
    if (llvm::count(axes, axis) > 1)
      return emitError() << "follows dimension " << axis << " twice";
    if (position == 0 && std::cmp_not_equal(axis, index))
      return emitError() << "defines the iterations, so it takes no 'along'";
  }
  return success();
}

static LogicalResult verifySections(ElementwiseOpInterface op) {
  Sections sections(op);
  size_t count = sections.arrays.size();
  if (sections.subscripts.size() != count || sections.axes.size() != count)
    return op->emitOpError()
           << "expected subscripts and axes for " << count << " arrays";

  size_t rank = cast<SubscriptsAttr>(sections.subscripts[0]).getSectionRank();
  size_t position = 0;
  size_t used = 0;
  bool isValid = true;
  sections.forEach([&](TypedValue<ArrayType> array, SubscriptsAttr subscripts,
                       ValueRange operands, ArrayRef<int64_t> axes) {
    isValid =
        isValid &&
        succeeded(verifySubscripts(op, "operand #" + std::to_string(position),
                                   array.getType(), subscripts, operands)) &&
        succeeded(
            verifyAxes(op, position, subscripts.getSectionRank(), axes, rank));
    ++position;
    used += operands.size();
  });
  if (!isValid)
    return failure();
  if (used != sections.operands.size())
    return op->emitOpError()
           << "expected " << used << " subscript operands, but got "
           << sections.operands.size();
  if (Problem problem = checkSections(op, Evidence::TypesAndAttributes))
    return op->emitOpError(*problem);
  return success();
}

LogicalResult ForallOp::verify() { return verifySections(*this); }

LogicalResult ReduceOp::verify() {
  if (getInputs().empty())
    return emitOpError("needs an input, which defines the iterations");
  return verifySections(*this);
}

/// A callee that is handed an array has little else to do with it.
static bool mayRunStatement(Operation *op) {
  if (isa<CallOpInterface>(op))
    return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<ArrayType>);
  return isa_and_present<HPFDialect>(op->getDialect()) &&
         !isMemoryEffectFree(op);
}

static LogicalResult verifyBody(ElementwiseOpInterface op) {
  SmallVector<Type> types(op.getAccesses().front().axes.size(),
                          IndexType::get(op.getContext()));
  for (const Access &input : op.getInputAccesses())
    types.push_back(input.getType().getElementType());
  Block &block = op.getBlock();
  if (block.getArgumentTypes() != types)
    return op->emitOpError()
           << "expected the region to take " << types << ", but it takes "
           << SmallVector<Type>(block.getArgumentTypes());
  if (!isa<ResultOp>(block.back()))
    return op->emitOpError("expected the region to end with 'hpf.result'");

  return failure(block
                     .walk([&](Operation *inner) -> WalkResult {
                       if (!mayRunStatement(inner))
                         return WalkResult::advance();
                       return inner->emitOpError()
                              << "cannot stand in the region of '"
                              << op->getName() << "', which only owners run";
                     })
                     .wasInterrupted());
}

static LogicalResult verifyStoredType(ElementwiseOpInterface op) {
  Type element = op.getTarget().getType().getElementType();
  if (op.getValue().getType() != element)
    return op->emitOpError() << "yields " << op.getValue().getType()
                             << ", but the target's elements are " << element;
  return success();
}

LogicalResult ForallOp::verifyRegions() {
  return failure(failed(verifyBody(*this)) || failed(verifyStoredType(*this)));
}

static bool canCombine(ReductionKind kind, Type type) {
  using enum ReductionKind;
  if (!ArrayType::isValidElementType(type))
    return false;
  if (auto complex = dyn_cast<ComplexType>(type))
    return (kind == Sum || kind == Product) &&
           isa<FloatType>(complex.getElementType());
  if (isa<FloatType>(type))
    return llvm::is_contained({Sum, Product, Min, Max, MinNum, MaxNum}, kind);
  return type.isSignlessIntOrIndex() && kind != MinNum && kind != MaxNum;
}

LogicalResult ReduceOp::verifyRegions() {
  using enum ReductionKind;
  if (failed(verifyBody(*this)))
    return failure();
  Type type = getValue().getType();
  StringRef name = stringifyReductionKind(getKind());
  if (!canCombine(getKind(), type))
    return emitOpError() << "cannot combine values of type " << type << " by '"
                         << name << "'";
  if (getLocation() &&
      llvm::is_contained({Sum, Product, And, Or, Xor}, getKind()))
    return emitOpError() << "cannot locate the result of '" << name << "'";

  size_t rank = getIterations().size();
  SmallVector<Type> expected;
  if (!getTarget()) {
    expected.push_back(type);
    expected.append(getLocation() ? rank : 0, IndexType::get(getContext()));
  }
  if (getResultTypes() != expected)
    return emitOpError() << "expected the results (" << expected
                         << "), but got ("
                         << SmallVector<Type>(getResultTypes()) << ")";
  if (!getTarget())
    return success();
  if (!getLocation())
    return verifyStoredType(*this);

  if (size_t reduced = rank - getTargetAccess().axes.size(); reduced != 1)
    return emitOpError() << "stores locations along one dimension, but reduces "
                         << reduced;
  Type element = getTarget().getType().getElementType();
  if (!element.isSignlessIntOrIndex())
    return emitOpError() << "cannot store locations in elements of type "
                         << element;
  return success();
}

//===----------------------------------------------------------------------===//
// Canonicalization
//===----------------------------------------------------------------------===//

/// Moves constants into the subscripts, and sees through casts that only
/// forget.
template <typename Op>
static LogicalResult sharpenAccesses(Op op, PatternRewriter &rewriter) {
  SmallVector<Access> original = op.getAccesses();
  SmallVector<Access> sharpened = original;
  bool hasChanged = false;
  for (Access &access : sharpened) {
    auto cast = access.array.getDefiningOp<CastOp>();
    if (cast && cast.onlyForgets()) {
      access.array = cast.getSource();
      hasChanged = true;
    }
    for (MixedSubscript &subscript : access.subscripts)
      for (OpFoldResult *part :
           {&subscript.lower, &subscript.upper, &subscript.stride}) {
        int64_t number = getConstantOrUnknown(*part);
        if (isa<Value>(*part) && number != layout::kUnknown) {
          *part = rewriter.getIndexAttr(number);
          hasChanged = true;
        }
      }
  }
  if (!hasChanged)
    return failure();

  // A statement that is certain to fail may lie in code that never runs.
  rewriter.startOpModification(op);
  op.setAccesses(sharpened);
  if (op.findProblem(Evidence::TypesAndAttributes)) {
    op.setAccesses(original);
    rewriter.cancelOpModification(op);
    return failure();
  }
  rewriter.finalizeOpModification(op);
  return success();
}

template <typename Op>
static LogicalResult mergeEqualInputs(Op op, PatternRewriter &rewriter) {
  // There the box decides what each input is.
  if (op->template getParentOfType<StencilOp>())
    return failure();
  SmallVector<Access> inputs = op.getInputAccesses();
  for (auto [position, input] : llvm::enumerate(inputs)) {
    size_t first = llvm::find(inputs, input) - inputs.begin();
    if (first == position)
      continue;
    BlockArgument repeated = op.getElements()[position];
    rewriter.replaceAllUsesWith(repeated, op.getElements()[first]);
    SmallVector<Access> accesses = op.getAccesses();
    accesses.erase(accesses.begin() + op.getInputs().getBeginOperandIndex() +
                   position);
    rewriter.modifyOpInPlace(op, [&] {
      op.getBlock().eraseArgument(repeated.getArgNumber());
      op.setAccesses(accesses);
    });
    return success();
  }
  return failure();
}

void ForallOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                           MLIRContext *) {
  results.add(sharpenAccesses<ForallOp>).add(mergeEqualInputs<ForallOp>);
}

void ReduceOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                           MLIRContext *) {
  results.add(sharpenAccesses<ReduceOp>).add(mergeEqualInputs<ReduceOp>);
}
