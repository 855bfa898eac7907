//===- ProcessorCheck.h - Refuse to run on too old a processor --*- C++ -*-===//

#ifndef HPF_LIB_DRIVER_PROCESSORCHECK_H
#define HPF_LIB_DRIVER_PROCESSORCHECK_H

#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"

namespace hpf {

/// Adds a constructor that prints a message and exits with status 1 if the
/// processor lacks instructions of `subtarget`. It needs only the C library, so
/// it works in any program that the module is linked into.
void addProcessorCheck(llvm::Module &module,
                       const llvm::MCSubtargetInfo &subtarget);

} // namespace hpf

#endif // HPF_LIB_DRIVER_PROCESSORCHECK_H
