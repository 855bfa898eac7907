//===- Target.h - Machine code for one processor ----------------*- C++ -*-===//

#ifndef HPF_DRIVER_TARGET_H
#define HPF_DRIVER_TARGET_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"

namespace hpf {

class Target {
public:
  /// `processor` is one of LLVM's names for an x86-64 processor, or "native".
  static llvm::Expected<Target> create(llvm::StringRef processor,
                                       unsigned optimizationLevel = 3);

  /// 16, 32 or 64; by default the width of the widest vector that the processor
  /// can permute.
  int64_t getVectorBytes() const { return vectorBytes; }
  void setVectorBytes(int64_t bytes) { vectorBytes = bytes; }

  const llvm::TargetMachine &getMachine() const { return *machine; }
  const llvm::Triple &getTriple() const { return machine->getTargetTriple(); }
  llvm::DataLayout getDataLayout() const { return machine->createDataLayout(); }

  /// For code whose caller looks at the processor itself.
  void omitProcessorCheck() { checksProcessor = false; }

  /// Optimises `module` for the processor, and makes it refuse to start on one
  /// that lacks its instructions.
  llvm::Error optimize(llvm::Module &module) const;

  /// Returns position-independent assembly or object code.
  std::string emit(llvm::Module &module, llvm::CodeGenFileType type) const;

private:
  explicit Target(std::unique_ptr<llvm::TargetMachine> owned);

  std::unique_ptr<llvm::TargetMachine> machine;
  int64_t vectorBytes;
  bool checksProcessor = true;
};

} // namespace hpf

#endif // HPF_DRIVER_TARGET_H
