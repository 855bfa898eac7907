//===- Describe.h - From an op to a statement -------------------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_PROGRAM_DESCRIBE_H
#define HPF_LIB_EXPLAIN_PROGRAM_DESCRIBE_H

#include "Sources.h"
#include "Values.h"

namespace hpf::explain {

/// Returns nothing if `op` is no statement. The operands of the result mean
/// nothing if `reader` ends with ignorance.
std::optional<Statement> describe(mlir::Operation *op, Reader &reader,
                                  const Sources &sources);

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_PROGRAM_DESCRIBE_H
