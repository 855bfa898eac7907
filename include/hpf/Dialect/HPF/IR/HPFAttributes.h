//===- HPFAttributes.h - Mappings and subscripts ----------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_HPFATTRIBUTES_H
#define HPF_DIALECT_HPF_IR_HPFATTRIBUTES_H

#include "hpf/Layout/Mapping.h"
#include "mlir/IR/Attributes.h"

namespace hpf::layout {

// NOLINTNEXTLINE(readability-identifier-naming): LLVM looks this name up.
inline llvm::hash_code hash_value(const Subscript &subscript) {
  return llvm::hash_combine(subscript.lower, subscript.upper, subscript.stride,
                            subscript.isScalar);
}

} // namespace hpf::layout

#define GET_ATTRDEF_CLASSES
#include "hpf/Dialect/HPF/IR/HPFAttributes.h.inc"

#endif // HPF_DIALECT_HPF_IR_HPFATTRIBUTES_H
