//===- hpf-opt.cpp - Runs passes on hpf modules ---------------------------===//

#include "hpf/Driver/Nesting.h"
#include "hpf/Driver/Registration.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  hpf::registerDialects(registry);
  hpf::registerPasses();
  auto [input, output] = mlir::registerAndParseCLIOptions(
      argc, argv, "hpf optimizer driver\n", registry);

  // A pipe can be read only once.
  if (llvm::sys::fs::is_regular_file(input))
    if (auto source = llvm::MemoryBuffer::getFile(input))
      if (llvm::Error error = hpf::checkNesting(**source)) {
        llvm::WithColor::error() << toString(std::move(error)) << '\n';
        return EXIT_FAILURE;
      }
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, input, output, registry));
}
