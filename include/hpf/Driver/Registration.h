//===- Registration.h - The dialects and passes of hpf ----------*- C++ -*-===//

#ifndef HPF_DRIVER_REGISTRATION_H
#define HPF_DRIVER_REGISTRATION_H

#include "mlir/IR/DialectRegistry.h"

namespace hpf {

/// Adds the hpf dialect and the upstream dialects that programs may use.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes our passes and pipelines, and upstream's general ones, known by name.
void registerPasses();

} // namespace hpf

#endif // HPF_DRIVER_REGISTRATION_H
