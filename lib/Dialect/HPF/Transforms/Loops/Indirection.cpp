//===- Indirection.cpp - Subscripts that select no section ----------------===//

#include "Converter.h"

#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

/// The operands of an indirect read or write.
struct Converter::Indirection {
  Value array;
  SubscriptsAttr subscripts;
  SmallVector<Value> operands;
  SmallVector<Value> indices;
  SmallVector<Attribute> indexSubscripts;
  SmallVector<Value> indexOperands;
  SmallVector<Value> origins;
};

Converter::Indirection Converter::emitIndirection(const ElementAccess &access) {
  // The inner loops, one by one, may still have regular subscripts.
  Block *block = access.op->getBlock();
  if (getDepth() > 1 || access.op->getParentOfType<scf::ForOp>() != root) {
    fail("its subscripts do not select sections");
    return {};
  }

  Indirection result;
  SmallVector<MixedSubscript> subscripts;
  for (auto [dimension, subscript] : llvm::enumerate(access.subscripts)) {
    std::optional<LinearExpr> local = domain.localize(subscript);
    if (local && domain.getAxesOf(*local).empty()) {
      subscripts.push_back(domain.emitSubscript(*local));
      continue;
    }
    LinearExpr extent = LinearExpr::of(getExtent(access.array, dimension));
    subscripts.push_back(
        {domain.emit(0), domain.emit(extent - 1), domain.emit(1)});

    // An array that holds the indices, but for a constant, serves as it is.
    LinearExpr index = LinearExpr::of(subscript);
    Value atom = index.terms.empty() ? nullptr : index.terms.front().first;
    bool isStored = atom && atom.getDefiningOp<GetOp>() &&
                    index == LinearExpr::atom(atom) + index.constant &&
                    !domain.isConditional(block);
    Expression expression =
        getExpression(isStored ? atom : cast<Value>(subscript), block);
    Inputs inputs = emitInputs(expression);
    isStored = isStored && inputs.sections.front().axes.size() == 1;
    Access indices = isStored ? inputs.sections.front()
                              : emitTemporary(builder.getIndexType(), {0});
    if (!isStored) {
      Expression whole = getExpression(cast<Value>(subscript), block);
      emitForall(indices, whole, inputs, domain.emit(0));
    }
    result.indices.push_back(indices.array);
    result.indexSubscripts.push_back(splitSubscripts(
        builder.getContext(), indices.subscripts, result.indexOperands));
    result.origins.push_back(domain.emit(isStored ? -index.constant : 0));
  }
  result.array = getArray(access.array);
  result.subscripts =
      splitSubscripts(builder.getContext(), subscripts, result.operands);
  return result;
}

Access Converter::emitIndirectRead(const ElementAccess &read) {
  Indirection source = emitIndirection(read);
  Access target = emitTemporary(read.op->getResult(0).getType(), {0});
  if (hasFailed())
    return target;
  SmallVector<Value> operands;
  SubscriptsAttr subscripts =
      splitSubscripts(builder.getContext(), target.subscripts, operands);
  IndirectReadOp::create(builder, loc, target.array, subscripts, operands,
                         source.array, source.subscripts, source.operands,
                         source.indices,
                         builder.getArrayAttr(source.indexSubscripts),
                         source.indexOperands, source.origins);
  return target;
}

void Converter::emitIndirectWrite() {
  const ElementAccess &store = *statement.store;
  if (!accumulation && domain.isConditional(site))
    return fail("it stores through a computed subscript under a mask");
  Indirection target = emitIndirection(store);
  if (hasFailed())
    return;
  Expression expression = getExpression(store.stored, site, accumulation);
  Inputs inputs = emitInputs(expression);
  Access values = emitTemporary(store.stored.getType(), {0});
  emitForall(values, expression, inputs,
             accumulation ? accumulation->emitIdentity(builder, loc) : nullptr);

  Value isInDoubt;
  if (accumulation && accumulation->forgetsNaN()) {
    Access table(target.array,
                 joinSubscripts(target.subscripts, target.operands));
    Value isInTable = emitAnyInDoubt(table);
    isInDoubt =
        arith::OrIOp::create(builder, loc, isInTable, emitAnyInDoubt(values));
  }
  SmallVector<Value> operands;
  SubscriptsAttr subscripts =
      splitSubscripts(builder.getContext(), values.subscripts, operands);
  emitUnless(isInDoubt, /*state=*/nullptr, [&] {
    IndirectWriteOp::create(builder, loc,
                            accumulation ? accumulation->getUpdateKind()
                                         : arith::AtomicRMWKind::assign,
                            target.array, target.subscripts, target.operands,
                            values.array, subscripts, operands, target.indices,
                            builder.getArrayAttr(target.indexSubscripts),
                            target.indexOperands, target.origins,
                            /*ordered=*/!accumulation && hasCompetingStores);
    return Value();
  });
  conversion.opName = IndirectWriteOp::getOperationName();
}
