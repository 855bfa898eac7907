//===- Schedule.cpp - The statements of a nest, in order ------------------===//

#include "Schedule.h"

#include "hpf/Analysis/Aliasing.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "llvm/ADT/BitVector.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::loops;

bool loops::isSameElement(const ElementAccess &lhs, const ElementAccess &rhs) {
  return stripCasts(lhs.array) == stripCasts(rhs.array) &&
         llvm::equal(lhs.subscripts, rhs.subscripts,
                     [](auto first, auto second) {
                       return areEquivalent(first, second) ||
                              LinearExpr::of(first) == LinearExpr::of(second);
                     });
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

bool Statement::tolerates(const Dependence &dependence) const {
  // An indirect write keeps the order of its stores.
  return dependence.kind != Dependence::Kind::LoadBeforeStore ||
         (accumulation &&
          dependence.sink == accumulation->before.getDefiningOp());
}

/// Matches `a(k) = a(k) + x`, where nothing else uses the old value.
static std::optional<Accumulation> matchUpdate(const Statement &statement,
                                               ArrayRef<ElementAccess> accesses,
                                               scf::ForOp root) {
  const ElementAccess &store = *statement.store;
  const auto *read = llvm::find_if(accesses, [&](const ElementAccess &access) {
    return !access.stored && statement.slice.contains(access.op) &&
           access.op->getBlock() == store.op->getBlock() &&
           isSameElement(access, store);
  });
  if (read == accesses.end())
    return std::nullopt;
  Value before = read->op->getResult(0);
  if (llvm::any_of(store.subscripts, [&](OpFoldResult subscript) {
        return isa<Value>(subscript) &&
               dependsOn(cast<Value>(subscript), before, root);
      }))
    return std::nullopt;
  return Accumulation::match(before, store.stored, root);
}

SmallVector<Statement, 0>
loops::findStatements(scf::ForOp root, ArrayRef<ElementAccess> accesses) {
  SmallVector<Statement, 0> statements;
  for (const ElementAccess &access : accesses) {
    if (!access.stored)
      continue;
    Statement &statement = statements.emplace_back(Slice(root), access);
    statement.slice.add(access.op);
    statement.accumulation = matchUpdate(statement, accesses, root);
  }
  size_t numStores = statements.size();
  for (OpResult result : root.getResults()) {
    if (result.use_empty())
      continue;
    // A sum whose partial sums are stored must end with the last of them.
    auto stores = MutableArrayRef(statements).take_front(numStores);
    auto *user = llvm::find_if(stores, [&](const Statement &store) {
      return store.slice.contains(result);
    });
    if (user != stores.end()) {
      user->results.push_back(result);
      continue;
    }
    Statement &statement = statements.emplace_back(Slice(root));
    BlockArgument carried = root.getTiedLoopRegionIterArg(result);
    statement.slice.add(result);
    statement.results = {result};
    statement.accumulation = Accumulation::match(
        carried, root.getTiedLoopYieldedValue(carried)->get(), root);
  }
  return statements;
}

//===----------------------------------------------------------------------===//
// Order
//===----------------------------------------------------------------------===//

namespace {
/// Which statements must precede which. Each preloaded read is a further node,
/// numbered after the statements, that runs before whatever needs the read.
class Graph {
public:
  Graph(scf::ForOp root, ArrayRef<Statement> statements,
        ArrayRef<Dependence> dependences, ArrayRef<Operation *> preloads = {});

  bool precedes(unsigned first, unsigned second) const {
    return successors[first].test(second);
  }
  bool isOnCycle(unsigned node) const { return precedes(node, node); }

private:
  SmallVector<llvm::BitVector> successors;
};
} // namespace

Graph::Graph(scf::ForOp root, ArrayRef<Statement> statements,
             ArrayRef<Dependence> dependences, ArrayRef<Operation *> preloads) {
  SmallVector<Slice, 0> preloadSlices(preloads.size(), Slice(root));
  auto slices = llvm::map_to_vector(
      statements, [](const Statement &statement) { return &statement.slice; });
  for (auto [read, slice] : llvm::zip_equal(preloads, preloadSlices)) {
    slice.add(read);
    slices.push_back(&slice);
  }
  unsigned size = slices.size();
  successors.assign(size, llvm::BitVector(size));
  auto getUsers = [&](Operation *op) {
    llvm::BitVector nodes(size);
    for (auto [node, slice] : llvm::enumerate(slices))
      nodes[node] = slice->contains(op);
    return nodes;
  };

  DenseMap<Operation *, llvm::BitVector> performers;
  for (auto [position, read] : llvm::enumerate(preloads)) {
    unsigned node = statements.size() + position;
    successors[node] = getUsers(read).reset(node);
    performers[read] = llvm::BitVector(size).set(node);
  }
  for (const Dependence &dependence : dependences) {
    for (Operation *op : {dependence.source, dependence.sink})
      if (!performers.contains(op))
        performers[op] = getUsers(op);
    for (unsigned from : performers[dependence.source].set_bits())
      for (unsigned to : performers[dependence.sink].set_bits())
        if (from != to || !statements[from].tolerates(dependence))
          successors[from].set(to);
  }

  for (unsigned via : llvm::seq(size))
    for (llvm::BitVector &reached : successors)
      if (reached.test(via))
        reached |= successors[via];
}

bool Component::isAcyclic() const {
  return statements.size() == 1 &&
         llvm::all_of(dependences, [&](const Dependence *dependence) {
           return statements.front()->tolerates(*dependence);
         });
}

SmallVector<Component, 0> loops::schedule(scf::ForOp root,
                                          ArrayRef<Statement> statements,
                                          ArrayRef<Dependence> dependences) {
  Graph graph(root, statements, dependences);
  SmallVector<Component, 0> components;
  auto waiting = llvm::to_vector(llvm::seq<unsigned>(statements.size()));
  while (!waiting.empty()) {
    unsigned next = *llvm::find_if(waiting, [&](unsigned node) {
      return llvm::all_of(waiting, [&](unsigned other) {
        return !graph.precedes(other, node) || graph.precedes(node, other);
      });
    });
    Component component{{}, Slice(root), {}};
    auto belongs = [&](unsigned node) {
      return node == next || graph.precedes(node, next);
    };
    for (unsigned node : llvm::make_filter_range(waiting, belongs)) {
      component.statements.push_back(&statements[node]);
      component.slice.add(statements[node].slice);
    }
    llvm::erase_if(waiting, belongs);
    for (const Dependence &dependence : dependences)
      if (component.slice.contains(dependence.source) &&
          component.slice.contains(dependence.sink))
        component.dependences.push_back(&dependence);
    components.push_back(std::move(component));
  }
  return components;
}

/// Whether `read` plainly reaches another element in each iteration, so that a
/// temporary of the array's shape can hold all that it reads.
static bool isInjective(Operation *read, scf::ForOp root) {
  SmallVector<scf::ForOp> loops = getLoopsAround(read, root);
  auto subscripts = llvm::map_to_vector<2>(
      ElementAccess::match(read)->subscripts, LinearExpr::of);
  return llvm::all_of(loops, [&](scf::ForOp loop) {
    Value index = loop.getInductionVar();
    return llvm::any_of(subscripts, [&](const LinearExpr &subscript) {
      return subscript.terms.contains(index) &&
             llvm::all_of(subscript.terms.keys(), [&](Value atom) {
               return atom == index || root.isDefinedOutsideOfLoop(atom);
             });
    });
  });
}

SmallVector<Operation *>
loops::choosePreloads(scf::ForOp root, ArrayRef<Statement> statements,
                      ArrayRef<Dependence> dependences) {
  llvm::SetVector<Operation *> candidates;
  for (const Dependence &dependence : dependences)
    if (auto get = dyn_cast<GetOp>(dependence.source);
        get && !dependence.isByAliasing && isInjective(get, root))
      candidates.insert(get);

  auto countOnCycles = [&](ArrayRef<Operation *> preloads) {
    Graph graph(root, statements, dependences, preloads);
    return llvm::count_if(
        llvm::seq<unsigned>(statements.size() + preloads.size()),
        [&](unsigned node) { return graph.isOnCycle(node); });
  };
  int64_t least = countOnCycles({});
  if (least == 0)
    return {};

  // Start with every read that is on no cycle by itself, and drop those that
  // are not needed.
  SmallVector<Operation *> chosen;
  Graph all(root, statements, dependences, candidates.getArrayRef());
  for (auto [position, read] : llvm::enumerate(candidates))
    if (!all.isOnCycle(statements.size() + position))
      chosen.push_back(read);
  int64_t count = countOnCycles(chosen);
  if (count >= least)
    return {};
  for (size_t position = chosen.size(); position-- > 0;) {
    SmallVector<Operation *> fewer = chosen;
    fewer.erase(fewer.begin() + position);
    if (countOnCycles(fewer) <= count)
      chosen = std::move(fewer);
  }
  return chosen;
}
