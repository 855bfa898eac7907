//===- Expression.cpp - The region of an elementwise statement ------------===//

#include "Expression.h"

#include "hpf/Analysis/Speculation.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace hpf;
using arith::FastMathFlags;

//===----------------------------------------------------------------------===//
// Rounding
//===----------------------------------------------------------------------===//

static bool mayContract(Operation *op) {
  return bitEnumContainsAll(
      cast<arith::ArithFastMathInterface>(op).getFastMathFlagsAttr().getValue(),
      FastMathFlags::contract);
}

static void contract(Operation *sum) {
  for (unsigned side : {0, 1}) {
    auto product = sum->getOperand(side).getDefiningOp<arith::MulFOp>();
    if (!product || !mayContract(product) || !product->hasOneUse() ||
        product->getBlock() != sum->getBlock())
      continue;
    ImplicitLocOpBuilder builder(sum->getLoc(), sum);
    Value factor = product.getLhs();
    Value addend = sum->getOperand(1 - side);
    if (isa<arith::SubFOp>(sum)) {
      Value &subtracted = side == 0 ? addend : factor;
      subtracted = arith::NegFOp::create(builder, subtracted);
    }
    sum->replaceAllUsesWith(
        math::FmaOp::create(builder, factor, product.getRhs(), addend));
    sum->erase();
    product.erase();
    return;
  }
}

void blockcyclic::fixRounding(ElementwiseOpInterface op, bool hasFMA) {
  op.getBlock().walk([&](Operation *inner) {
    if (hasFMA && isa<arith::AddFOp, arith::SubFOp>(inner) &&
        isa<Float32Type, Float64Type>(inner->getResultTypes()[0]) &&
        mayContract(inner))
      contract(inner);
  });
  op.getBlock().walk([](arith::ArithFastMathInterface inner) {
    if (arith::FastMathFlagsAttr flags = inner.getFastMathFlagsAttr())
      inner->setAttr(
          inner.getFastMathAttrName(),
          arith::FastMathFlagsAttr::get(
              inner.getContext(),
              flags.getValue() & (FastMathFlags::nnan | FastMathFlags::ninf)));
  });
}

//===----------------------------------------------------------------------===//
// Vectors
//===----------------------------------------------------------------------===//

bool blockcyclic::isLaneType(Type type) {
  if (type.isSignlessInteger())
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                              type.getIntOrFloatBitWidth());
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
      type);
}

static bool worksOnLanes(Operation *op) {
  // These become calls, or loops, for each lane.
  if (isa<math::IPowIOp, math::FPowIOp>(op))
    return false;
  return op->hasTrait<OpTrait::Vectorizable>() && canSpeculate(op) &&
         llvm::all_of(op->getOperandTypes(), blockcyclic::isLaneType) &&
         llvm::all_of(op->getResultTypes(), blockcyclic::isLaneType);
}

void blockcyclic::flattenConditionals(ElementwiseOpInterface op) {
  auto isHarmless = [](Operation &inner) {
    return isa<scf::YieldOp, arith::ConstantOp>(inner) ||
           (isa_and_present<arith::ArithDialect>(inner.getDialect()) &&
            worksOnLanes(&inner));
  };
  op.getBlock().walk([&](scf::IfOp branch) {
    if (branch.getNumResults() == 0 ||
        !llvm::all_of(*branch.thenBlock(), isHarmless) ||
        !llvm::all_of(*branch.elseBlock(), isHarmless))
      return;
    for (Block *arm : {branch.thenBlock(), branch.elseBlock()})
      while (&arm->front() != &arm->back())
        arm->front().moveBefore(branch);
    ImplicitLocOpBuilder builder(branch.getLoc(), branch);
    for (auto [result, first, second] :
         llvm::zip_equal(branch.getResults(), branch.thenYield().getOperands(),
                         branch.elseYield().getOperands()))
      result.replaceAllUsesWith(arith::SelectOp::create(
          builder, branch.getCondition(), first, second));
    branch.erase();
  });
}

bool blockcyclic::canVectorize(ElementwiseOpInterface op,
                               ArrayRef<Value> varying) {
  DenseSet<Value> vectors(varying.begin(), varying.end());
  for (Operation &inner : op.getBlock().without_terminator()) {
    bool varies = false;
    inner.walk([&](Operation *user) {
      varies |= llvm::any_of(user->getOperands(), [&](Value operand) {
        return vectors.contains(operand);
      });
    });
    if (varies ? !worksOnLanes(&inner)
               : !isMemoryEffectFree(&inner) &&
                     !hasSingleEffect<MemoryEffects::Read>(&inner))
      return false;
    if (varies)
      vectors.insert_range(inner.getResults());
  }
  return isLaneType(op.getValue().getType()) &&
         llvm::all_of(ValueRange(varying).getTypes(), isLaneType);
}

Value blockcyclic::toVector(ImplicitLocOpBuilder &builder, Value value,
                            int64_t lanes) {
  if (isa<VectorType>(value.getType()))
    return value;
  return builder.createOrFold<vector::BroadcastOp>(
      VectorType::get(lanes, value.getType()), value);
}

void blockcyclic::emitRegion(ImplicitLocOpBuilder &builder,
                             ElementwiseOpInterface op, IRMapping &mapping) {
  for (Operation &inner : op.getBlock().without_terminator()) {
    SmallVector<Value> operands;
    VectorType widened;
    for (Value operand : inner.getOperands()) {
      operands.push_back(mapping.lookup(operand));
      if (operands.back().getType() != operand.getType())
        widened = cast<VectorType>(operands.back().getType());
    }
    if (!widened) {
      builder.clone(inner, mapping);
      continue;
    }
    for (Value &operand : operands)
      operand = toVector(builder, operand, widened.getNumElements());
    Operation *copy = builder.clone(inner, mapping);
    copy->setOperands(operands);
    for (Value result : copy->getResults())
      result.setType(widened.clone(result.getType()));
  }
}

//===----------------------------------------------------------------------===//
// Bounds
//===----------------------------------------------------------------------===//

static bool isInvariant(ElementwiseOpInterface op, Value value) {
  if (value.getParentBlock() != &op.getBlock())
    return true;
  // Only so deep, as a long chain of shared operands has many paths.
  Operation *source = value.getDefiningOp();
  return source && source->getNumRegions() == 0 && isPure(source) &&
         llvm::all_of(source->getOperands(), [&](Value operand) {
           return operand.getParentBlock() != &op.getBlock();
         });
}

/// Whether `value` is affine in the iterations and cannot wrap around.
static bool isAffine(ElementwiseOpInterface op, Value value, int depth = 0) {
  constexpr int kMaxDepth = 8;
  auto isIteration = [&](Value operand) {
    return llvm::is_contained(op.getIterations(), operand);
  };
  if (isIteration(value) || isInvariant(op, value))
    return true;
  Operation *source = value.getDefiningOp();
  if (!source || depth == kMaxDepth ||
      !llvm::all_of(source->getOperands(), [&](Value operand) {
        return isAffine(op, operand, depth + 1);
      }))
    return false;
  if (isa<arith::IndexCastOp>(source))
    return value.getType().isIndex() || value.getType().isInteger(64);
  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(source))
    return false;

  Value left = source->getOperand(0);
  Value right = source->getOperand(1);
  bool cannotWrap =
      cast<arith::ArithIntegerOverflowFlagsInterface>(source).hasNoSignedWrap();
  if (isa<arith::MulIOp>(source))
    return cannotWrap && (isInvariant(op, left) || isInvariant(op, right));
  std::optional<int64_t> offset = getConstantIntValue(right);
  bool isSmall =
      offset ? -layout::kMaxExtent <= *offset && *offset <= layout::kMaxExtent
             : isIteration(right);
  return cannotWrap || (isIteration(left) && isSmall);
}

SmallVector<Value> blockcyclic::findBounds(ElementwiseOpInterface op) {
  using enum arith::CmpIPredicate;
  SmallVector<Value> bounds;
  SetVector<Value> conjuncts;
  if (op.getMask())
    conjuncts.insert(op.getMask());
  for (size_t next = 0; next < conjuncts.size(); ++next) {
    Value conjunct = conjuncts[next];
    if (conjunct.getParentBlock() != &op.getBlock())
      continue;
    if (auto both = conjunct.getDefiningOp<arith::AndIOp>())
      conjuncts.insert_range(both.getOperands());
    auto comparison = conjunct.getDefiningOp<arith::CmpIOp>();
    if (comparison &&
        llvm::is_contained({slt, sle, sgt, sge}, comparison.getPredicate()) &&
        isAffine(op, comparison.getLhs()) && isAffine(op, comparison.getRhs()))
      bounds.push_back(conjunct);
  }
  return bounds;
}

Value blockcyclic::emitBound(OpBuilder &builder, Value bound,
                             IRMapping &mapping) {
  if (!mapping.contains(bound)) {
    for (Value operand : bound.getDefiningOp()->getOperands())
      emitBound(builder, operand, mapping);
    builder.clone(*bound.getDefiningOp(), mapping);
  }
  return mapping.lookup(bound);
}
