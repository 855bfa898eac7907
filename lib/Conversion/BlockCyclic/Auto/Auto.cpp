//===- Auto.cpp - Handing tiles to the vector kernels ---------------------===//
//
// The runtime plans each tile as batches of lines, and a kernel that the module
// shares executes them.
//
//===----------------------------------------------------------------------===//

#include "../Strategy.h"
#include "Kernels.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

static void runKernel(Emitter &emitter, Operation *bulkOp,
                      int64_t vectorBytes) {
  func::FuncOp kernel;
  if (auto sweep = dyn_cast<SweepOp>(bulkOp->getParentOp())) {
    sweep.setVectorBytes(vectorBytes);
    kernel = getFillKernel(emitter, sweep.getTarget().getType(), vectorBytes);
  } else {
    auto exchange = cast<ExchangeOp>(bulkOp->getParentOp());
    exchange.setVectorBytes(vectorBytes);
    kernel = getMoveKernel(
        emitter, exchange.getTarget().getType().getElementBytes(), vectorBytes);
  }

  Index statement =
      emitter.index(getStatementAddress(*bulkOp->getParentRegion()));
  emitter.whileNonZero(
      [&] { return emitter.call("hpfNextLines", {statement}); },
      [&](Index lines) {
        SmallVector<Value> arguments{emitter.toWord(lines)};
        llvm::append_range(arguments, bulkOp->getOperands());
        func::CallOp::create(emitter, kernel, arguments);
      });
}

/// The kernels only fill and copy, so a loop with a body of its own walks a
/// delta table.
static std::unique_ptr<Enumerator> prepareLoop(const Ownership &ownership) {
  return lsuStrategy.prepare(ownership);
}

const Strategy blockcyclic::autoStrategy{"auto", runtime::Order::Ascending,
                                         prepareLoop, runKernel};
