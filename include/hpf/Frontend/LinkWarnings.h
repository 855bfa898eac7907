//===- LinkWarnings.h - Warnings that await the linker ----------*- C++ -*-===//
//
// An object file holds such a warning as a string of five lines: the symbol of
// a 64-bit word, a mask, a number, a place and a message. The warning applies
// if the masked word equals the number once the program is linked.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_FRONTEND_LINKWARNINGS_H
#define HPF_FRONTEND_LINKWARNINGS_H

#include "llvm/ADT/StringRef.h"

namespace hpf {

/// Starts the symbol of each such string.
inline constexpr llvm::StringLiteral kLinkWarningPrefix = "hpf.warning.";

} // namespace hpf

#endif // HPF_FRONTEND_LINKWARNINGS_H
