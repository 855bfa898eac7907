//===- Router.h - Taking iterations to their owners -------------*- C++ -*-===//
//
// A rank sorts its iterations into one bucket for each owner. When a bucket is
// nearly full, all ranks exchange theirs in a *round*, and each serves what it
// got in the order of the senders. So buffers have a fixed size whatever the
// indices are, and the order of updates does not depend on timing. Ranks of
// one node read each other's buckets in place.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_INTRINSICS_ROUTER_H
#define HPF_LIB_RUNTIME_INTRINSICS_ROUTER_H

#include "Intrinsic.h"

namespace hpf::runtime {

/// What an indirect statement does in each iteration.
struct Indirection {
  const IndirectKernels &kernels;
  bool isRead;
  /// The source of a write, if that is a scalar.
  char *scalar;
  const ArraySection &indexed;
  std::span<const ArraySection> indices;
};

class Router {
public:
  /// No rank has more than `iterations`, which is positive.
  Router(const Indirection &indirection, const int64_t *origins,
         int64_t iterations);
  Router(const Router &) = delete;
  Router &operator=(const Router &) = delete;
  ~Router();

  /// How many iterations one round is sure to take.
  int64_t getCapacity() const { return capacity; }

  /// Serves the others until all lower ranks have called `finish`.
  void waitForTurn();

  void add(Batch batch);

  /// Collective. Returns once the rank has served all iterations of all ranks,
  /// and has the results of its own. More may be added afterwards.
  void finish();

  /// The elements that this rank has read or updated.
  int64_t accesses = 0;

private:
  /// What a rank tells each other at the start of a round.
  struct Header {
    int64_t count = 0;
    int64_t hasMore = 0;
  };

  struct Peer {
    static constexpr int64_t kNoBucket = -1;

    /// The bucket that it gets. Replicas get the same.
    int64_t bucket = kNoBucket;
    /// Its number in the node, if it reads the buckets where they lie.
    std::optional<int64_t> member;
    Header sent;
    Header received;
  };

  /// A slot for each rank.
  struct Slots {
    char *operator[](int64_t rank) const { return start + rank * bytes; }

    char *start = nullptr;
    int64_t bytes = 0;
  };

  void allocateSlots();
  void meetNeighbours();
  void emptyBuckets();
  int64_t countRecords(int64_t bucket) const;
  void runRound(bool hasMore);
  void exchangeRecords(bool hasMore);
  void serve(int64_t sender);
  void serve(char *records, int64_t sender);
  void deliverReplies();
  void receive(int64_t sender, char *data, int64_t bytes);
  void wait();
  template <typename Condition>
  void waitUntil(Condition isMet);
  bool hasAnyMore(int64_t ranks) const;

  const Indirection &indirection;
  Context &context;
  const int64_t self;
  const int64_t elementBytes;
  IndexedArray array;
  /// Whether each rank holds every element that it may select.
  bool isLocal;

  std::unique_ptr<Transfers> transfers;
  std::vector<Peer> peers;
  std::vector<Bucket> buckets;
  int64_t recordBytes = 0;
  int64_t capacity = layout::kNever;
  /// How many more iterations every bucket is known to have room for.
  int64_t room = 0;
  std::shared_ptr<char[]> memory;
  /// Unless the node is null, `outgoing` lies in this block of its pool.
  Node *node = nullptr;
  SharedPool::Block block;
  Slots outgoing;
  Slots incoming;
  /// For reads only.
  Slots targets;
  Slots answers;
  Slots replies;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_INTRINSICS_ROUTER_H
