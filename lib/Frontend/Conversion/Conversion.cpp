//===- Conversion.cpp - From HLFIR to hpf statements ----------------------===//

#include "hpf/Frontend/Conversion.h"

using namespace mlir;

OwningOpRef<ModuleOp>
hpf::fortran::extractStatements(ModuleOp program,
                                const Directives &directives) {
  if (directives.variables.empty())
    return ModuleOp::create(program.getLoc());
  program.emitError("distributed arrays are not supported");
  return nullptr;
}
