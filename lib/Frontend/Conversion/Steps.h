//===- Steps.h - The steps of the conversion --------------------*- C++ -*-===//
//
// They run in this order.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_STEPS_H
#define HPF_LIB_FRONTEND_CONVERSION_STEPS_H

#include "Program.h"

namespace hpf::fortran {

/// Makes the procedures of the file agree on which members of each COMMON block
/// are distributed, and the linker refuse files that do not.
void unifyCommonBlocks(Program &program);

/// Tells other files what the procedure does with its dummies.
void exportDummies(Program &program, mlir::func::FuncOp procedure);

/// Afterwards no assignment to a distributed array allocates it, and only
/// assignments and other array expressions take distributed expressions.
void normalize(Program &program, mlir::func::FuncOp procedure);

/// Moves whatever has a parallel form into kernels and owned loops.
void outline(Program &program, mlir::func::FuncOp procedure);

/// Warns of the innermost loops that still use distributed elements.
void warnOfSequentialLoops(mlir::func::FuncOp procedure);

/// Passes distributed arrays to procedures.
void convertCalls(Program &program, mlir::func::FuncOp procedure);

/// Runs all other uses of distributed elements as sequential code.
void convertRemainingUses(Program &program, mlir::func::FuncOp procedure);

/// Creates, maps and ends the distributed variables, and removes the markers.
void manageLifetimes(Program &program, mlir::func::FuncOp procedure);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_STEPS_H
