//===- SharedPool.cpp - Storage that a node's ranks can all read ----------===//

#include "SharedPool.h"
#include "QuietArithmetic.h"

#include "hpf/Layout/Arithmetic.h"
#include "hpf/Layout/Instructions.h"

#include <cerrno>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

using namespace hpf::layout;
using namespace hpf::runtime;

static int64_t agree(MPI_Comm node, MPI_Op op, int64_t value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, op, node);
  return value;
}

//===----------------------------------------------------------------------===//
// Segment
//===----------------------------------------------------------------------===//

/// What is free where MPI keeps its windows, less what MPI itself may need for
/// the messages of `members` ranks.
static int64_t findRoom(int members) {
  constexpr int64_t kReservePerRank = int64_t{8} << 20;
  struct statvfs status = {};
  if (statvfs("/dev/shm", &status) != 0)
    return 0;
  return static_cast<int64_t>(status.f_bavail * status.f_frsize) -
         members * kReservePerRank;
}

std::unique_ptr<Segment> Segment::create(MPI_Comm node, int64_t ownBytes,
                                         int64_t limit) {
  int self = 0;
  int members = 0;
  MPI_Comm_rank(node, &self);
  MPI_Comm_size(node, &members);
  int64_t pageBytes = sysconf(_SC_PAGESIZE);
  ownBytes = roundUp(ownBytes, pageBytes);

  // A window that is too large makes MPI abort or hang, so ask first.
  int64_t room = agree(node, MPI_MIN, std::min(limit, findRoom(members)));
  if (agree(node, MPI_MAX, ownBytes) > room)
    return nullptr;
  int64_t totalBytes = agree(node, MPI_SUM, ownBytes);
  if (totalBytes > room)
    return nullptr;

  auto segment = std::make_unique<Segment>();
  segment->totalBytes = totalBytes;
  char *start = nullptr;
  MPI_Win_allocate_shared(ownBytes + pageBytes, 1, MPI_INFO_NULL, node,
                          static_cast<void *>(&start), &segment->window);
  for (int member = 0; member < members; ++member) {
    MPI_Aint bytes = 0;
    int unit = 0;
    MPI_Win_shared_query(segment->window, member, &bytes, &unit,
                         static_cast<void *>(&start));
    auto address = reinterpret_cast<intptr_t>(start);
    segment->parts.push_back(start + (roundUp(address, pageBytes) - address));
  }

  // Claim the pages now. If another job took the room, this fails where a first
  // write would raise SIGBUS. Linux before 5.14 does not know the advice.
  bool isBacked =
      madvise(segment->parts[self], ownBytes, MADV_POPULATE_WRITE) == 0 ||
      errno == EINVAL;
  return agree(node, MPI_MIN, isBacked) ? std::move(segment) : nullptr;
}

//===----------------------------------------------------------------------===//
// SharedPool
//===----------------------------------------------------------------------===//

std::optional<SharedPool::Block> SharedPool::takeGap(int64_t bytes) {
  if (bytes == 0)
    return Block{};
  std::optional<Block> best;
  for (int64_t index = 0; index < std::ssize(arenas); ++index)
    for (auto [offset, length] : arenas[index].gaps)
      if (length >= bytes && (!best || length < best->bytes))
        best = Block{index, offset, length};
  if (!best)
    return std::nullopt;

  Arena &arena = arenas[best->segment];
  ++arena.blocks;
  arena.gaps.erase(best->offset);
  if (best->bytes > bytes)
    arena.gaps.emplace(best->offset + bytes, best->bytes - bytes);
  return Block{best->segment, best->offset, bytes};
}

void SharedPool::free(const Block &block) {
  if (block.bytes == 0)
    return;
  Arena &arena = arenas[block.segment];
  --arena.blocks;
  auto joinNext = [&](auto gap) {
    auto next = arena.gaps.find(gap->first + gap->second);
    if (next == arena.gaps.end())
      return;
    gap->second += next->second;
    arena.gaps.erase(next);
  };
  auto gap = arena.gaps.emplace(block.offset, block.bytes).first;
  joinNext(gap);
  if (gap != arena.gaps.begin())
    joinNext(std::prev(gap));
}

void SharedPool::releaseIdleSegments() {
  std::vector<int64_t> blocks(arenas.size());
  std::ranges::transform(arenas, blocks.begin(), &Arena::blocks);
  MPI_Allreduce(MPI_IN_PLACE, blocks.data(), static_cast<int>(blocks.size()),
                MPI_INT64_T, MPI_MAX, node);
  for (size_t index = 0; index < arenas.size(); ++index)
    if (blocks[index] == 0)
      arenas[index] = {};
}

bool SharedPool::grow(int64_t bytes) {
  // Small arrays share segments, which double up to this size.
  constexpr int64_t kSmallestPart = int64_t{256} << 10;
  constexpr int64_t kDoublings = 3;
  int64_t room = limit;
  int64_t segments = 0;
  for (const Arena &arena : arenas)
    if (arena.segment) {
      room -= arena.segment->getTotalBytes();
      ++segments;
    }
  int64_t partBytes =
      bytes == 0
          ? 0
          : std::max(bytes, kSmallestPart << std::min(segments, kDoublings));
  std::unique_ptr<Segment> segment = Segment::create(node, partBytes, room);
  if (!segment)
    return false;

  auto arena = std::ranges::find_if(
      arenas, [](const Arena &arena) { return !arena.segment; });
  if (arena == arenas.end())
    arena = arenas.emplace(arena);
  arena->segment = std::move(segment);
  if (partBytes != 0)
    arena->gaps.emplace(0, partBytes);
  return true;
}

std::optional<SharedPool::Block> SharedPool::allocate(int64_t bytes) {
  bytes = roundUp(bytes, kCacheLineBytes);
  std::optional<Block> block = takeGap(bytes);
  if (agree(node, MPI_MIN, block.has_value()))
    return block;

  QuietArithmetic quiet;
  releaseIdleSegments();
  if (grow(block ? 0 : bytes))
    return block ? block : takeGap(bytes);
  if (block)
    free(*block);
  return std::nullopt;
}
