//===- StencilOps.h - Halos and stencils ------------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_STENCILOPS_H
#define HPF_DIALECT_HPF_IR_STENCILOPS_H

#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "hpf/Dialect/HPF/IR/Subscripts.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/StencilOps.h.inc"

#endif // HPF_DIALECT_HPF_IR_STENCILOPS_H
