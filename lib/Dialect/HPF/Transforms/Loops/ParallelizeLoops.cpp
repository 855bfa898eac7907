//===- ParallelizeLoops.cpp - From loop nests to statements ---------------===//
//
// The method is Allen and Kennedy's. A nest is split into its components. One
// without a cycle becomes a statement over all of its loops. Any other keeps
// its outermost loop, and the loops in that are tried in turn.
//
//===----------------------------------------------------------------------===//

#include "Convert.h"
#include "Nests.h"
#include "Normalize.h"
#include "Restructure.h"

#include "hpf/Analysis/Aliasing.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/Transforms/Passes.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Transforms/CSE.h"
#include "llvm/Support/SaveAndRestore.h"

namespace hpf {
#define GEN_PASS_DEF_PARALLELIZELOOPSPASS
#include "hpf/Dialect/HPF/Transforms/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

static constexpr unsigned kMaxExactTests = 2000;

namespace {
/// A loop that is yet to be looked at.
struct Task {
  enum Kind {
    /// Try to make statements of it.
    Whole,
    /// Keep it, and try the loops in it.
    Inner,
    /// The same for a copy that the user need not hear of.
    InnerQuietly,
  };

  scf::ForOp loop;
  Kind kind;
  /// What it looks for, if it is a reduction that the user did not write.
  StringRef goal = {};
};

/// What becomes of one component.
struct Piece {
  const Component *component;
  /// Holds its new code until the nest is replaced. Null if it keeps `root`.
  scf::ExecuteRegionOp code = nullptr;
  /// The op that it has become, if it is a statement now.
  StringRef opName = {};
  Value result = nullptr;
  SmallVector<Task> tasks = {};
  /// Why it keeps `root`.
  std::string obstacle = {};
};

class Parallelizer {
public:
  explicit Parallelizer(Report &report) : report(&report) {}

  void run(scf::ForOp root, bool mayPreload = true);
  ArrayRef<scf::IfOp> getRedBlackGuards() const { return redBlackGuards; }

private:
  void run(Task task);
  bool preloadReads(scf::ForOp root, ArrayRef<Statement> statements,
                    ArrayRef<Dependence> dependences);
  Piece emitPiece(scf::ForOp root, const Component &component);
  bool emitStatement(OpBuilder &builder, scf::ForOp root, Piece &piece);
  bool emitRestructured(OpBuilder &builder, scf::ForOp root, Piece &piece);
  std::string describeWork(const Statement &statement) const;
  void explain(scf::ForOp root, ArrayRef<Piece> pieces,
               const Dependence &dependence);
  SmallVector<Task> replace(scf::ForOp root, MutableArrayRef<Piece> pieces);

  Report *report;
  SmallVector<scf::IfOp> redBlackGuards;
  /// The arrays that the pass has made, to hold reads or scalars.
  DenseSet<Value> preloaded;
  DenseSet<Value> expanded;
  /// That of the current task.
  StringRef goal;
};
} // namespace

static const Dependence *findRecurrence(scf::ForOp root,
                                        const Component &component) {
  auto weigh = [&](const Dependence *dependence) {
    return std::tuple(dependence->carrier == root,
                      component.statements.size() > 1 ||
                          !component.statements.front()->tolerates(*dependence),
                      dependence->kind == Dependence::Kind::LoadBeforeStore);
  };
  return *llvm::max_element(component.dependences, [&](auto *lhs, auto *rhs) {
    return weigh(lhs) < weigh(rhs);
  });
}

std::string Parallelizer::describeWork(const Statement &statement) const {
  if (!goal.empty())
    return "the search for " + goal.str();
  if (!statement.store)
    return "reduction: the " +
           stringifyReductionKind(statement.accumulation->kind).str() +
           describePlace(statement.accumulation->after.getDefiningOp());
  std::string place = describePlace(statement.store->op);
  if (preloaded.contains(statement.store->array))
    return "pre-loading the load" + place;
  if (!expanded.contains(statement.store->array))
    return "the store" + place;
  return (statement.accumulation ? "accumulating the scalar"
                                 : "setting the scalar") +
         place;
}

bool Parallelizer::emitStatement(OpBuilder &builder, scf::ForOp root,
                                 Piece &piece) {
  const Component &component = *piece.component;
  if (!component.isAcyclic()) {
    piece.obstacle = describe(*findRecurrence(root, component));
    return false;
  }
  const Statement &statement = *component.statements.front();
  piece.obstacle = "it uses a scalar of the iteration before";
  if (!statement.store && !statement.accumulation) {
    std::optional<LastValue> last = emitLastValue(builder, root, statement);
    if (!last)
      return false;
    piece.result = last->value;
    for (scf::ForOp search : last->searches)
      piece.tasks.push_back({search, Task::Whole,
                             search == last->searches.back()
                                 ? "the iteration that decides a scalar"
                                 : ""});
    piece.tasks.push_back({last->decider, Task::InnerQuietly});
    if (statement.slice.isDistributed())
      report->remark(root.getLoc(), "private scalar: only the iteration that "
                                    "decides its final value computes it");
    return true;
  }
  if (!statement.slice.isDistributed() ||
      (statement.store && !statement.results.empty()))
    return false;

  Conversion conversion = convert(
      builder, root, statement,
      llvm::any_of(component.dependences, [](const Dependence *dependence) {
        return dependence->kind == Dependence::Kind::CompetingStores;
      }));
  piece.obstacle = conversion.obstacle;
  if (conversion.opName.empty())
    return false;
  piece.opName = conversion.opName;
  piece.result = conversion.result;
  for (scf::ForOp fallback : conversion.fallbacks)
    piece.tasks.push_back({fallback, Task::InnerQuietly});
  if (conversion.redBlackGuard)
    redBlackGuards.push_back(conversion.redBlackGuard);
  report->remark(root.getLoc(),
                 describeWork(statement) + " becomes " + piece.opName);
  return true;
}

bool Parallelizer::emitRestructured(OpBuilder &builder, scf::ForOp root,
                                    Piece &piece) {
  const Component &component = *piece.component;
  if (!component.slice.isDistributed())
    return false;
  if (scf::ForOp copy = expandScalars(builder, root, component)) {
    report->remark(root.getLoc(), "the scalars of an inner loop become arrays");
    for (CreateOp array : copy->getBlock()->getOps<CreateOp>())
      expanded.insert(array);
    piece.tasks.push_back({copy, Task::Whole});
  } else if (scf::ForOp inner = interchange(builder, root, component)) {
    report->remark(root.getLoc(),
                   "the loop" + describePlace(inner->getParentOp()) +
                       " carries a dependence, and moves outside");
    piece.tasks.push_back({inner, Task::Whole});
  } else if (auto padding = padRows(builder, root, component)) {
    report->remark(root.getLoc(), "short rows are padded to the longest");
    piece.tasks = {{padding->search, Task::Whole, "the longest row"},
                   {padding->padded, Task::Whole},
                   {padding->fallback, Task::InnerQuietly}};
  }
  return !piece.tasks.empty();
}

Piece Parallelizer::emitPiece(scf::ForOp root, const Component &component) {
  Piece piece{&component};
  for (auto emit :
       {&Parallelizer::emitStatement, &Parallelizer::emitRestructured}) {
    OpBuilder builder(root);
    piece.code =
        scf::ExecuteRegionOp::create(builder, root.getLoc(), TypeRange());
    builder.createBlock(&piece.code.getRegion());
    if ((this->*emit)(builder, root, piece))
      break;
    std::exchange(piece.code, nullptr).erase();
  }
  return piece;
}

static StringRef getOutcome(const Piece &piece, const Dependence &dependence) {
  if (dependence.kind == Dependence::Kind::StoreBeforeLoad)
    return "removed by pre-loading: the statement reads before it writes";
  if (piece.component->statements.front()->accumulation)
    return "the updates are combined";
  return "the statement keeps the order of the stores";
}

void Parallelizer::explain(scf::ForOp root, ArrayRef<Piece> pieces,
                           const Dependence &dependence) {
  auto isPreloading = [&](Operation *op) {
    std::optional<ElementAccess> access = ElementAccess::match(op);
    return access && preloaded.contains(access->array);
  };
  if (isPreloading(dependence.sink) ||
      llvm::any_of(dependence.source->getUsers(), isPreloading) ||
      expanded.contains(ElementAccess::match(dependence.sink)->array))
    return;
  StringRef kind = getName(dependence.kind);
  auto performs = [](Operation *op) {
    return
        [=](const Piece &piece) { return piece.component->slice.contains(op); };
  };
  const auto *from = llvm::find_if(pieces, performs(dependence.source));
  auto later = llvm::make_range(from, pieces.end());
  const auto *to = llvm::find_if(later, performs(dependence.sink));
  if (to == pieces.end())
    return;

  if (from != to && std::any_of(from, to + 1, [](const Piece &piece) {
        return piece.code;
      })) {
    bool isReordered =
        from->component->statements.front() > to->component->statements.front();
    StringRef outcome = "kept by splitting the loop";
    if (isReordered && dependence.kind == Dependence::Kind::StoreBeforeLoad)
      outcome = "removed by pre-loading: the statement that loads runs first";
    else if (isReordered)
      outcome = "removed by reordering and splitting the loop";
    report->remark(root, dependence, kind, outcome);
  } else if (!to->opName.empty()) {
    bool isReduction = to->component->statements.front()->accumulation &&
                       dependence.kind == Dependence::Kind::LoadBeforeStore;
    report->remark(root, dependence, isReduction ? "reduction" : kind,
                   getOutcome(*to, dependence));
  } else if (dependence.carrier == root) {
    bool isRecurrence =
        from == to && dependence.kind == Dependence::Kind::LoadBeforeStore;
    report->remark(root, dependence, isRecurrence ? "recurrence" : kind,
                   "the loop stays sequential");
  } else if (!to->code &&
             llvm::none_of(
                 getLoopsAround(dependence.source, root), [&](scf::ForOp loop) {
                   return loop != root && loop->isAncestor(dependence.sink);
                 })) {
    // The turn of an inner loop that holds both accesses is yet to come.
    report->remark(root, dependence, kind, "the loop keeps their order");
  }
}

SmallVector<Task> Parallelizer::replace(scf::ForOp root,
                                        MutableArrayRef<Piece> pieces) {
  SmallVector<Task> tasks;
  while (!pieces.empty()) {
    if (Piece &piece = pieces.front(); piece.code) {
      root->getBlock()->getOperations().splice(
          root->getIterator(), piece.code.getRegion().front().getOperations());
      piece.code.erase();
      for (Value result : piece.component->statements.front()->results)
        result.replaceAllUsesWith(piece.result);
      llvm::append_range(tasks, piece.tasks);
      pieces = pieces.drop_front();
      continue;
    }

    // Neighbours that keep the loop share one copy of it.
    auto kept =
        pieces.take_while([](const Piece &piece) { return !piece.code; });
    pieces = pieces.drop_front(kept.size());
    Slice slice(root);
    for (const Piece &piece : kept)
      slice.add(piece.component->slice);
    OpBuilder builder(root);
    IRMapping mapping;
    scf::ForOp copy = slice.clone(builder, mapping);
    tasks.push_back({copy, Task::Inner});
    for (const Piece &piece : kept) {
      if (piece.component->slice.isDistributed())
        report->staysSequential(copy, piece.obstacle);
      for (const Statement *statement : piece.component->statements)
        for (Value result : statement->results)
          result.replaceAllUsesWith(mapping.lookup(result));
    }
  }
  root.erase();
  return tasks;
}

bool Parallelizer::preloadReads(scf::ForOp root, ArrayRef<Statement> statements,
                                ArrayRef<Dependence> dependences) {
  SmallVector<Operation *> reads =
      choosePreloads(root, statements, dependences);
  for (const Dependence &dependence : dependences)
    if (llvm::is_contained(reads, dependence.source))
      report->remark(root, dependence, getName(dependence.kind),
                     "removed by pre-loading into a temporary array");
  for (Operation *read : reads)
    preloaded.insert(preload(read, root));
  return !reads.empty();
}

void Parallelizer::run(scf::ForOp root, bool mayPreload) {
  if (!hasDistributedElements(root))
    return;
  SmallVector<ElementAccess, 0> accesses;
  root.walk([&](Operation *op) {
    if (std::optional<ElementAccess> access = ElementAccess::match(op))
      accesses.push_back(*access);
  });
  FailureOr<SmallVector<Dependence>> dependences =
      findDependences(root, accesses, kMaxExactTests);
  if (failed(dependences)) {
    report->staysSequential(root, "it needs more than " +
                                      Twine(kMaxExactTests) +
                                      " exact dependence tests");
    return run({root, Task::Inner});
  }
  SmallVector<Statement, 0> statements = findStatements(root, accesses);
  if (mayPreload && preloadReads(root, statements, *dependences))
    return run(root, /*mayPreload=*/false);

  SmallVector<Component, 0> components =
      schedule(root, statements, *dependences);
  auto pieces =
      llvm::map_to_vector<0>(components, [&](const Component &component) {
        return emitPiece(root, component);
      });
  for (const Dependence &dependence : *dependences)
    explain(root, pieces, dependence);
  for (Task task : replace(root, pieces))
    run(task);
}

void Parallelizer::run(Task task) {
  llvm::SaveAndRestore search(goal, task.goal.empty() ? goal : task.goal);
  if (task.kind == Task::Whole)
    return run(task.loop);
  Report silent(/*wantsRemarks=*/false, /*wantsWarnings=*/false);
  llvm::SaveAndRestore quiet(report, task.kind == Task::InnerQuietly ? &silent
                                                                     : report);
  SmallVector<scf::ForOp> loops;
  task.loop.getBody()->walk<WalkOrder::PreOrder>([&](scf::ForOp inner) {
    loops.push_back(inner);
    return WalkResult::skip();
  });
  for (scf::ForOp inner : loops)
    run(inner);
}

static LogicalResult parallelize(FunctionOpInterface function, Report &report) {
  if (failed(lowerAffineNests(function)))
    return failure();
  SmallVector<scf::ForOp> nests = findNests(function, report);
  if (nests.empty())
    return success();

  // The accesses to a global must name it by one value.
  llvm::for_each(nests, hoistInvariants);
  IRRewriter rewriter(function.getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, function);

  auto deadScalars = llvm::map_to_vector(nests, findDeadScalars);
  Parallelizer parallelizer(report);
  for (auto [nest, dead] : llvm::zip_equal(nests, deadScalars)) {
    scf::ForOp promoted = promoteScalars(nest, dead);
    substituteCounters(promoted);
    parallelizer.run(promoted);
  }
  unswitch(parallelizer.getRedBlackGuards());
  return success();
}

namespace {
struct ParallelizeLoopsPass
    : hpf::impl::ParallelizeLoopsPassBase<ParallelizeLoopsPass> {
  using Base::Base;

  void runOnOperation() override {
    Report report(remarks, warnSequential);
    getOperation()->walk([&](FunctionOpInterface function) {
      if (failed(parallelize(function, report)))
        signalPassFailure();
    });
  }
};
} // namespace
