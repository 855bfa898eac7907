//===- Evaluator.cpp - Following values through a program -----------------===//

#include "Evaluator.h"

#include "hpf/Analysis/Annotations.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::explain;

/// Calls can multiply without end, so beyond these they are not followed.
constexpr int64_t kMaxSteps = 200'000;
constexpr size_t kMaxDepth = 64;

static Path extend(Path path, std::string circumstance, bool isCertain) {
  path.circumstances.push_back(std::move(circumstance));
  path.isCertain &= isCertain;
  return path;
}

static Fact makeIndex(MLIRContext *context, int64_t value) {
  return {Builder(context).getIndexAttr(value), {}, {}, {}};
}

void Evaluator::run() {
  for (FunctionOpInterface function : functions.all)
    if (functions.isEntry(function))
      runFunction(function, {}, {});
  for (FunctionOpInterface function : functions.all)
    if (!entered.contains(function))
      runFunction(function, {}, {{}, /*isCertain=*/false});
}

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Evaluator::FactList Evaluator::readAll(ValueRange values) {
  Reader reader(facts);
  return llvm::map_to_vector<2>(
      values, [&](Value value) -> Fact { return reader.read(value); });
}

Fact Evaluator::fromType(Type type) {
  if (auto memref = dyn_cast<MemRefType>(type))
    return {{}, {}, llvm::to_vector(memref.getShape()), {}};
  Reader reader(facts);
  return arrays.create(cast<ArrayType>(type), {}, reader);
}

static Type getDeclaredType(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  auto function =
      argument && argument.getOwner()->isEntryBlock()
          ? dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp())
          : nullptr;
  auto declared = function ? function.getArgAttrOfType<TypeAttr>(
                                 argument.getArgNumber(), kDeclaredAttrName)
                           : nullptr;
  return declared ? declared.getValue() : value.getType();
}

/// Where the values are not `known`, their types may tell.
void Evaluator::define(ValueRange values, FactList known, Operation *origin) {
  known.resize(values.size());
  for (auto [value, fact] : llvm::zip_equal(values, known)) {
    bool isKnown = fact.constant || fact.array || fact.extents;
    Type type = getDeclaredType(value);
    if (!isKnown && fact.ignorance.problem.empty() && isComplete(type))
      fact = fromType(type);
    else if (!isKnown && !fact.ignorance)
      fact.ignorance.origin =
          llvm::formatv("the {0} on line {1}", origin->getName().getStringRef(),
                        lineOf(origin->getLoc()));
    facts[value] = std::move(fact);
  }
}

/// Evaluates the ops that make or describe arrays and memrefs.
std::optional<Fact> Evaluator::inquire(Operation *op) {
  Reader reader(facts);
  auto index = [&](int64_t value) {
    return makeIndex(op->getContext(), value);
  };
  auto result =
      TypeSwitch<Operation *, std::optional<Fact>>(op)
          .Case([&](CreateOp create) {
            return arrays.create(create.getType(), create.getParameters(),
                                 reader);
          })
          .Case([&](WrapOp wrap) {
            return arrays.wrap(wrap.getType(), wrap.getMemref(), wrap.getRoot(),
                               reader);
          })
          .Case<CastOp, memref::CastOp>(
              [&](auto cast) { return reader.read(cast.getSource()); })
          .Case([&](NumRanksOp) { return index(arrays.readRanks(reader)); })
          .Case([&](ExtentOp extent) {
            const Array *array = reader.read(extent.getArray()).array.get();
            return array
                       ? index(array->dimensions[extent.getDimension()].extent)
                       : Fact();
          })
          .Case<memref::AllocOp, memref::AllocaOp>([&](auto allocation) {
            Fact fact;
            fact.extents = llvm::map_to_vector(
                allocation.getMixedSizes(),
                [&](OpFoldResult size) { return reader.readInteger(size); });
            return fact;
          })
          .Case([&](memref::DimOp dim) {
            const auto &extents = reader.read(dim.getSource()).extents;
            uint64_t position = reader.readInteger(dim.getIndex());
            return extents && position < extents->size()
                       ? index((*extents)[position])
                       : Fact();
          })
          .Default(std::nullopt);
  if (result && reader.ignorance)
    return Fact::unknown(reader.ignorance);
  return result;
}

Evaluator::FactList Evaluator::fold(Operation *op) {
  Reader reader(facts);
  auto constants = llvm::map_to_vector(op->getOperands(), [&](Value value) {
    return reader.read(value).constant;
  });
  if (op->getNumResults() == 0 || !isMemoryEffectFree(op))
    return {};

  // A folder may change its op, which other calls will need as it is.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult> results;
  if (failed(copy->fold(constants, results)) || results.empty())
    return FactList(op->getNumResults(), Fact::unknown(reader.ignorance));
  return llvm::map_to_vector<2>(results, [&](OpFoldResult result) -> Fact {
    if (auto value = dyn_cast<Value>(result))
      return reader.read(value);
    auto constant = cast<Attribute>(result);
    return isa<ub::PoisonAttr>(constant) ? Fact() : Fact{constant, {}, {}, {}};
  });
}

//===----------------------------------------------------------------------===//
// Control
//===----------------------------------------------------------------------===//

Evaluator::FactList Evaluator::runFunction(FunctionOpInterface function,
                                           FactList arguments,
                                           const Path &path) {
  entered.insert(function);
  arguments.resize(function.getNumArguments());
  for (auto [argument, fact] :
       llvm::zip_equal(function.getArguments(), arguments)) {
    if (Attribute bound = bindings.lookup(argument)) {
      auto type = dyn_cast<TypeAttr>(bound);
      fact = type ? fromType(type.getValue()) : Fact{bound, {}, {}, {}};
    } else if (stack.empty() || !fact.ignorance.origin.empty()) {
      if (std::string flag = suggestFlag(argument, sources); !flag.empty())
        fact = Fact::unknown({{flag}, "", ""});
    }
  }
  stack.push_back(function);
  FactList results =
      runRegion(function.getFunctionBody(), std::move(arguments), path);
  stack.pop_back();
  return results;
}

Evaluator::FactList Evaluator::runRegion(Region &region, FactList arguments,
                                         const Path &path) {
  Path branched = extend(path, "Branches decide whether and how often it runs.",
                         /*isCertain=*/false);
  for (Block &block : region) {
    define(block.getArguments(), std::exchange(arguments, {}),
           region.getParentOp());
    for (Operation &op : block)
      define(op.getResults(),
             runOp(&op, block.isEntryBlock() ? path : branched), &op);
  }
  if (!region.hasOneBlock() || !region.front().mightHaveTerminator())
    return {};
  return readAll(region.front().back().getOperands());
}

Evaluator::FactList Evaluator::runOp(Operation *op, const Path &path) {
  ++steps;
  if (visit(op, facts, path))
    return {};
  if (std::optional<Fact> fact = inquire(op))
    return {std::move(*fact)};
  if (auto call = dyn_cast<CallOpInterface>(op))
    return runCall(call, path);
  if (isa<scf::IfOp>(op))
    return runIf(op, path);
  if (isa<scf::WhileOp>(op))
    return runWhile(op, path);
  if (isa<scf::ForOp, affine::AffineForOp>(op))
    return runLoop(op, path);
  if (op->getNumRegions() == 0)
    return fold(op);

  Path inner =
      extend(path,
             llvm::formatv("It stands in the {0} on line {1}.",
                           op->getName().getStringRef(), lineOf(op->getLoc())),
             /*isCertain=*/false);
  for (Region &region : op->getRegions())
    runRegion(region, {}, inner);
  return {};
}

Evaluator::FactList Evaluator::runCall(CallOpInterface call, const Path &path) {
  FunctionOpInterface callee = functions.findCallee(call);
  if (!callee || llvm::is_contained(stack, callee) ||
      stack.size() == kMaxDepth ||
      (steps > kMaxSteps && entered.contains(callee)))
    return {};
  return runFunction(
      callee, readAll(call.getArgOperands()),
      extend(path,
             llvm::formatv("Line {0} calls @{1}.", lineOf(call.getLoc()),
                           callee.getName()),
             /*isCertain=*/true));
}

Evaluator::FactList Evaluator::runIf(Operation *op, const Path &path) {
  Reader reader(facts);
  bool holds = reader.readInteger(cast<scf::IfOp>(op).getCondition()) != 0;
  FactList results(op->getNumResults(), Fact::unknown(reader.ignorance));
  for (Region &region : op->getRegions()) {
    if (!reader.ignorance && holds == (region.getRegionNumber() == 0)) {
      results = runRegion(region, {}, path);
      continue;
    }
    const char *sentence =
        reader.ignorance
            ? "The condition on line {0} decides whether it runs."
            : "With these values the condition on line {0} skips it.";
    runRegion(region, {},
              extend(path, llvm::formatv(sentence, lineOf(op->getLoc())),
                     /*isCertain=*/false));
  }
  return results;
}

/// The greatest of an affine loop's lower bounds, or the least of its upper.
static int64_t readBound(affine::AffineBound bound, bool isLower,
                         Reader &reader) {
  Builder builder(bound.getMap().getContext());
  auto operands = llvm::map_to_vector(bound.getOperands(), [&](Value operand) {
    return Attribute(builder.getIndexAttr(reader.readInteger(operand)));
  });
  SmallVector<Attribute> results;
  if (!reader.ignorance &&
      failed(bound.getMap().constantFold(operands, results)))
    reader.ignorance.origin = "a loop bound that is not defined";
  if (reader.ignorance)
    return 0;
  auto values = llvm::map_to_vector(
      results, [&](Attribute result) { return reader.readInteger(result); });
  return isLower ? *llvm::max_element(values) : *llvm::min_element(values);
}

Evaluator::FactList Evaluator::runLoop(Operation *op, const Path &path) {
  Reader lowerReader(facts);
  Reader upperReader(facts);
  auto counted = dyn_cast<scf::ForOp>(op);
  auto affine = dyn_cast<affine::AffineForOp>(op);
  int64_t lower = counted
                      ? lowerReader.readInteger(counted.getLowerBound())
                      : readBound(affine.getLowerBound(), true, lowerReader);
  int64_t upper = counted
                      ? upperReader.readInteger(counted.getUpperBound())
                      : readBound(affine.getUpperBound(), false, upperReader);

  Region &body = op->getRegion(0);
  FactList initial = readAll(cast<LoopLikeOpInterface>(op).getInits());
  FactList arguments = {Fact::unknown(lowerReader.ignorance)};
  std::string sentence =
      llvm::formatv("Shown for the first iteration of the loop on line {0}",
                    lineOf(op->getLoc()));
  if (!lowerReader.ignorance) {
    Value counter = body.getArgument(0);
    arguments[0].constant = IntegerAttr::get(counter.getType(), lower);
    if (std::string name = sources.findName(counter); !name.empty())
      sentence += llvm::formatv(", where %{0} is {1}", name, lower);
  }
  bool isCounted = !lowerReader.ignorance && !upperReader.ignorance;
  if (isCounted && lower >= upper)
    sentence =
        llvm::formatv("With these values the loop on line {0} has no iteration",
                      lineOf(op->getLoc()));
  llvm::append_range(arguments, initial);
  FactList yielded =
      runRegion(body, std::move(arguments),
                extend(path, sentence + ".", isCounted && lower < upper));
  if (isCounted && lower >= upper)
    return initial;

  // Arrays that only take each other's places keep their mappings.
  for (auto [before, after] : llvm::zip_equal(initial, yielded)) {
    bool isSwapped = llvm::any_of(
        initial, [&](const Fact &other) { return other.array == after.array; });
    if (before.array &&
        !(after.array && isSwapped && before.array->liesLike(*after.array)))
      return {};
  }
  for (auto [result, fact] : llvm::zip_equal(op->getResults(), initial))
    if (!isa<ArrayType>(result.getType()))
      fact = {};
  return initial;
}

Evaluator::FactList Evaluator::runWhile(Operation *op, const Path &path) {
  auto loop = cast<scf::WhileOp>(op);
  std::string sentence =
      llvm::formatv("Shown for the first iteration of the loop on line {0}.",
                    lineOf(op->getLoc()));
  FactList forwarded = runRegion(loop.getBefore(), readAll(loop.getInits()),
                                 extend(path, sentence, /*isCertain=*/true));
  bool isEntered =
      Reader(facts).readInteger(loop.getConditionOp().getCondition()) != 0;
  forwarded.erase(forwarded.begin());
  runRegion(loop.getAfter(), std::move(forwarded),
            extend(path, sentence, isEntered));
  return {};
}
