//===- Diagnostics.cpp - Messages with their source lines -----------------===//

#include "hpf/Driver/Diagnostics.h"

using namespace mlir;

hpf::Diagnostics::Diagnostics(MLIRContext &context, bool warningsAreErrors)
    : printer(sources, &context) {
  context.printOpOnDiagnostic(false);
  if (!warningsAreErrors)
    return;
  context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() != DiagnosticSeverity::Warning)
      return failure();
    emitError(diagnostic.getLocation()) << diagnostic.str() << " [-Werror]";
    hasPromoted = true;
    return success();
  });
}
