//===- Nesting.h - A limit on the nesting of MLIR text ----------*- C++ -*-===//

#ifndef HPF_DRIVER_NESTING_H
#define HPF_DRIVER_NESTING_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace hpf {

inline constexpr size_t kMaxNesting = 256;

/// Refuses text whose brackets nest more deeply, since MLIR's parser and most
/// passes recurse into them.
llvm::Error checkNesting(llvm::MemoryBufferRef source);

} // namespace hpf

#endif // HPF_DRIVER_NESTING_H
