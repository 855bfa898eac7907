//===- Jit.h - Compiling into the running process ---------------*- C++ -*-===//

#ifndef HPF_DRIVER_JIT_H
#define HPF_DRIVER_JIT_H

#include "hpf/Driver/Target.h"
#include "mlir/IR/BuiltinOps.h"

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace hpf {

/// Compiles modules for this processor. Their code calls the runtime, the C
/// library and the modules that came before, and lives as long as the `Jit`.
class Jit {
public:
  static llvm::Expected<std::unique_ptr<Jit>> create();
  ~Jit();

  /// Compiles a copy of `module`. The error holds the diagnostics' text.
  llvm::Error add(mlir::ModuleOp module, llvm::StringRef strategy = "auto");

  /// The address of a public function, which follows C's conventions.
  llvm::Expected<void *> lookup(llvm::StringRef name);

  const Target &getTarget() const { return target; }

private:
  Jit(Target target, std::unique_ptr<llvm::orc::LLJIT> engine);

  Target target;
  std::unique_ptr<llvm::orc::LLJIT> engine;
};

} // namespace hpf

#endif // HPF_DRIVER_JIT_H
