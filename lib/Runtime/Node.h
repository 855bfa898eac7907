//===- Node.h - Ranks that read each other's storage ------------*- C++ -*-===//
//
// An owner offers a block to a reader, and leaves it alone until the reader has
// released it. Each ordered pair of members has its own two counters, so a rank
// waits for its partners only. A block is pooled storage, or lies on one of the
// owner's trays, where it packs what others cannot read in place.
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
  /// How many offers a pair may have open.
  static constexpr int64_t kMaxOffers = 4;
  /// How many trays of the largest size a member has room for.
  static constexpr int64_t kTrays = 4;

  /// Collective over `machine`, whose ranks share memory. `rank` is the
  /// caller's in its context. Returns null if it is alone, or if there is too
  /// little shared memory.
  static std::unique_ptr<Node> create(MPI_Comm machine, int64_t rank,
                                      int64_t numRanks,
                                      const Settings &settings);

  Node(MPI_Comm members, int64_t rank, std::unique_ptr<Segment> mail,
       int64_t trayBytes, int64_t limit);
  Node(const Node &) = delete;
  Node &operator=(const Node &) = delete;
  ~Node();

  /// The context's rank of each member, in ascending order.
  std::span<const int64_t> getRanks() const { return ranks; }
  bool contains(int64_t rank) const {
    return std::ranges::binary_search(ranks, rank);
  }

  int64_t memberOf(int64_t rank) const {
    return std::ranges::lower_bound(ranks, rank) - ranks.begin();
  }

  SharedPool &getPool() { return *pool; }
  char *addressOf(const SharedPool::Block &block) const {
    return pool->addressOf(self, block);
  }

  int64_t getTrayBytes() const { return trayBytes; }
  char *getTrays() const { return mail->partOf(self); }

  bool canOffer(int64_t reader) const {
    return isReleased(reader, counts[reader].offered - kMaxOffers + 1);
  }

  /// These return the offer's number.
  int64_t offer(int64_t reader, const SharedPool::Block &block) {
    Mailbox &box = mailbox(self, reader);
    int64_t &offered = counts[reader].offered;
    box.blocks[offered % kMaxOffers] = block;
    box.offers.store(++offered, std::memory_order_release);
    return offered;
  }
  int64_t offerFromTray(int64_t reader, const char *address) {
    return offer(reader, {kOnTrays, address - getTrays()});
  }

  /// These three concern the oldest offer that this rank has not released.
  bool hasOffer(int64_t owner) const {
    return mailbox(owner, self).offers.load(std::memory_order_acquire) >
           counts[owner].released;
  }

  /// Valid once `hasOffer` has been true.
  char *getOffer(int64_t owner) const {
    const SharedPool::Block &block =
        mailbox(owner, self).blocks[counts[owner].released % kMaxOffers];
    return block.segment == kOnTrays ? mail->partOf(owner) + block.offset
                                     : pool->addressOf(owner, block);
  }

  void release(int64_t owner) {
    mailbox(owner, self)
        .releases.store(++counts[owner].released, std::memory_order_release);
  }

  bool isReleased(int64_t reader, int64_t offer) const {
    return mailbox(self, reader).releases.load(std::memory_order_acquire) >=
           offer;
  }
  bool isReleased(int64_t reader) const {
    return isReleased(reader, counts[reader].offered);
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

  static constexpr int64_t kOnTrays = -1;

  /// Each half has one writer, and a pair of cache lines to itself because
  /// processors fetch those together.
  struct Mailbox {
    alignas(128) std::atomic<int64_t> offers;
    std::array<SharedPool::Block, kMaxOffers> blocks;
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
    return reinterpret_cast<Mailbox *>(mail->partOf(owner) +
                                       kTrays * trayBytes)[reader];
  }

  MPI_Comm members;
  int self = 0;
  std::vector<int64_t> ranks;
  std::vector<Counts> counts;
  /// Each member's trays, and then its mailboxes.
  std::unique_ptr<Segment> mail;
  int64_t trayBytes;
  std::unique_ptr<SharedPool> pool;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_NODE_H
