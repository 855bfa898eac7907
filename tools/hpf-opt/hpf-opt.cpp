//===- hpf-opt.cpp - Runs passes on hpf modules ---------------------------===//

#include "hpf/Driver/Nesting.h"
#include "hpf/Driver/Registration.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/WithColor.h"

static int fail(llvm::StringRef message) {
  llvm::WithColor::error() << message << '\n';
  return EXIT_FAILURE;
}

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  hpf::registerDialects(registry);
  hpf::registerPasses();
  auto [input, output] = mlir::registerAndParseCLIOptions(
      argc, argv, "hpf optimizer driver\n", registry);
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return mlir::asMainReturnCode(
        mlir::MlirOptMain(argc, argv, input, output, registry));

  llvm::InitLLVM init(argc, argv);
  std::string message;
  auto source = mlir::openInputFile(input, &message);
  if (!source)
    return fail(message);
  if (llvm::Error error = hpf::checkNesting(*source))
    return fail(toString(std::move(error)));
  auto file = mlir::openOutputFile(output, &message);
  if (!file)
    return fail(message);
  if (failed(
          mlir::MlirOptMain(file->os(), std::move(source), registry, config)))
    return EXIT_FAILURE;
  file->keep();
  return EXIT_SUCCESS;
}
