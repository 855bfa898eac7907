//===- Buffers.cpp - Memory for messages ----------------------------------===//

#include "Buffers.h"

#include "Memory.h"

#include <utility>

using namespace hpf::runtime;

/// Blocks are cut from huge pages, which MPI pins or registers much faster.
bool Buffers::addBlock(int64_t bytes) {
  constexpr int64_t kSmallestBlock = int64_t{64} << 10;
  int64_t size = layout::roundUp(bytes + bytes / 16, kSmallestBlock);
  if (size > slab.bytes - slab.used) {
    int64_t slabBytes = bytes < kSmallestBlock / 4
                            ? size
                            : layout::roundUp(size, kHugePageBytes);
    char *memory = allocateElements(slabBytes);
    if (!memory)
      return false;
    slab = {{memory, std::free}, slabBytes};
  }
  // A block counts its users apart from the slab's.
  char *start = slab.memory.get() + std::exchange(slab.used, slab.used + size);
  blocks.push_back({{start, [owner = slab.memory](char *) {}}, size});
  totalBytes += size;
  // A large one must not outlive its block.
  if (slab.bytes > kHugePageBytes)
    slab = {};
  return true;
}

std::shared_ptr<char> Buffers::take(int64_t bytes) {
  // The last block is the one that buffers are being cut from.
  auto hasRoom = [&](const Block &block) {
    return (block.isIdle() ? 0 : block.used) + bytes <= block.bytes;
  };
  if (blocks.empty() || !hasRoom(blocks.back())) {
    // Blocks fall idle in the order of their use, so the first tells.
    while (!blocks.empty() && blocks[0].isIdle() && !hasRoom(blocks[0])) {
      totalBytes -= blocks[0].bytes;
      blocks.pop_front();
    }
    if (!blocks.empty() && blocks[0].isIdle()) {
      blocks.push_back(std::move(blocks[0]));
      blocks.pop_front();
    } else if (!addBlock(bytes)) {
      return nullptr;
    }
  }
  Block &block = blocks.back();
  int64_t start = block.isIdle() ? 0 : block.used;
  block.used = start + layout::roundUp(bytes, layout::kCacheLineBytes);
  return {block.memory, block.memory.get() + start};
}

void Buffers::trim() {
  constexpr int64_t kKeptBytes = int64_t{16} << 20;
  for (; totalBytes > kKeptBytes; blocks.pop_back())
    totalBytes -= blocks.back().bytes;
}
