//===- SharedPool.h - Storage that a node's ranks can all read --*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_SHAREDPOOL_H
#define HPF_LIB_RUNTIME_SHAREDPOOL_H

#include <cstdint>
#include <map>
#include <memory>
#include <mpi.h>
#include <optional>
#include <vector>

namespace hpf::runtime {

/// An MPI shared window, of which each rank owns a part. Creating and
/// destroying one is collective.
class Segment {
public:
  /// Returns null on every rank if the parts add up to more than `limit`, or
  /// more than the system can back with memory.
  static std::unique_ptr<Segment> create(MPI_Comm node, int64_t ownBytes,
                                         int64_t limit);

  Segment() = default;
  Segment(const Segment &) = delete;
  Segment &operator=(const Segment &) = delete;
  ~Segment() { MPI_Win_free(&window); }

  /// Aligned to a page.
  char *partOf(int64_t member) const { return parts[member]; }
  int64_t getTotalBytes() const { return totalBytes; }

private:
  MPI_Win window = MPI_WIN_NULL;
  std::vector<char *> parts;
  int64_t totalBytes = 0;
};

/// Hands out blocks of segments, because making a segment takes milliseconds.
class SharedPool {
public:
  /// Means the same to every rank, given its owner.
  struct Block {
    int64_t segment = 0;
    int64_t offset = 0;
    int64_t bytes = 0;
  };

  SharedPool(MPI_Comm node, int64_t limit) : node(node), limit(limit) {}

  /// Collective. Fails on all ranks or on none.
  std::optional<Block> allocate(int64_t bytes);

  /// Local.
  void free(const Block &block);

  char *addressOf(int64_t owner, const Block &block) const {
    return block.bytes == 0
               ? nullptr
               : arenas[block.segment].segment->partOf(owner) + block.offset;
  }

private:
  /// This rank's part of a segment.
  struct Arena {
    std::unique_ptr<Segment> segment;
    int64_t blocks = 0;
    /// From offsets to lengths.
    std::map<int64_t, int64_t> gaps;
  };

  std::optional<Block> takeGap(int64_t bytes);
  void releaseIdleSegments();
  bool grow(int64_t bytes);

  MPI_Comm node;
  int64_t limit;
  /// A released segment leaves a vacancy, so that the others keep their place.
  std::vector<Arena> arenas;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_SHAREDPOOL_H
