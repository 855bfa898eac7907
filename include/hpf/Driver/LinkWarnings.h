//===- LinkWarnings.h - Warnings that depend on other files -----*- C++ -*-===//
//
// An object file holds such a warning as a string of five lines: the symbol of
// a 64-bit word, a mask, a number, a place and a message. The warning applies
// if the masked word equals the number once the program is linked.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_DRIVER_LINKWARNINGS_H
#define HPF_DRIVER_LINKWARNINGS_H

#include "llvm/Support/Error.h"

namespace hpf {

/// Starts the symbol of each such string.
inline constexpr llvm::StringLiteral kLinkWarningPrefix = "hpf.warning.";

/// Prints the warnings that apply to `executable`, and fails if there are any
/// and they are errors.
llvm::Error reportLinkWarnings(llvm::StringRef executable, bool areErrors);

} // namespace hpf

#endif // HPF_DRIVER_LINKWARNINGS_H
