//===- Inputs.h - What hpfc does with each kind of file ---------*- C++ -*-===//

#ifndef TOOLS_HPFC_INPUTS_H
#define TOOLS_HPFC_INPUTS_H

#include "hpf/Driver/Compiler.h"

namespace hpf {

enum class InputKind { MLIR, Fortran, C, CXX, ForLinker };

/// Goes by the suffix, and failing that by the contents.
InputKind classifyInput(llvm::StringRef path, llvm::StringRef contents);

/// Runs hpf-flang, which lies in `toolDirectory`, and hands what it makes to
/// `compiler`.
llvm::Error addFortran(Compiler &compiler, llvm::StringRef path,
                       llvm::StringRef toolDirectory);

/// Runs Clang on a C or C++ file.
llvm::Error compileC(llvm::StringRef path, InputKind kind,
                     llvm::StringRef object);

} // namespace hpf

#endif // TOOLS_HPFC_INPUTS_H
