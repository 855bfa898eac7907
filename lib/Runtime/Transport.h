//===- Transport.h - Messages between the ranks of a context ----*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_TRANSPORT_H
#define HPF_LIB_RUNTIME_TRANSPORT_H

#include "Settings.h"

#include <memory>
#include <mpi.h>

namespace hpf::runtime {

class Node;

/// Sends and receives that are waited for together. Between two ranks they
/// match in the order in which they start.
class Transfers {
public:
  virtual ~Transfers() = default;

  virtual void send(int64_t peer, const void *data, int64_t bytes) = 0;
  virtual void receive(int64_t peer, void *data, int64_t bytes) = 0;

  /// Whether all have completed. Drives progress.
  virtual bool test() = 0;
};

class Transport {
public:
  Transport(int64_t rank, int64_t size) : rank(rank), size(size) {}
  virtual ~Transport() = default;

  virtual std::unique_ptr<Transfers> makeTransfers() = 0;

  /// The ranks whose memory this one can read, or null if there are none.
  virtual Node *getNode() { return nullptr; }

  /// Lets others get on, after `polls` polls in vain.
  virtual void idle(int64_t polls) = 0;

  template <typename Condition>
  void waitUntil(Condition isMet) {
    for (int64_t polls = 1; !isMet(); ++polls)
      idle(polls);
  }

  void wait(Transfers &transfers) {
    waitUntil([&] { return transfers.test(); });
  }

  /// Waits for the note of a member of the node.
  void takeNote(int64_t member, void *data, int64_t bytes);

  void broadcast(int64_t root, void *data, int64_t bytes);

  /// Replaces each value by the largest that any rank has in its place.
  void agreeOnLargest(std::span<uint64_t> values);

  const int64_t rank;
  const int64_t size;
};

/// Collective. Gives every rank the `settings` of rank 0.
std::unique_ptr<Transport> createMPITransport(MPI_Comm communicator,
                                              Settings &settings);

/// Drops what is sent, and completes receives without writing.
std::unique_ptr<Transport> createSoloTransport(int64_t rank, int64_t size);

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_TRANSPORT_H
