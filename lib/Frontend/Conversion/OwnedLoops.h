//===- OwnedLoops.h - Loops whose iterations run on owners ------*- C++ -*-===//
//
// If iteration `j` of a loop keeps to index `j` in one dimension of each
// distributed array, the rank that owns those elements can run Flang's code for
// it, whatever that is, on its own storage.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_OWNEDLOOPS_H
#define HPF_LIB_FRONTEND_CONVERSION_OWNEDLOOPS_H

#include "Program.h"

namespace hpf::fortran {

/// Whether that is possible, and better than statements.
bool prefersOwners(Program &program, fir::DoLoopOp loop);

/// Returns the first op that is left to convert, or null if it is not possible.
mlir::Operation *runOnOwners(Program &program, fir::DoLoopOp loop);

/// The same for one index of a FORALL, which it replaces.
mlir::LogicalResult runOnOwners(Program &program, hlfir::ForallOp forall);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_OWNEDLOOPS_H
