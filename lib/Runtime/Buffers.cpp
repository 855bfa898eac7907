//===- Buffers.cpp - Memory for messages ----------------------------------===//

#include "Buffers.h"

#include "Memory.h"

using namespace hpf::runtime;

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
    } else {
      constexpr int64_t kSmallestBlock = int64_t{272} << 10;
      int64_t size = std::max(bytes + bytes / 16, kSmallestBlock);
      char *memory = allocateElements(size);
      if (!memory)
        return nullptr;
      blocks.push_back({{memory, std::free}, size});
      totalBytes += size;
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
