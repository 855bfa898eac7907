//===- Diagnostics.h - Messages with their source lines ---------*- C++ -*-===//

#ifndef HPF_DRIVER_DIAGNOSTICS_H
#define HPF_DRIVER_DIAGNOSTICS_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/SourceMgr.h"

namespace hpf {

/// Prints the diagnostics of a context to stderr.
class Diagnostics {
public:
  Diagnostics(mlir::MLIRContext &context, bool warningsAreErrors);

  /// Whether -Werror has made an error of a warning.
  bool hasPromotedWarning() const { return hasPromoted; }

  /// Holds the files that cannot be read again by name.
  llvm::SourceMgr sources;

private:
  mlir::SourceMgrDiagnosticHandler printer;
  bool hasPromoted = false;
};

} // namespace hpf

#endif // HPF_DRIVER_DIAGNOSTICS_H
