//===- PrivatePool.cpp - Private memory that is used again ----------------===//

#include "PrivatePool.h"
#include "Memory.h"

#include <algorithm>
#include <array>
#include <sys/resource.h>

using namespace hpf::runtime;

constexpr int64_t kMaxIdleBytes = int64_t{256} << 20;
/// How far idle blocks may raise the peak: by a quarter, and at most so much.
constexpr int64_t kMaxExcessBytes = int64_t{32} << 20;

/// Under a limit, idle blocks could make any other allocation fail.
static bool isMemoryLimited() {
  return std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto kind) {
    rlimit limit = {};
    return getrlimit(kind, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
  });
}

char *PrivatePool::allocate(int64_t bytes) {
  if (bytes < kHugePageBytes)
    return allocateElements(bytes);

  char *data = nullptr;
  if (auto block = std::ranges::find(idle, bytes, &Block::bytes);
      block != idle.end()) {
    data = block->data;
    idleBytes -= bytes;
    idle.erase(block);
  } else {
    int64_t peak = std::max(peakBytes, usedBytes + bytes);
    shrinkTo(peak + std::min(peak / 4, kMaxExcessBytes) - usedBytes - bytes);
    data = allocateElements(bytes);
  }
  usedBytes += data ? bytes : 0;
  peakBytes = std::max(peakBytes, usedBytes);
  return data;
}

void PrivatePool::free(char *data, int64_t bytes) {
  if (!data || bytes < kHugePageBytes)
    return std::free(data);
  usedBytes -= bytes;
  idleBytes += bytes;
  idle.push_back({data, bytes});
  shrinkTo(isMemoryLimited() ? 0 : kMaxIdleBytes);
}

void PrivatePool::shrinkTo(int64_t bytes) {
  for (; idleBytes > bytes; idle.erase(idle.begin())) {
    idleBytes -= idle.front().bytes;
    std::free(idle.front().data);
  }
}
