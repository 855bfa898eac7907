//===- StatementOps.h - Ops on whole arrays ---------------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_STATEMENTOPS_H
#define HPF_DIALECT_HPF_IR_STATEMENTOPS_H

#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFInterfaces.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "hpf/Dialect/HPF/IR/Subscripts.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/StatementOps.h.inc"

#endif // HPF_DIALECT_HPF_IR_STATEMENTOPS_H
