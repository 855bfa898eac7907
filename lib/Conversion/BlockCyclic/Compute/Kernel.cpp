//===- Kernel.cpp - The loops over a box of iterations --------------------===//
//
// A kernel has a vector loop for the usual box, in which dimension 0 is
// innermost and contiguous in every operand that follows it, and a scalar loop
// for all others. A second vector loop takes operands that run in either
// direction and, where masks are cheap, have one short stride.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"

#include "BoxKernel.h"
#include "Expression.h"
#include "Groups.h"
#include "hpf/Runtime/Compute.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;
using layout::Stream;
using runtime::Box;

BoxValues::BoxValues(Index address, size_t streamCount)
    : record(address), count(record.field(offsetof(Box, count))),
      lines(record.field(offsetof(Box, lines))) {
  Words streams(record.field(offsetof(Box, streams)));
  for (size_t stream = 0; stream < streamCount; ++stream) {
    size_t offset = stream * sizeof(Stream);
    starts.push_back(streams.field(offset + offsetof(Stream, start)));
    steps.push_back(streams.field(offset + offsetof(Stream, step)));
    lineSteps.push_back(streams.field(offset + offsetof(Stream, lineStep)));
  }
}

Emitter::Indices BoxValues::startsOf(Index line) const {
  Emitter::Indices result;
  for (auto [start, lineStep] : llvm::zip_equal(starts, lineSteps))
    result.push_back(start + lineStep * line);
  return result;
}

BoxKernel::BoxKernel(Emitter &emitter, ElementwiseOpInterface op,
                     IRMapping captures, Index boxAddress, int64_t vectorBytes)
    : emitter(emitter), op(op),
      groups(emitter, op, std::move(captures), boxAddress),
      outputBytes(getElementBytes(op.getValue().getType())),
      hasCheapMasks(vectorBytes == 64) {
  if (auto reduce = dyn_cast<ReduceOp>(*op))
    combiner = std::make_unique<Combiner>(emitter, reduce);
  SmallVector<Value> varying;
  int64_t widest = outputBytes;
  for (const Source &source : groups.sources) {
    if (source.varies)
      varying.push_back(source.argument);
    if (source.varies && !source.isIteration)
      widest = std::max(widest, getElementBytes(source.argument.getType()));
  }
  if (!op.getIterations().empty() && canVectorize(op, varying))
    lanes = vectorBytes / widest;
}

//===----------------------------------------------------------------------===//
// Lines
//===----------------------------------------------------------------------===//

/// Whether dimension 0 is innermost, and `fits` holds for the step and element
/// size of each input that follows it. Null stands for true.
Value BoxKernel::haveSteps(function_ref<Value(Index, int64_t)> fits) {
  Value all;
  for (auto [argument, stream, isIteration, varies] : groups.sources)
    if (!varies)
      all = groups.both(all, isEqual(box.steps[stream], 0));
    else if (!isIteration)
      all = groups.both(
          all, fits(box.steps[stream], getElementBytes(argument.getType())));
  return all;
}

/// LLVM is told to leave the loop as it is, which saves most of its time.
SmallVector<Value> BoxKernel::carry(IndexRange range, Operand step,
                                    ValueRange initial, LoopBody body) {
  auto loop = scf::ForOp::create(
      emitter, range.begin, range.end, step.get(emitter), initial,
      [&](OpBuilder &, Location, Value position, ValueRange state) {
        scf::YieldOp::create(emitter, body({emitter, position}, state));
      });
  loop->setAttr("loop_annotation",
                LLVM::LoopAnnotationAttr::get(
                    emitter.getContext(),
                    /*disableNonforced=*/emitter.getBoolAttr(true), {}, {}, {},
                    {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}));
  return loop.getResults();
}

void BoxKernel::repeat(IndexRange range, Operand step,
                       function_ref<void(Index)> body) {
  carry(range, step, {}, [&](Index position, ValueRange) {
    body(position);
    return SmallVector<Value>();
  });
}

/// Finds by bisection where `bound` changes, and keeps the side where it holds.
Line BoxKernel::narrow(const Line &line, Value bound) {
  auto holdsAt = [&](Index position) {
    return groups.evaluateBound(bound, {line, position});
  };
  Index zero = emitter.constant(0);
  Value holdsFirst = holdsAt(zero);
  Index change = emitter.whileLoop(
      {zero, line.count},
      [](Emitter::State range) { return range[0] < range[1]; },
      [&](Emitter::State range) -> Emitter::Indices {
        Index middle = (range[0] + range[1]) / 2;
        Value differs =
            arith::XOrIOp::create(emitter, holdsAt(middle), holdsFirst);
        return {emitter.select(differs, range[0], middle + 1),
                emitter.select(differs, middle, range[1])};
      })[0];

  Index skipped = emitter.select(holdsFirst, 0, change);
  Line rest = {{}, emitter.select(holdsFirst, change, line.count - change)};
  for (auto [start, step] : llvm::zip_equal(line.starts, box.steps))
    rest.starts.push_back(start + step * skipped);
  return rest;
}

Line BoxKernel::getLine(Index number) {
  Line line = {box.startsOf(number), box.count};
  for (Value bound : findBounds(op))
    line = narrow(line, bound);
  return line;
}

void BoxKernel::forEachLine(function_ref<void(const Line &)> body) {
  repeat({emitter.constant(0), box.lines}, 1,
         [&](Index number) { body(getLine(number)); });
}

/// Takes `byVectors` for the usual box, if `fits` holds too or is null.
void BoxKernel::runEither(Value fits, function_ref<void()> byVectors,
                          function_ref<void()> otherwise) {
  if (lanes == 0)
    return otherwise();
  fits = groups.both(fits, haveSteps([](Index step, int64_t bytes) {
                       return isEqual(step, bytes);
                     }));
  fits ? emitter.ifThen(fits, byVectors, otherwise) : byVectors();
}

//===----------------------------------------------------------------------===//
// The function
//===----------------------------------------------------------------------===//

void BoxKernel::emit() {
  if (!combiner)
    updateAll();
  else if (!op.getTarget())
    foldAll();
  else
    emitter.ifThen(
        isEqual(box.steps[output], 0), [&] { foldAll(); },
        [&] { updateAll(); });
}

/// Left in a loop, they would grow the stack with each iteration.
static void hoistAllocations(func::FuncOp kernel) {
  kernel.walk([&](memref::AllocaOp allocation) {
    if (allocation->getNumOperands() == 0)
      allocation->moveBefore(&kernel.front().front());
  });
}

/// A name that only an equal function from the same place has.
static std::string nameByContents(func::FuncOp kernel) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  kernel->print(stream, OpPrintingFlags().printGenericOpForm().useLocalScope());
  stream << kernel.getLoc();
  return "hpf.kernel." + llvm::utohexstr(llvm::xxh3_64bits(text));
}

void blockcyclic::emitKernelCall(Emitter &emitter, ElementwiseOpInterface op,
                                 int64_t vectorBytes, Index box) {
  // FMA came with AVX2.
  fixRounding(op, /*hasFMA=*/vectorBytes >= 32);
  flattenConditionals(op);
  SetVector<Value> used;
  getUsedValuesDefinedAbove(op->getRegions(), used);
  SmallVector<Value> arguments = {box};
  llvm::copy_if(used, std::back_inserter(arguments),
                [](Value value) { return !matchPattern(value, m_Constant()); });

  auto kernel = func::FuncOp::create(
      op.getLoc(), "kernel",
      emitter.getFunctionType(ValueRange(arguments).getTypes(), {}));
  kernel.setPrivate();
  kernel.setNoInline(true);
  {
    OpBuilder::InsertionGuard guard(emitter);
    emitter.setInsertionPointToStart(kernel.addEntryBlock());
    IRMapping captures;
    captures.map(arguments, kernel.getArguments());
    for (Value value : used)
      if (matchPattern(value, m_Constant()))
        emitter.clone(*value.getDefiningOp(), captures);
    BoxKernel(emitter, op, captures, {emitter, kernel.getArgument(0)},
              vectorBytes)
        .emit();
    func::ReturnOp::create(emitter);
  }

  hoistAllocations(kernel);
  kernel.setName(nameByContents(kernel));
  if (auto twin = emitter.getSymbols().lookup<func::FuncOp>(kernel.getName()))
    std::exchange(kernel, twin).erase();
  else
    emitter.getSymbols().insert(kernel);
  func::CallOp::create(emitter, kernel, arguments);
}
