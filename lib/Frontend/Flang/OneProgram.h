//===- OneProgram.h - Make all ranks act as one program ---------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_FLANG_ONEPROGRAM_H
#define HPF_LIB_FRONTEND_FLANG_ONEPROGRAM_H

namespace llvm {
class Module;
} // namespace llvm

namespace hpf::fortran {

/// Redirects the calls through which a Fortran program meets the outside world
/// to their wrappers in lib/Frontend/Runtime, and starts the main program under
/// the runtime.
void makeOneProgram(llvm::Module &module);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_FLANG_ONEPROGRAM_H
