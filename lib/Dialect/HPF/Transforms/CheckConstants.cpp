//===- CheckConstants.cpp - Report statements that must fail --------------===//

#include "hpf/Dialect/HPF/IR/HPFInterfaces.h"
#include "hpf/Dialect/HPF/Transforms/Passes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace hpf {
#define GEN_PASS_DEF_CHECKCONSTANTSPASS
#include "hpf/Dialect/HPF/Transforms/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;

namespace {
struct CheckConstantsPass
    : hpf::impl::CheckConstantsPassBase<CheckConstantsPass> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    getOperation()->walk([&](CheckedOpInterface op) {
      layout::Problem problem = op.findProblem(Evidence::ConstantOperands);
      if (!problem)
        return;
      if (isa<FunctionOpInterface>(op->getParentOp()) &&
          op->getBlock()->isEntryBlock()) {
        op->emitOpError(*problem);
        signalPassFailure();
      } else {
        op->emitWarning("this statement fails if it runs: ") << *problem;
      }
    });
  }
};
} // namespace
