//===- Linker.h - Executables from objects ----------------------*- C++ -*-===//

#ifndef HPF_DRIVER_LINKER_H
#define HPF_DRIVER_LINKER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hpf {

/// Links `inputs`, which are objects, libraries and `-l` or `-L` flags, with
/// the runtime in `runtimeDirectory` and with MPI. The linker reports to
/// stderr.
llvm::Error linkExecutable(llvm::ArrayRef<std::string> inputs,
                           llvm::StringRef runtimeDirectory,
                           llvm::StringRef output);

} // namespace hpf

#endif // HPF_DRIVER_LINKER_H
