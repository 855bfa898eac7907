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
#include <cstring>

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

  static constexpr int64_t kNoteBytes = 56;

  /// Two members swap a few bytes: each posts a note, and then takes the
  /// other's.
  void postNote(int64_t reader, const char *data, int64_t bytes) {
    int64_t number = ++counts[reader].notes;
    Note &note = mailbox(self, reader).notes[number % 2];
    std::memcpy(note.data, data, bytes);
    note.number.store(number, std::memory_order_release);
  }

  /// Returns null until the note has come.
  const char *findNote(int64_t writer) const {
    int64_t number = counts[writer].notes;
    const Note &note = mailbox(writer, self).notes[number % 2];
    return note.number.load(std::memory_order_acquire) == number ? note.data
                                                                 : nullptr;
  }

private:
  struct alignas(128) Note {
    std::atomic<int64_t> number;
    char data[kNoteBytes];
  };

  /// Each half has one writer, and a pair of cache lines to itself because
  /// processors fetch those together.
  struct Mailbox {
    alignas(128) std::atomic<int64_t> offers;
    SharedPool::Block block;
    alignas(128) std::atomic<int64_t> releases;
    /// A writer is at most one note ahead of its reader.
    Note notes[2];
  };

  /// What this rank has written to its mailboxes with one member.
  struct Counts {
    int64_t offered = 0;
    int64_t released = 0;
    int64_t notes = 0;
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
