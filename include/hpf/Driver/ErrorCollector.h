//===- ErrorCollector.h - Diagnostics as an error's text --------*- C++ -*-===//

#ifndef HPF_DRIVER_ERRORCOLLECTOR_H
#define HPF_DRIVER_ERRORCOLLECTOR_H

#include "mlir/IR/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace hpf {

/// While it lives, keeps the errors of a context from its other handlers.
class ErrorCollector : mlir::ScopedDiagnosticHandler {
public:
  explicit ErrorCollector(mlir::MLIRContext *context)
      : ScopedDiagnosticHandler(context) {
    setHandler([this](mlir::Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() != mlir::DiagnosticSeverity::Error)
        return mlir::failure();
      std::string &line = lines.emplace_back();
      if (auto place =
              diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>())
        line = llvm::formatv("{}:{}:{}: ", place.getFilename().getValue(),
                             place.getLine(), place.getColumn());
      line += "error: " + diagnostic.str();
      return mlir::success();
    });
  }

  bool empty() const { return lines.empty(); }

  llvm::Error take() {
    return llvm::createStringError(llvm::join(std::exchange(lines, {}), "\n"));
  }

private:
  std::vector<std::string> lines;
};

} // namespace hpf

#endif // HPF_DRIVER_ERRORCOLLECTOR_H
