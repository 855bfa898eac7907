//===- Canonicalization.cpp - Folding of statements -----------------------===//
//
// A statement that is certain to fail may lie in code that never runs. So no
// pattern makes a fault visible to the verifier, and none removes a check.
//
//===----------------------------------------------------------------------===//

#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace hpf;
using layout::kUnknown;
using layout::Subscript;

/// The source of `array` if that has a more telling type, or else `array`.
static Value skipForgetfulCast(Value array) {
  auto cast = array.getDefiningOp<CastOp>();
  return cast && cast.onlyForgets() ? cast.getSource() : array;
}

/// Lets `op` see the types that casts hide from it.
template <typename Op>
static LogicalResult absorbCasts(Op op, PatternRewriter &rewriter) {
  SmallVector<Value> original = op->getOperands();
  SmallVector<Value> absorbed =
      llvm::map_to_vector(original, skipForgetfulCast);
  if (absorbed == original)
    return failure();

  rewriter.startOpModification(op);
  op->setOperands(absorbed);
  auto checked = dyn_cast<CheckedOpInterface>(op.getOperation());
  if (checked && checked.findProblem(Evidence::TypesAndAttributes)) {
    op->setOperands(original);
    rewriter.cancelOpModification(op);
    return failure();
  }
  rewriter.finalizeOpModification(op);
  return success();
}

/// Moves constant operands into the type, and casts back to the old one.
static LogicalResult foldParameters(CreateOp op, PatternRewriter &rewriter) {
  SmallVector<Value> remaining =
      llvm::filter_to_vector(op.getParameters(), [](Value parameter) {
        return getConstantOrUnknown(parameter) == kUnknown;
      });
  if (remaining.size() == op.getParameters().size() ||
      op.findProblem(Evidence::ConstantOperands))
    return failure();

  ArrayParameters parameters = op.getMixedParameters();
  ArrayType type = op.getType().withNumbers(parameters.getConstantExtents(),
                                            parameters.getConstantAxes());
  Value array = CreateOp::create(rewriter, op.getLoc(), type, remaining);
  rewriter.replaceOpWithNewOp<CastOp>(op, op.getType(), array);
  return success();
}

/// Returns the new attribute, and leaves in `operands` what it does not hold.
static SubscriptsAttr foldInPlace(SubscriptsAttr subscripts,
                                  MutableOperandRange operands) {
  SmallVector<Value> remaining;
  subscripts = foldSubscripts(subscripts, OperandRange(operands), remaining);
  operands.assign(remaining);
  return subscripts;
}

static bool hasConstant(ValueRange operands) {
  return llvm::any_of(operands, [](Value operand) {
    return getConstantOrUnknown(operand) != kUnknown;
  });
}

template <typename ElementOp>
static LogicalResult foldIndices(ElementOp op, PatternRewriter &rewriter) {
  if (!hasConstant(op.getSubscriptOperands()) ||
      op.findProblem(Evidence::ConstantOperands))
    return failure();
  rewriter.modifyOpInPlace(op, [&] {
    op.setSubscriptsAttr(
        foldInPlace(op.getSubscripts(), op.getSubscriptOperandsMutable()));
  });
  return success();
}

template <typename AssignOp>
static LogicalResult foldSections(AssignOp op, PatternRewriter &rewriter) {
  if (!(hasConstant(op.getTargetOperands()) ||
        hasConstant(op.getSourceOperands())) ||
      op.findProblem(Evidence::ConstantOperands))
    return failure();
  rewriter.modifyOpInPlace(op, [&] {
    op.setTargetSubscriptsAttr(
        foldInPlace(op.getTargetSubscripts(), op.getTargetOperandsMutable()));
    if (op.getSourceSubscriptsAttr())
      op.setSourceSubscriptsAttr(foldInPlace(op.getSourceSubscriptsAttr(),
                                             op.getSourceOperandsMutable()));
  });
  return success();
}

/// Erases an assignment that changes nothing and that the verifier has checked
/// in full.
static LogicalResult eraseNoOp(SectionAssignOp op, PatternRewriter &rewriter) {
  if (!op.getTargetOperands().empty() || !op.getSourceOperands().empty())
    return failure();
  bool isEmpty = llvm::any_of(
      op.getTargetSubscripts().getList(),
      [](const Subscript &subscript) { return subscript.count() == 0; });
  bool isIdentity =
      op.getTarget() == op.getSource() &&
      op.getTargetSubscripts() == op.getSourceSubscriptsAttr() &&
      ShapedType::isStaticShape(op.getTarget().getType().getShape());
  if (!isEmpty && !isIdentity)
    return failure();
  rewriter.eraseOp(op);
  return success();
}

/// Shortens a chain of casts whose first link checks nothing.
static LogicalResult skipInnerCast(CastOp op, PatternRewriter &rewriter) {
  auto source = cast<TypedValue<ArrayType>>(skipForgetfulCast(op.getSource()));
  if (source == op.getSource() || !source.getType().implies(op.getType()))
    return failure();
  rewriter.modifyOpInPlace(op, [&] { op.getSourceMutable().assign(source); });
  return success();
}

OpFoldResult CastOp::fold(FoldAdaptor) {
  return getSource().getType() == getType() ? getSource() : OpFoldResult();
}

OpFoldResult ExtentOp::fold(FoldAdaptor) {
  auto type = cast<ArrayType>(skipForgetfulCast(getArray()).getType());
  int64_t extent = type.getShape()[getDimension()];
  if (extent == kUnknown)
    return {};
  return IntegerAttr::get(getType(), extent);
}

void CreateOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                           MLIRContext *) {
  results.add(foldParameters);
}

void FreeOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                         MLIRContext *) {
  results.add(absorbCasts<FreeOp>);
}

void CastOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                         MLIRContext *) {
  results.add(skipInnerCast);
}

void GetOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                        MLIRContext *) {
  results.add(absorbCasts<GetOp>).add(foldIndices<GetOp>);
}

void SetOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                        MLIRContext *) {
  results.add(absorbCasts<SetOp>).add(foldIndices<SetOp>);
}

void LocalViewOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                              MLIRContext *) {
  results.add(absorbCasts<LocalViewOp>);
}

void SectionAssignOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                                  MLIRContext *) {
  results.add(absorbCasts<SectionAssignOp>)
      .add(foldSections<SectionAssignOp>)
      .add(eraseNoOp);
}

void TransposeOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                              MLIRContext *) {
  results.add(absorbCasts<TransposeOp>).add(foldSections<TransposeOp>);
}

void GatherOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                           MLIRContext *) {
  results.add(absorbCasts<GatherOp>);
}

void ScatterOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                            MLIRContext *) {
  results.add(absorbCasts<ScatterOp>);
}

void RedistributeOp::getCanonicalizationPatterns(RewritePatternSet &results,
                                                 MLIRContext *) {
  results.add(absorbCasts<RedistributeOp>);
}
