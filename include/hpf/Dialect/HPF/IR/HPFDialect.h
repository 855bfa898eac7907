//===- HPFDialect.h - The hpf dialect ---------------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_HPFDIALECT_H
#define HPF_DIALECT_HPF_IR_HPFDIALECT_H

#include "mlir/IR/Dialect.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "hpf/Dialect/HPF/IR/HPFDialect.h.inc"

namespace hpf {

/// The state of the runtime: messages in flight and the record of errors.
struct RuntimeResource : mlir::SideEffects::Resource::Base<RuntimeResource> {
  llvm::StringRef getName() final { return "HPFRuntime"; }
};

} // namespace hpf

#endif // HPF_DIALECT_HPF_IR_HPFDIALECT_H
