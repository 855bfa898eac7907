//===- Registration.h - The dialects and passes of hpf ----------*- C++ -*-===//

#ifndef HPF_DRIVER_REGISTRATION_H
#define HPF_DRIVER_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace hpf {

/// Adds the hpf dialect, and the interfaces through which MLIR's own passes
/// handle its ops.
void registerHPFDialect(mlir::DialectRegistry &registry);

/// Makes our passes and pipelines known by name.
void registerHPFPasses();

/// Adds the hpf dialect and all of MLIR's.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes our passes and those of MLIR known by name.
void registerPasses();

} // namespace hpf

#endif // HPF_DRIVER_REGISTRATION_H
