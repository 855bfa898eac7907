//===- PartOps.h - Ops on parts that the program holds ----------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_IR_PARTOPS_H
#define HPF_DIALECT_HPF_IR_PARTOPS_H

#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFInterfaces.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "mlir/Dialect/Shard/IR/ShardOps.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/PartOps.h.inc"

#endif // HPF_DIALECT_HPF_IR_PARTOPS_H
