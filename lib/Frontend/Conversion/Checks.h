//===- Checks.h - Checking sections in Flang's code -------------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_CHECKS_H
#define HPF_LIB_FRONTEND_CONVERSION_CHECKS_H

#include "Program.h"

namespace hpf::fortran {

/// Makes the run stop at a distributed section in `op` that is out of bounds,
/// has the stride 0, or does not conform in its assignment.
void checkSections(Program &program, mlir::Operation *op);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_CHECKS_H
