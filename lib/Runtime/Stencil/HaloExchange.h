//===- HaloExchange.h - Refreshing halos ------------------------*- C++ -*-===//
//
// All that goes to one rank forms one message. On a node, a short message is
// packed onto the sender's trays and unpacked from there.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_STENCIL_HALOEXCHANGE_H
#define HPF_LIB_RUNTIME_STENCIL_HALOEXCHANGE_H

#include "../Buffers.h"
#include "../Transport.h"
#include "Halo.h"

namespace hpf::runtime {

class HaloExchange {
public:
  explicit HaloExchange(Context &context) : context(context) {}

  /// Sends what the halos of `stale` need; collective. The arrays may be
  /// written as soon as it returns. Fails if there is no memory.
  bool start(std::span<Array *const> stale);

  bool isPending() const { return !arrays.empty(); }

  /// Waits for the messages, and stores them in the halos.
  void finish();

  /// Leaves the transport ready for other statements.
  void settle();

private:
  struct Message {
    int64_t peer = 0;
    int64_t bytes = 0;
    /// The peer's number on this node if the message is shared, or else -1.
    int64_t member = -1;
    char *data = nullptr;
  };

  using Routes = std::vector<HaloRoute> Halo::*;

  void listMessages(Routes routes, std::vector<Message> &messages) const;
  bool assignBuffers();
  void copy(const Message &message, Routes routes) const;
  void awaitReaders();

  Context &context;
  std::vector<Array *> arrays;
  std::vector<Message> outgoing;
  std::vector<Message> incoming;
  std::unique_ptr<Transfers> transfers;
  Buffers buffers;
  std::shared_ptr<char> buffer;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STENCIL_HALOEXCHANGE_H
