//===- LowerCompute.cpp - Elementwise statements as steps -----------------===//

#include "LowerCompute.h"

#include "../SectionValues.h"
#include "Combiner.h"
#include "Kernel.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/IR/StencilOps.h"
#include "hpf/Runtime/Compute.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;
using runtime::ComputeStep;
using Action = ComputeStep::Action;
using Role = runtime::ComputeOperand::Role;

namespace {
class StatementLowering {
public:
  StatementLowering(ElementwiseOpInterface op, SymbolTable &symbols);

  void lower(int64_t vectorBytes);

private:
  Role getRole(size_t operand);
  Index describeOperands();
  Index begin();

  /// All of the step's buffer, which stands for the section `like`.
  Access viewBuffer(const Access &like, const Words &step);
  void assign(const Access &target, Value source,
              ArrayRef<MixedSubscript> subscripts = {});
  void fetch(const Words &step);
  void merge(Index box);
  Value toTargetElement(const Partial &result);
  SmallVector<Value> loadResults();

  ElementwiseOpInterface op;
  Emitter emitter;
  SmallVector<Access> accesses;
  std::unique_ptr<Combiner> combiner;
  /// The address of a partial result in the function's frame, or 0.
  Index identity;
};
} // namespace

StatementLowering::StatementLowering(ElementwiseOpInterface op,
                                     SymbolTable &symbols)
    : op(op), emitter(op, symbols), accesses(op.getAccesses()),
      identity(emitter.constant(0)) {
  auto reduce = dyn_cast<ReduceOp>(*op);
  if (!reduce)
    return;
  combiner = std::make_unique<Combiner>(emitter, reduce);
  // Words lack the alignment of the widest types.
  int64_t bytes = combiner->getBytes();
  Index words = emitter.stackWords(2 * llvm::divideCeil(bytes, kWordBytes));
  identity = words + -words % bytes;
  combiner->store(combiner->getIdentity(), identity);
}

//===----------------------------------------------------------------------===//
// The request
//===----------------------------------------------------------------------===//

Role StatementLowering::getRole(size_t operand) {
  size_t input = combiner ? operand : operand - 1;
  if (input >= op.getInputs().size())
    return Role::Target;
  return op.getElements()[input].use_empty() ? Role::Unused : Role::Input;
}

Index StatementLowering::describeOperands() {
  static_assert(sizeof(runtime::ComputeOperand) == 4 * kWordBytes);
  static_assert(sizeof(layout::Subscript) == 4 * kWordBytes);
  Emitter::Indices operands;
  for (auto [index, access] : llvm::enumerate(accesses)) {
    Emitter::Indices words;
    for (auto [lower, upper, stride, isScalar] : access.subscripts)
      words.append({emitter.index(lower), emitter.index(upper),
                    emitter.index(stride), emitter.constant(isScalar)});
    int64_t subscriptBytes = std::ssize(words) * kWordBytes;
    for (int64_t axis : access.axes)
      words.push_back(emitter.constant(axis));
    Index record = emitter.stackWords(std::ssize(words), words);
    operands.append(
        {emitter.index(
             AddressOfOp::create(emitter, emitter.getI64Type(), access.array)
                 .getResult()),
         record, record + subscriptBytes,
         emitter.constant(llvm::to_underlying(getRole(index)))});
  }
  return emitter.stackWords(std::ssize(operands), operands);
}

Index StatementLowering::begin() {
  int64_t usedIterations = 0;
  for (auto [axis, iteration] : llvm::enumerate(op.getIterations()))
    usedIterations |= int64_t{!iteration.use_empty()} << axis;
  if (auto reduce = dyn_cast<ReduceOp>(*op); reduce && reduce.getLocation())
    usedIterations |= int64_t{1} << op.getIterations().size();

  static_assert(sizeof(runtime::ComputeRequest) == 5 * kWordBytes);
  Emitter::Indices request = {
      emitter.constant(std::ssize(accesses)), describeOperands(),
      emitter.constant(usedIterations),
      emitter.constant(combiner ? combiner->getBytes() : 0), identity};
  return emitter.call(
      "hpfComputeBegin",
      {emitter.index(SiteOp::create(emitter, emitter.getI64Type()).getResult()),
       emitter.stackWords(std::ssize(request), request)});
}

//===----------------------------------------------------------------------===//
// Moving sections
//===----------------------------------------------------------------------===//

Access StatementLowering::viewBuffer(const Access &like, const Words &step) {
  auto type = ArrayType::get(
      SmallVector<int64_t>(like.subscripts.size(), layout::kUnknown),
      like.getType().getElementType());
  Value buffer = ArrayAtOp::create(
      emitter, type, emitter.toWord(step.field(offsetof(ComputeStep, buffer))));
  SmallVector<MixedSubscript> subscripts;
  for (auto [dimension, subscript] : llvm::enumerate(like.subscripts)) {
    MixedSubscript &all = subscripts.emplace_back(
        MixedSubscript{emitter.getIndexAttr(0), emitter.getIndexAttr(0),
                       emitter.getIndexAttr(1), subscript.isScalar});
    if (!subscript.isScalar)
      all.upper =
          Value(emitter.index(
                    ExtentOp::create(emitter, buffer, dimension).getResult()) -
                1);
  }
  return {buffer, subscripts};
}

void StatementLowering::assign(const Access &target, Value source,
                               ArrayRef<MixedSubscript> subscripts) {
  SectionAssignOp::create(emitter, target.array, target.subscripts, source,
                          subscripts, op.getStrategyAttr());
}

void StatementLowering::fetch(const Words &step) {
  for (auto [operand, input] : llvm::enumerate(accesses)) {
    if (getRole(operand) != Role::Input || input == accesses.front())
      continue;
    Value isAsked = isEqual(step.field(offsetof(ComputeStep, operand)),
                            static_cast<int64_t>(operand));
    emitter.ifThen(isAsked, [&] {
      Value source = ArrayAtOp::create(
          emitter, input.getType(),
          emitter.toWord(step.field(offsetof(ComputeStep, source))));
      assign(viewBuffer(input, step), source, input.subscripts);
    });
  }
}

//===----------------------------------------------------------------------===//
// The results of a reduction
//===----------------------------------------------------------------------===//

Value StatementLowering::toTargetElement(const Partial &result) {
  Type element = op.getTarget().getType().getElementType();
  if (result.back().getType() == element)
    return result.back();
  return arith::IndexCastOp::create(emitter, element, result.back());
}

void StatementLowering::merge(Index boxAddress) {
  BoxValues box(boxAddress, 2);
  emitter.forLoop({emitter.constant(0), box.count}, [&](Index position) {
    Index first = box.starts[1] + box.steps[1] * position;
    Index one = emitter.constant(1);
    Partial merged =
        scf::ForOp::create(
            emitter, one, box.lines, one, combiner->load(first),
            [&](OpBuilder &, Location, Value peer, ValueRange known) {
              Partial next = combiner->load(first + box.lineSteps[1] *
                                                        Index(emitter, peer));
              scf::YieldOp::create(emitter, combiner->combine(known, next));
            })
            .getResults();
    if (op.getTarget())
      merged = {toTargetElement(merged)};
    combiner->store(merged, box.starts[0] + box.steps[0] * position);
  });
}

SmallVector<Value> StatementLowering::loadResults() {
  Partial result = combiner->finish(combiner->load(identity));
  SmallVector<Value> results = {result[0]};
  if (result.size() == 1)
    return results;
  Index rest(emitter, result[1]);
  Value isMissing = rest < 0;
  for (const MixedSubscript &subscript : accesses.front().subscripts) {
    if (subscript.isScalar)
      continue;
    // The triplet may be anything if there are no values.
    Index stride =
        emitter.select(isMissing, 1, emitter.index(subscript.stride));
    Index count =
        emitter.select(isMissing, 1,
                       countElements(emitter, {subscript.lower, subscript.upper,
                                               Value(stride)}));
    results.push_back(emitter.select(isMissing, -1, rest % count));
    rest = rest / count;
  }
  return results;
}

//===----------------------------------------------------------------------===//
// The loop
//===----------------------------------------------------------------------===//

void StatementLowering::lower(int64_t vectorBytes) {
  if (auto stencil = op->getParentOfType<StencilOp>()) {
    emitKernelCall(emitter, op, vectorBytes, emitter.index(stencil.getBox()));
    op.erase();
    return;
  }
  Index computation = begin();
  emitter.whileNonZero(
      [&] { return emitter.call("hpfNextComputeStep", {computation}); },
      [&](Index address) {
        Words step(address);
        Index box = address + int64_t{offsetof(ComputeStep, box)};
        Index action = step.field(offsetof(ComputeStep, action));
        auto on = [&](Action wanted, function_ref<void()> body) {
          emitter.ifThen(isEqual(action, llvm::to_underlying(wanted)), body);
        };
        on(Action::Evaluate,
           [&] { emitKernelCall(emitter, op, vectorBytes, box); });
        on(Action::Fetch, [&] { fetch(step); });
        if (!combiner)
          return;
        on(Action::Merge, [&] { merge(box); });
        if (!op.getTarget())
          return;
        on(Action::Deliver, [&] {
          Access results = viewBuffer(accesses.back(), step);
          assign(accesses.back(), results.array, results.subscripts);
        });
        on(Action::Clear, [&] {
          assign(accesses.back(), toTargetElement(combiner->getIdentity()));
        });
      });
  if (op->getNumResults() != 0)
    op->replaceAllUsesWith(loadResults());
  op.erase();
}

LogicalResult blockcyclic::lowerElementwiseStatements(ModuleOp module,
                                                      int64_t vectorBytes) {
  SymbolTableCollection symbols;
  WalkResult result = module.walk([&](ElementwiseOpInterface op) -> WalkResult {
    auto function = op->getParentOfType<FunctionOpInterface>();
    if (!function)
      return emitError(op.getLoc(), "a statement must be in a function");
    StatementLowering(
        op, symbols.getSymbolTable(function->getParentOfType<ModuleOp>()))
        .lower(vectorBytes);
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}
