//===- Memory.h - Private memory for elements -------------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_MEMORY_H
#define HPF_LIB_RUNTIME_MEMORY_H

#include "hpf/Layout/Arithmetic.h"
#include "hpf/Layout/Instructions.h"

#include <cstdlib>
#include <sys/mman.h>

namespace hpf::runtime {

inline constexpr int64_t kHugePageBytes = int64_t{2} << 20;

/// Returns memory for `std::free` that starts a cache line, or null. Large
/// blocks ask for huge pages, which cut the cost of their first use.
inline char *allocateElements(int64_t bytes) {
  bool isLarge = bytes >= kHugePageBytes;
  void *data = nullptr;
  if (posix_memalign(&data, isLarge ? kHugePageBytes : layout::kCacheLineBytes,
                     std::max<int64_t>(bytes, 1)) != 0)
    return nullptr;
  if (isLarge)
    madvise(data, bytes, MADV_HUGEPAGE);
  return static_cast<char *>(data);
}

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_MEMORY_H
