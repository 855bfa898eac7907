//===- Program.h - Finding the statements of a program ----------*- C++ -*-===//

#ifndef HPF_EXPLAIN_PROGRAM_H
#define HPF_EXPLAIN_PROGRAM_H

#include "hpf/Explain/Statement.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/SourceMgr.h"

namespace hpf::explain {

/// What the command line says about the run to explain.
struct Request {
  /// Each is `[FUNCTION:]NAME=VALUE`, where the name may be a position.
  std::vector<std::string> arguments;
  /// By default, the size of the largest grid that does not depend on it.
  std::optional<int64_t> ranks;
  /// If there are any, only the statements on these lines count.
  std::vector<unsigned> lines;
  std::string strategy = "auto";
  int64_t vectorBytes = 32;
};

/// Follows the values of `request` through `modules`, which are ready for
/// `--lower-blockcyclic`. `manager` has the text of their locations. A
/// statement that is sure to run and to fail gets a diagnostic and is an error.
llvm::Expected<Report> examineProgram(llvm::ArrayRef<mlir::ModuleOp> modules,
                                      const llvm::SourceMgr &manager,
                                      const Request &request);

} // namespace hpf::explain

#endif // HPF_EXPLAIN_PROGRAM_H
