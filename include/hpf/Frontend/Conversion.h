//===- Conversion.h - From HLFIR to hpf statements --------------*- C++ -*-===//

#ifndef HPF_FRONTEND_CONVERSION_H
#define HPF_FRONTEND_CONVERSION_H

#include "hpf/Frontend/Directives.h"
#include "mlir/IR/BuiltinOps.h"

namespace hpf::fortran {

/// Moves the work on distributed arrays out of `program`, which is HLFIR as
/// Flang's lowering leaves it, into the functions of a new module of hpf
/// statements and upstream dialects. `program` calls these and holds no hpf op
/// itself, so each module takes its own pipeline to LLVM IR.
///
/// Returns null after an error.
mlir::OwningOpRef<mlir::ModuleOp>
extractStatements(mlir::ModuleOp program, const Directives &directives);

} // namespace hpf::fortran

#endif // HPF_FRONTEND_CONVERSION_H
