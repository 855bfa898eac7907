//===- jit.cpp - A front end that builds hpf ops and runs them ------------===//
//
// Builds the function of squares.mlir, and calls it with the program's
// argument.
//
//===----------------------------------------------------------------------===//

#include "hpf/Driver/Jit.h"
#include "hpf-c/Runtime.h"
#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Driver/Registration.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using hpf::layout::Format;

/// Creates an array of `extent` integers that is spread over all ranks.
static Value createVector(ImplicitLocOpBuilder &builder, Value extent,
                          Format format, int64_t blockSize = 1) {
  auto mapping = hpf::DistributionAttr::get(builder.getContext(), format,
                                            blockSize, /*grid=*/{});
  auto type =
      hpf::ArrayType::get(ShapedType::kDynamic, builder.getI64Type(), mapping);
  return hpf::CreateOp::create(builder, type, extent);
}

static void yieldSquare(OpBuilder &builder, Location loc, ValueRange iterations,
                        ValueRange) {
  Value i = arith::IndexCastOp::create(builder, loc, builder.getI64Type(),
                                       iterations[0]);
  hpf::ResultOp::create(builder, loc,
                        arith::MulIOp::create(builder, loc, i, i));
}

static void yieldElement(OpBuilder &builder, Location loc, ValueRange,
                         ValueRange elements) {
  hpf::ResultOp::create(builder, loc, elements[0]);
}

static OwningOpRef<ModuleOp> buildModule(MLIRContext &context) {
  // Errors name an op's location, also at run time.
  ImplicitLocOpBuilder builder(FileLineColLoc::get(&context, "squares", 1, 1),
                               &context);
  OwningOpRef<ModuleOp> module = ModuleOp::create(builder);
  builder.setInsertionPointToStart(module->getBody());
  auto function = func::FuncOp::create(
      builder, "sum_of_squares",
      builder.getFunctionType(builder.getIndexType(), builder.getI64Type()));
  builder.setInsertionPointToStart(function.addEntryBlock());

  Value n = function.getArgument(0);
  Value a = createVector(builder, n, Format::Cyclic, 4);
  Value b = createVector(builder, n, Format::Block);

  Value one = arith::ConstantIndexOp::create(builder, 1);
  Value last = arith::SubIOp::create(builder, n, one);
  hpf::MixedSubscript up = {builder.getIndexAttr(0), last,
                            builder.getIndexAttr(1)};
  hpf::MixedSubscript down = {last, builder.getIndexAttr(0),
                              builder.getIndexAttr(-1)};
  hpf::ForallOp::create(builder, hpf::Access(a, up), {}, yieldSquare);
  hpf::SectionAssignOp::create(builder, b, up, a, down);
  auto sum = hpf::ReduceOp::create(builder, {hpf::ReductionKind::Sum},
                                   builder.getI64Type(), hpf::Access(b, up),
                                   yieldElement);

  hpf::FreeOp::create(builder, a);
  hpf::FreeOp::create(builder, b);
  func::ReturnOp::create(builder, sum.getResults());
  return module;
}

static int run(int64_t (*sumOfSquares)(int64_t), int64_t n) {
  HpfContext *context = hpfContextCreate(MPI_COMM_WORLD);
  hpfContextMakeCurrent(context);
  int64_t sum = sumOfSquares(n);

  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const char *error = hpfContextTakeError(context);
  if (error)
    llvm::errs() << error << '\n';
  else if (rank == 0)
    llvm::outs() << "the squares below " << n << " sum to " << sum << '\n';
  hpfContextDestroy(context);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  int64_t n = 0;
  if (argc != 2 || StringRef(argv[1]).getAsInteger(10, n)) {
    llvm::errs() << "usage: jit N\n";
    return EXIT_FAILURE;
  }

  DialectRegistry registry;
  hpf::registerDialects(registry);
  MLIRContext context(registry);
  context.loadDialect<hpf::HPFDialect, func::FuncDialect>();

  llvm::ExitOnError check("jit: ");
  std::unique_ptr<hpf::Jit> jit = check(hpf::Jit::create());
  check(jit->add(*buildModule(context)));
  void *function = check(jit->lookup("sum_of_squares"));

  MPI_Init(&argc, &argv);
  int status = run(reinterpret_cast<int64_t (*)(int64_t)>(function), n);
  MPI_Finalize();
  return status;
}
