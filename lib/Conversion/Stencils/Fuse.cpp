//===- Fuse.cpp - Compute a temporary where it is read --------------------===//

#include "Attempt.h"
#include "Statements.h"
#include "hpf/Analysis/Aliasing.h"
#include "hpf/Conversion/Stencils/Passes.h"
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

namespace hpf {
#define GEN_PASS_DEF_FUSEPASS
#include "hpf/Conversion/Stencils/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;
using namespace hpf::stencils;

/// Whether `input` has an element of its own for each iteration of `home`.
static bool isLike(const Access &input, const Access &home) {
  return input.axes == home.axes;
}

/// Replaces the reads of what `producer` writes by its expression.
static void substitute(ForallOp producer, ElementwiseOpInterface consumer) {
  Access written = producer.getTargetAccess();
  SmallVector<Access> accesses = consumer.getAccesses();
  size_t firstInput = consumer.getInputs().getBeginOperandIndex();
  size_t firstElement = consumer.getIterations().size();
  Block &block = consumer.getBlock();
  size_t position = llvm::find(accesses, written) - accesses.begin();

  IRMapping mapping;
  mapping.map(producer.getIterations(), consumer.getIterations());
  for (auto [input, element] :
       llvm::zip_equal(producer.getInputAccesses(), producer.getElements())) {
    // A reduction takes its iterations from its first input.
    size_t place = position + (isLike(input, written) ? 0 : 1);
    accesses.insert(accesses.begin() + place, input);
    mapping.map(element,
                block.insertArgument(firstElement + place - firstInput,
                                     element.getType(), element.getLoc()));
    position += place == position;
  }
  auto builder = OpBuilder::atBlockBegin(&block);
  for (Operation &op : producer.getBlock().without_terminator())
    builder.clone(op, mapping);

  // The product was rounded when it was stored, so it must not contract now.
  Value value = mapping.lookupOrDefault(producer.getValue());
  if (auto product = value.getDefiningOp<arith::MulFOp>();
      product && product->getBlock() == &block)
    product.setFastmath(product.getFastmath() &
                        ~arith::FastMathFlags::contract);

  for (size_t index = accesses.size(); index-- > firstInput;) {
    if (accesses[index] != written)
      continue;
    size_t argument = firstElement + index - firstInput;
    block.getArgument(argument).replaceAllUsesWith(value);
    block.eraseArgument(argument);
    accesses.erase(accesses.begin() + index);
  }
  consumer.setAccesses(accesses);
}

/// Whether the expression of `producer` can take the place of its target in
/// `consumer`, which would neither repeat it nor lose a check of its shape.
static bool fits(ForallOp producer, ElementwiseOpInterface consumer) {
  // More would no longer stay in registers.
  constexpr size_t kMaxInputs = 64;
  Access written = producer.getTargetAccess();
  Access home = consumer.getAccesses().front();
  if (producer.getMask() || !isLike(written, home) ||
      producer.getInputs().size() + consumer.getInputs().size() > kMaxInputs ||
      !isRepeatable(producer))
    return false;
  if (llvm::any_of(producer.getInputAccesses(),
                   [&](const Access &input) { return isLike(input, home); }))
    return true;
  return isa<ForallOp>(consumer) &&
         Access(written.array, home.subscripts) == written;
}

static void fuse(CreateOp create, bool remarks) {
  std::optional<Temporary> temporary = Temporary::match(create);
  if (!temporary || temporary->readers.size() != 1)
    return;
  Operation *writer = temporary->writer;
  Operation *reader = temporary->readers.front();
  if (isa<CShiftOp>(writer) || isa<CShiftOp>(reader) ||
      (isa<SectionAssignOp>(writer) && isa<SectionAssignOp>(reader)))
    return;
  OwningOpRef<ForallOp> producer = copyAsForall(writer);
  OwningOpRef<Operation *> consumer =
      isa<ReduceOp>(reader) ? reader->clone()
                            : copyAsForall(reader).release().getOperation();
  auto fused = cast<ElementwiseOpInterface>(*consumer);
  if (!producer || !fits(*producer, fused))
    return;

  SmallVector<Operation *> lateFrees;
  if (anyBetween(writer, reader, [&](Operation &op) {
        if (llvm::none_of(producer->getInputs(),
                          [&](Value input) { return mayWrite(&op, input); }))
          return false;
        lateFrees.push_back(&op);
        return !isa<FreeOp>(op);
      }))
    return;

  substitute(*producer, fused);
  // A statement that is certain to fail may lie in code that never runs.
  if (cast<CheckedOpInterface>(*consumer).findProblem(
          Evidence::TypesAndAttributes))
    return;
  if (remarks)
    emitRemark(writer->getLoc(), "fused into the statement that reads its "
                                 "result, which needs no array any more");
  OpBuilder(reader).insert(consumer.release());
  for (Operation *free : lateFrees)
    free->moveAfter(reader);
  reader->replaceAllUsesWith(fused);
  producer = nullptr;
  for (Operation *op : {temporary->free, reader, writer, create.getOperation()})
    op->erase();
}

namespace {
struct FusePass : hpf::impl::FusePassBase<FusePass> {
  using Base::Base;

  void runOnOperation() override {
    SmallVector<CreateOp> creates;
    getOperation()->walk([&](CreateOp create) { creates.push_back(create); });
    for (CreateOp create : creates)
      fuse(create, remarks);
  }
};
} // namespace
