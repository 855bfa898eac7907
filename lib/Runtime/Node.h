//===- Node.h - Ranks that read each other's storage ------------*- C++ -*-===//
//
// An owner offers a block to a reader, and leaves it alone until the reader has
// released it. Each ordered pair of members has its own two counters, so a rank
// waits for its partners only.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_NODE_H
#define HPF_LIB_RUNTIME_NODE_H

#include "Settings.h"
#include "SharedPool.h"

#include <algorithm>
#include <atomic>

namespace hpf::runtime {

class Node {
public:
  /// Collective over `machine`, whose ranks share memory. `rank` is the
  /// caller's in its context. Returns null if it is alone, or if there is too
  /// little shared memory.
  static std::unique_ptr<Node> create(MPI_Comm machine, int64_t rank,
                                      const Settings &settings);

  Node(MPI_Comm members, int64_t rank, std::unique_ptr<Segment> mail,
       int64_t limit);
  Node(const Node &) = delete;
  Node &operator=(const Node &) = delete;
  ~Node();

  /// The context's rank of each member, in ascending order.
  std::span<const int64_t> getRanks() const { return ranks; }
  bool contains(int64_t rank) const {
    return std::ranges::binary_search(ranks, rank);
  }

  SharedPool &getPool() { return *pool; }
  char *addressOf(const SharedPool::Block &block) const {
    return pool->addressOf(self, block);
  }

  void offer(int64_t reader, const SharedPool::Block &block) {
    Mailbox &box = mailbox(self, reader);
    box.block = block;
    box.offers.store(++counts[reader].offered, std::memory_order_release);
  }

  bool hasOffer(int64_t owner) const {
    return mailbox(owner, self).offers.load(std::memory_order_acquire) >
           counts[owner].released;
  }

  /// Valid once `hasOffer` has been true.
  char *getOffer(int64_t owner) const {
    return pool->addressOf(owner, mailbox(owner, self).block);
  }

  void release(int64_t owner) {
    mailbox(owner, self)
        .releases.store(++counts[owner].released, std::memory_order_release);
  }

  bool isReleased(int64_t reader) const {
    return mailbox(self, reader).releases.load(std::memory_order_acquire) ==
           counts[reader].offered;
  }

private:
  /// Each half has one writer, and a pair of cache lines to itself because
  /// processors fetch those together.
  struct Mailbox {
    alignas(128) std::atomic<int64_t> offers;
    SharedPool::Block block;
    alignas(128) std::atomic<int64_t> releases;
  };

  /// What this rank has written to its mailboxes with one member.
  struct Counts {
    int64_t offered = 0;
    int64_t released = 0;
  };

  Mailbox &mailbox(int64_t owner, int64_t reader) const {
    return reinterpret_cast<Mailbox *>(mail->partOf(owner))[reader];
  }

  MPI_Comm members;
  int self = 0;
  std::vector<int64_t> ranks;
  std::vector<Counts> counts;
  std::unique_ptr<Segment> mail;
  std::unique_ptr<SharedPool> pool;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_NODE_H
