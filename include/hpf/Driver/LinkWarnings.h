//===- LinkWarnings.h - Warnings that depend on other files -----*- C++ -*-===//

#ifndef HPF_DRIVER_LINKWARNINGS_H
#define HPF_DRIVER_LINKWARNINGS_H

#include "llvm/Support/Error.h"

namespace hpf {

/// Prints the warnings that apply to `executable`, and fails if there are any
/// and they are errors.
llvm::Error reportLinkWarnings(llvm::StringRef executable, bool areErrors);

} // namespace hpf

#endif // HPF_DRIVER_LINKWARNINGS_H
