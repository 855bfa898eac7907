//===- hpf-opt.cpp - Runs passes on hpf modules ---------------------------===//

#include "hpf/Driver/Registration.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  hpf::registerDialects(registry);
  hpf::registerPasses();
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "hpf optimizer driver\n", registry));
}
