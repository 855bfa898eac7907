//===- HPFInterfaces.h - Interfaces of hpf ops ------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_HPFINTERFACES_H
#define HPF_DIALECT_HPF_IR_HPFINTERFACES_H

#include "hpf/Layout/Mapping.h"
#include "mlir/IR/OpDefinition.h"

namespace hpf {

/// What a check may rely on.
enum class Evidence {
  /// All that a verifier may use: if it looked at what defines an operand,
  /// folding another op could make this one invalid.
  TypesAndAttributes,
  /// Also the operands that constants define.
  ConstantOperands,
};

} // namespace hpf

#include "hpf/Dialect/HPF/IR/HPFInterfaces.h.inc"

#endif // HPF_DIALECT_HPF_IR_HPFINTERFACES_H
