//===- HPFDialect.cpp - The hpf dialect -----------------------------------===//

#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFInterfaces.h"
#include "hpf/Dialect/HPF/IR/PartOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Shard/IR/ShardDialect.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace hpf;

#include "hpf/Dialect/HPF/IR/HPFDialect.cpp.inc"
#include "hpf/Dialect/HPF/IR/HPFInterfaces.cpp.inc"

namespace {
struct HPFInlinerInterface : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void HPFDialect::initialize() {
  registerAttributes();
  registerTypes();
  registerStatementOps();
  registerIntrinsicOps();
  registerRankOps();
  registerComputeOps();
  addOperations<
#define GET_OP_LIST
#include "hpf/Dialect/HPF/IR/PartOps.cpp.inc"
      >();
  addInterfaces<HPFInlinerInterface>();
}

Operation *HPFDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                           Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}
