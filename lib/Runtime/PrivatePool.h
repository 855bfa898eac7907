//===- PrivatePool.h - Private memory that is used again --------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_PRIVATEPOOL_H
#define HPF_LIB_RUNTIME_PRIVATEPOOL_H

#include <cstdint>
#include <vector>

namespace hpf::runtime {

/// Keeps large blocks that arrays have left, since the system takes longer to
/// clear new pages than most statements take to write them.
class PrivatePool {
public:
  PrivatePool() = default;
  PrivatePool(const PrivatePool &) = delete;
  PrivatePool &operator=(const PrivatePool &) = delete;
  ~PrivatePool() { shrinkTo(0); }

  /// As `allocateElements`.
  char *allocate(int64_t bytes);
  void free(char *data, int64_t bytes);
  /// Gives back the oldest idle blocks until the rest have at most `bytes`.
  void shrinkTo(int64_t bytes);

private:
  struct Block {
    char *data;
    int64_t bytes;
  };

  std::vector<Block> idle;
  int64_t idleBytes = 0;
  int64_t usedBytes = 0;
  int64_t peakBytes = 0;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_PRIVATEPOOL_H
