//===- Buffers.h - Memory for messages --------------------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_BUFFERS_H
#define HPF_LIB_RUNTIME_BUFFERS_H

#include <cstdint>
#include <deque>
#include <memory>

namespace hpf::runtime {

/// Cuts buffers from a few blocks that it uses over and over, so that they are
/// mapped already and likely to be in the cache.
class Buffers {
public:
  /// The buffer starts a cache line, and lasts as long as the pointer does.
  /// Null if there is no memory.
  std::shared_ptr<char> take(int64_t bytes);

  /// Frees what only a statement with overlap needed. No buffer is in use.
  void trim();

private:
  struct Block {
    std::shared_ptr<char> memory;
    int64_t bytes = 0;
    int64_t used = 0;

    bool isIdle() const { return memory.use_count() == 1; }
  };

  bool addBlock(int64_t bytes);

  /// What new blocks are cut from.
  Block slab;
  std::deque<Block> blocks;
  int64_t totalBytes = 0;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_BUFFERS_H
