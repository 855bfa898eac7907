//===- LowerBlockCyclic.cpp - Lowering statements by a strategy -----------===//

#include "Compute/LowerCompute.h"
#include "Strategy.h"

#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "hpf/Dialect/HPF/Transforms/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/ADT/StringExtras.h"

namespace hpf {
#define GEN_PASS_DEF_LOWERBLOCKCYCLICPASS
#include "hpf/Conversion/BlockCyclic/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

static constexpr std::array kStrategies{
#define HPF_STRATEGY(NAME) &NAME##Strategy,
#include "Strategies.def"
};

static const Strategy *findStrategy(StringRef name) {
  const auto *found = llvm::find_if(
      kStrategies, [&](const Strategy *known) { return known->name == name; });
  return found == kStrategies.end() ? nullptr : *found;
}

layout::Problem hpf::checkStrategy(StringRef name) {
  if (findStrategy(name))
    return std::nullopt;
  auto names = llvm::map_range(
      kStrategies, [](const Strategy *known) { return known->name; });
  return "unknown strategy '" + name.str() + "'; the strategies are " +
         llvm::join(names, ", ");
}

std::string hpf::expandBareStrategy(StringRef options) {
  options = options.trim();
  StringRef first = options.split(' ').first;
  return (first.empty() || first.contains('=') ? "" : "strategy=") +
         options.str();
}

/// The `hpf.for_owned` ops in `statement` that no other encloses.
static SmallVector<ForOwnedOp> findOutermostLoops(Operation *statement) {
  SmallVector<ForOwnedOp> loops;
  statement->walk<WalkOrder::PreOrder>([&](ForOwnedOp loop) {
    loops.push_back(loop);
    return WalkResult::skip();
  });
  return loops;
}

static void lowerStatement(Operation *statement, const Strategy &strategy,
                           int64_t vectorBytes, SymbolTable &symbols) {
  Emitter emitter(statement, symbols);
  statement->walk([&](Operation *op) {
    if (!isa<FillOp, PackOp, UnpackOp>(op))
      return;
    emitter.setInsertionPoint(op);
    strategy.emitBulkOp(emitter, op, vectorBytes);
    op->erase();
  });

  SmallVector<ForOwnedOp> loops = findOutermostLoops(statement);
  if (auto exchange = dyn_cast<ExchangeOp>(statement);
      exchange && !loops.empty())
    exchange.setPrivateOrder(strategy.order == runtime::Order::Private);
  for (; !loops.empty(); loops = findOutermostLoops(statement))
    for (ForOwnedOp loop : loops)
      lowerForOwned(emitter, loop, strategy);
}

/// Strategies emit what they might need, and leave it to this to drop the rest.
static void tidy(Operation *function) {
  GreedyRewriteConfig config;
  config.setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
  // The code is right whether or not folding converges.
  (void)applyPatternsGreedily(function, {}, config);
  IRRewriter rewriter(function->getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);
}

namespace {
struct LowerBlockCyclicPass
    : hpf::impl::LowerBlockCyclicPassBase<LowerBlockCyclicPass> {
  using Base::Base;

  LogicalResult
  initializeOptions(StringRef options,
                    function_ref<LogicalResult(const Twine &)> fail) override {
    if (failed(Base::initializeOptions(expandBareStrategy(options), fail)))
      return failure();
    layout::Problem problem = checkOptions();
    return problem ? fail(*problem) : success();
  }

  void runOnOperation() override;

private:
  layout::Problem checkOptions() const {
    if (!llvm::is_contained({16, 32, 64}, vectorBytes.getValue()))
      return "vector-bytes is " + std::to_string(vectorBytes) +
             ", but must be 16, 32 or 64";
    return checkStrategy(strategy);
  }

  void apply(void (*populate)(RewritePatternSet &)) {
    RewritePatternSet patterns(&getContext());
    populate(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};
} // namespace

void LowerBlockCyclicPass::runOnOperation() {
  ModuleOp module = getOperation();
  if (layout::Problem problem = checkOptions()) {
    emitError(module.getLoc(), *problem);
    signalPassFailure();
    return;
  }
  apply(populateExpandStatementsPatterns);
  if (failed(lowerElementwiseStatements(module, vectorBytes))) {
    signalPassFailure();
    return;
  }
  apply(populatePartitionPatterns);

  SmallVector<std::pair<Operation *, StringRef>> statements;
  module.walk([&](Operation *op) {
    TypeSwitch<Operation *>(op).Case<SweepOp, ExchangeOp>([&](auto statement) {
      statements.emplace_back(op, statement.getStrategy().value_or(strategy));
    });
  });

  SymbolTableCollection symbols;
  SetVector<Operation *> functions;
  for (auto [statement, name] : statements) {
    auto function = statement->getParentOfType<FunctionOpInterface>();
    layout::Problem problem =
        function ? checkStrategy(name) : "a statement must be in a function";
    if (problem) {
      emitError(statement->getLoc(), *problem);
      signalPassFailure();
      continue;
    }
    lowerStatement(
        statement, *findStrategy(name), vectorBytes,
        symbols.getSymbolTable(function->getParentOfType<ModuleOp>()));
    functions.insert(function);
  }
  for (Operation *function : functions)
    tidy(function);
}
