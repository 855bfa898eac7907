//===- Dependences.cpp - Dependences in a loop nest -----------------------===//

#include "hpf/Analysis/Dependences.h"
#include "hpf/Analysis/Aliasing.h"
#include "hpf/Analysis/DependenceTests.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace hpf;

template <typename ElementOp>
static SmallVector<OpFoldResult> getIndices(ElementOp op) {
  return llvm::map_to_vector(
      joinSubscripts(op.getSubscripts(), op.getSubscriptOperands()),
      [](const MixedSubscript &subscript) { return subscript.lower; });
}

std::optional<ElementAccess> ElementAccess::match(Operation *op) {
  if (auto get = dyn_cast<GetOp>(op))
    return ElementAccess{op, get.getArray(), getIndices(get), nullptr};
  if (auto set = dyn_cast<SetOp>(op))
    return ElementAccess{op, set.getArray(), getIndices(set), set.getValue()};
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return ElementAccess{op, load.getMemref(),
                         getAsOpFoldResult(load.getIndices()), nullptr};
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return ElementAccess{op, store.getMemref(),
                         getAsOpFoldResult(store.getIndices()),
                         store.getValue()};
  return std::nullopt;
}

bool ElementAccess::isDistributed() const { return isa<GetOp, SetOp>(op); }

SmallVector<scf::ForOp> hpf::getLoopsAround(Operation *op, scf::ForOp root) {
  SmallVector<scf::ForOp> loops;
  while (op != root) {
    op = op->getParentOp();
    if (auto loop = dyn_cast<scf::ForOp>(op))
      loops.insert(loops.begin(), loop);
  }
  return loops;
}

namespace {
/// Turns what the IR says about integers into a `DependenceSystem`. A value
/// that `carrier` defines has one variable for each of the two accesses; the
/// accesses share all others. Leaving a fact out only admits more solutions.
class SystemBuilder {
public:
  enum Side : unsigned { Source, Sink };

  explicit SystemBuilder(scf::ForOp carrier = nullptr) : carrier(carrier) {}

  /// Adds the bounds of the loops, and the conditions, around `op`.
  void addContext(Operation *op, Side side);
  void addEquation(const LinearExpr &source, const LinearExpr &sink);
  void addNonNegative(const LinearExpr &expr, Side side);

  DependenceSystem finish();

private:
  /// Beyond this many variables, further atoms are not explained.
  static constexpr unsigned kMaxVariables = 32;

  LinearForm translate(const LinearExpr &expr, Side side);
  unsigned getVariable(Value atom, Side side);
  void explain(Value atom, Side side);
  void explainIndex(scf::ForOp loop, Side side);
  void explainDivision(Value atom, const Division &division, Side side);
  /// Adds the equation `multiple = factor * x` for a new variable `x`.
  void addMultiple(const LinearExpr &multiple, int64_t factor, Side side);

  scf::ForOp carrier;
  DenseMap<std::pair<Value, unsigned>, unsigned> variables;
  DependenceSystem system;
};
} // namespace

unsigned SystemBuilder::getVariable(Value atom, Side side) {
  if (!carrier || carrier.isDefinedOutsideOfLoop(atom))
    side = Source;
  auto [entry, isNew] =
      variables.try_emplace({atom, side}, system.numVariables);
  unsigned variable = entry->second;
  if (isNew && ++system.numVariables <= kMaxVariables)
    explain(atom, side);
  return variable;
}

static void addTerm(LinearForm &form, unsigned variable, int64_t coefficient) {
  if (form.coefficients.size() <= variable)
    form.coefficients.resize(variable + 1);
  form.coefficients[variable] += coefficient;
}

LinearForm SystemBuilder::translate(const LinearExpr &expr, Side side) {
  LinearForm form{{}, expr.constant};
  for (auto [atom, coefficient] : expr.terms)
    addTerm(form, getVariable(atom, side), coefficient);
  return form;
}

void SystemBuilder::addNonNegative(const LinearExpr &expr, Side side) {
  LinearForm form = translate(expr, side);
  system.inequalities.push_back(std::move(form));
}

void SystemBuilder::addEquation(const LinearExpr &source,
                                const LinearExpr &sink) {
  LinearForm form = translate(source - sink.constant, Source);
  for (auto [atom, coefficient] : sink.terms)
    addTerm(form, getVariable(atom, Sink), -coefficient);
  system.equations.push_back(std::move(form));
}

void SystemBuilder::addMultiple(const LinearExpr &multiple, int64_t factor,
                                Side side) {
  LinearForm form = translate(multiple, side);
  addTerm(form, system.numVariables++, -factor);
  system.equations.push_back(std::move(form));
}

void SystemBuilder::explainIndex(scf::ForOp loop, Side side) {
  LinearExpr index = LinearExpr::atom(loop.getInductionVar());
  LinearExpr distance = index - LinearExpr::of(loop.getLowerBound());
  addNonNegative(distance, side);
  addNonNegative(LinearExpr::of(loop.getUpperBound()) - 1 - index, side);
  int64_t step = LinearExpr::of(loop.getStep()).getConstant().value_or(1);
  if (step > 1)
    addMultiple(distance, step, side);
}

void SystemBuilder::explainDivision(Value atom, const Division &division,
                                    Side side) {
  LinearExpr result = LinearExpr::atom(atom);
  LinearExpr remainder = result;
  if (division.isRemainder)
    addMultiple(division.dividend - result, division.divisor, side);
  else
    remainder = division.dividend - result * division.divisor;
  int64_t greatest = division.divisor - 1;
  addNonNegative(greatest - remainder, side);
  addNonNegative(remainder + (division.truncates ? greatest : 0), side);
}

void SystemBuilder::explain(Value atom, Side side) {
  if (scf::ForOp loop = scf::getForInductionVarOwner(atom)) {
    if (!loop.getUnsignedCmp())
      explainIndex(loop, side);
  } else if (std::optional<Division> division = Division::match(atom)) {
    explainDivision(atom, *division, side);
  } else if (Operation *op = atom.getDefiningOp();
             isa_and_present<arith::MaxSIOp, arith::MinSIOp>(op)) {
    for (Value operand : op->getOperands())
      addNonNegative((LinearExpr::atom(atom) - LinearExpr::of(operand)) *
                         (isa<arith::MaxSIOp>(op) ? 1 : -1),
                     side);
  }
}

void SystemBuilder::addContext(Operation *op, Side side) {
  for (Region *region = op->getParentRegion();
       region && system.numVariables < kMaxVariables;
       region = region->getParentRegion()) {
    Operation *parent = region->getParentOp();
    if (auto loop = dyn_cast<scf::ForOp>(parent)) {
      getVariable(loop.getInductionVar(), side);
    } else if (auto branch = dyn_cast<scf::IfOp>(parent)) {
      LinearFacts facts = LinearFacts::of(branch.getCondition(),
                                          region == &branch.getThenRegion());
      for (const LinearExpr &zero : facts.zeros) {
        LinearForm form = translate(zero, side);
        system.equations.push_back(std::move(form));
      }
      for (const LinearExpr &expr : facts.nonNegatives)
        addNonNegative(expr, side);
    }
  }
}

DependenceSystem SystemBuilder::finish() {
  if (carrier)
    system.direction = {getVariable(carrier.getInductionVar(), Source),
                        getVariable(carrier.getInductionVar(), Sink)};
  return std::move(system);
}

bool hpf::isNonNegativeAt(const LinearExpr &expr, Operation *op) {
  if (expr.terms.empty())
    return expr.constant >= 0;
  SystemBuilder builder;
  builder.addNonNegative(expr * -1 - 1, SystemBuilder::Source);
  builder.addContext(op, SystemBuilder::Source);
  return !exactTestAdmits(builder.finish());
}

/// Whether the two accesses may touch one element of the same array.
static bool mayMeet(const ElementAccess &source, const ElementAccess &sink,
                    scf::ForOp carrier, unsigned &numExactTests) {
  SystemBuilder builder(carrier);
  for (auto [first, second] : llvm::zip(source.subscripts, sink.subscripts))
    builder.addEquation(LinearExpr::of(first), LinearExpr::of(second));
  builder.addContext(source.op, SystemBuilder::Source);
  builder.addContext(sink.op, SystemBuilder::Sink);
  DependenceSystem system = builder.finish();
  if (!gcdTestAdmits(system) || !banerjeeTestAdmits(system))
    return false;
  ++numExactTests;
  return exactTestAdmits(system);
}

/// Whether `write` plainly stores to the same elements in every iteration of
/// `loop`, as a reduction does.
static bool isStationary(const ElementAccess &write, scf::ForOp loop) {
  return llvm::all_of(write.subscripts, [&](OpFoldResult subscript) {
    return llvm::all_of(LinearExpr::of(subscript).terms, [&](auto term) {
      scf::ForOp owner = scf::getForInductionVarOwner(term.first);
      return owner ? owner != loop : loop.isDefinedOutsideOfLoop(term.first);
    });
  });
}

/// Whether each iteration of `loop` may write `array` before it reads it, as it
/// does with the scratch array that HPF declares NEW.
static bool mayBeScratch(Value array, scf::ForOp loop,
                         ArrayRef<ElementAccess> accesses) {
  SmallVector<Operation *> reads;
  SmallVector<Operation *> writes;
  bool readsAfterWrite = false;
  for (const ElementAccess &access : accesses) {
    if (!loop->isAncestor(access.op) ||
        stripCasts(access.array) != stripCasts(array))
      continue;
    if (!access.stored) {
      readsAfterWrite |= !writes.empty();
      reads.push_back(access.op);
    } else if (llvm::none_of(reads, [&](Operation *read) {
                 return read->getBlock()->findAncestorOpInBlock(*access.op);
               })) {
      writes.push_back(access.op);
    }
  }
  // An inner loop runs a read again after the writes that follow it.
  return readsAfterWrite || llvm::any_of(reads, [&](Operation *read) {
           SmallVector<scf::ForOp> loops = getLoopsAround(read, loop);
           return loops.size() > 1 &&
                  llvm::any_of(writes, [&](Operation *write) {
                    return loops[1]->isAncestor(write);
                  });
         });
}

namespace {
/// Which arrays an assertion of independence is meant for.
class Assertions {
public:
  explicit Assertions(ArrayRef<ElementAccess> accesses) : accesses(accesses) {}

  bool covers(scf::ForOp loop, const ElementAccess &write,
              const ElementAccess &other) {
    if (!loop->hasAttr(kIndependentAttrName) || isStationary(write, loop))
      return false;
    if (stripCasts(write.array) != stripCasts(other.array))
      return true;
    auto [entry, isNew] = scratch.try_emplace({loop, write.array});
    if (isNew)
      entry->second = mayBeScratch(write.array, loop, accesses);
    return !entry->second;
  }

private:
  ArrayRef<ElementAccess> accesses;
  DenseMap<std::pair<Operation *, Value>, bool> scratch;
};
} // namespace

/// The loops that may carry a dependence, and null for none.
static SmallVector<scf::ForOp> getCarriers(const ElementAccess &source,
                                           const ElementAccess &sink,
                                           scf::ForOp root,
                                           Assertions &assertions) {
  SmallVector<scf::ForOp> carriers = getLoopsAround(source.op, root);
  llvm::erase_if(carriers, [&](scf::ForOp loop) {
    return !loop->isAncestor(sink.op) ||
           (source.stored ? assertions.covers(loop, source, sink)
                          : assertions.covers(loop, sink, source));
  });
  if (&source < &sink && !insideMutuallyExclusiveRegions(source.op, sink.op))
    carriers.emplace_back();
  return carriers;
}

static Dependence::Kind classify(const ElementAccess &source,
                                 const ElementAccess &sink) {
  if (!source.stored)
    return Dependence::Kind::StoreBeforeLoad;
  return sink.stored ? Dependence::Kind::CompetingStores
                     : Dependence::Kind::LoadBeforeStore;
}

FailureOr<SmallVector<Dependence>>
hpf::findDependences(scf::ForOp root, ArrayRef<ElementAccess> accesses,
                     unsigned maxExactTests) {
  SmallVector<Dependence> dependences;
  unsigned numExactTests = 0;
  Assertions assertions(accesses);
  for (const ElementAccess &source : accesses) {
    for (const ElementAccess &sink : accesses) {
      // Bernstein's conditions: what is written must be shared.
      if ((!source.stored && !sink.stored) ||
          !mayAlias(source.array, sink.array))
        continue;
      Value array = stripCasts(source.array);
      bool isByAliasing = array != stripCasts(sink.array) ||
                          !root.isDefinedOutsideOfLoop(array);
      for (scf::ForOp carrier : getCarriers(source, sink, root, assertions))
        if (isByAliasing || mayMeet(source, sink, carrier, numExactTests))
          dependences.push_back({source.op, sink.op, classify(source, sink),
                                 carrier, isByAliasing});
      if (numExactTests > maxExactTests)
        return failure();
    }
  }
  return dependences;
}
