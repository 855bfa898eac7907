//===- ExternalModels.cpp - Shard ops in upstream's passes ----------------===//

#include "hpf/Conversion/Shard/Passes.h"
#include "hpf/Dialect/HPF/IR/PartOps.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Shard/Interfaces/ShardingInterface.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace hpf;
using shard::Sharding;

/// Gives `op` the clauses of `sharding`, with the values that replace its own.
template <typename Op>
static void setSharding(Op op, const Sharding &sharding, const IRMapping &map) {
  auto lookUp = [&](ArrayRef<Value> values) {
    return llvm::map_to_vector(
        values, [&](Value value) { return map.lookupOrDefault(value); });
  };
  op.setGridAttr(sharding.getGridAttr());
  op.setSplitAxesAttr(
      shard::GridAxesArrayAttr::get(op.getContext(), sharding.getSplitAxes()));
  op.setStaticHaloSizes(sharding.getStaticHaloSizes());
  op.getHaloSizesMutable().assign(lookUp(sharding.getDynamicHaloSizes()));
  op.setStaticOffsets(sharding.getStaticShardedDimsOffsets());
  op.getOffsetsMutable().assign(
      lookUp(sharding.getDynamicShardedDimsOffsets()));
}

namespace {

template <typename Op>
struct ShardingModel
    : shard::ShardingInterface::ExternalModel<ShardingModel<Op>, Op> {
  /// Any sharding suits an array, so none propagates from the op.
  FailureOr<shard::ShardingOption>
  getShardingOption(Operation *, ArrayRef<Sharding>, ArrayRef<Sharding>) const {
    return shard::ShardingOption::makeEmpty();
  }

  LogicalResult partition(Operation *op, ArrayRef<Value>,
                          ArrayRef<Sharding> operandShardings,
                          ArrayRef<Sharding> resultShardings, IRMapping &map,
                          SymbolTableCollection &, OpBuilder &builder) const {
    auto whole = cast<Op>(op);
    const Sharding &sharding =
        operandShardings[whole.getShardMutable().getOperandNumber()];
    if (sharding && whole.getGrid())
      return op->emitOpError("has a grid, so it is partitioned already");
    for (const Sharding &result : resultShardings)
      if (result && result != sharding)
        return op->emitOpError(
            "needs the same sharding on its destination and its result");

    auto local = cast<Op>(builder.clone(*op, map));
    if (sharding && !shard::isFullReplication(sharding))
      setSharding(local, sharding, map);
    for (OpResult result : local->getResults())
      result.setType(local.getShard().getType());
    return success();
  }
};

template <typename Op>
struct BufferizationModel
    : BufferizableOpInterface::ExternalModel<BufferizationModel<Op>, Op> {
  /// Also for a destination, whose halos are kept.
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }

  bool bufferizesToMemoryWrite(Operation *op, OpOperand &,
                               const AnalysisState &) const {
    return isa<ToShardOp>(op);
  }

  AliasingValueList getAliasingValues(Operation *op, OpOperand &,
                                      const AnalysisState &) const {
    if (op->getNumResults() == 0)
      return {};
    return {{op->getResult(0), BufferRelation::Equivalent}};
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    OpOperand &shard = cast<Op>(op).getShardMutable();
    FailureOr<Value> buffer = getBuffer(rewriter, shard.get(), options, state);
    if (failed(buffer))
      return failure();
    SmallVector<Value> operands = op->getOperands();
    operands[shard.getOperandNumber()] = *buffer;
    Op::create(rewriter, op->getLoc(), TypeRange(), operands, op->getAttrs());
    replaceOpWithBufferizedValues(
        rewriter, op, SmallVector<Value>(op->getNumResults(), *buffer));
    return success();
  }
};

} // namespace

void hpf::registerShardExternalModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, HPFDialect *) {
    FromShardOp::attachInterface<ShardingModel<FromShardOp>,
                                 BufferizationModel<FromShardOp>>(*context);
    ToShardOp::attachInterface<ShardingModel<ToShardOp>,
                               BufferizationModel<ToShardOp>>(*context);
  });
}
