//===- Main.h - Ending a program before it returns --------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_MAIN_H
#define HPF_LIB_RUNTIME_MAIN_H

namespace hpf::runtime {

/// Does what `hpfRunMain` does once the program has returned, for a caller that
/// will exit. Unless it `isCertain` that all ranks call this, it waits a moment
/// for them. Returns false, having done nothing, if they do not come or if
/// `hpfRunMain` is not running.
bool endMain(bool isCertain);

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_MAIN_H
