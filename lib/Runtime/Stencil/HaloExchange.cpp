//===- HaloExchange.cpp - Refreshing halos --------------------------------===//

#include "HaloExchange.h"

#include "../Context.h"
#include "../Node.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

/// The trays have a slot for every member of the node.
static int64_t getSlotBytes(const Node &node) {
  return Node::kTrays * node.getTrayBytes() / std::ssize(node.getRanks()) /
         kCacheLineBytes * kCacheLineBytes;
}

void HaloExchange::listMessages(Routes routes,
                                std::vector<Message> &messages) const {
  messages.clear();
  for (const Array *array : arrays)
    for (const HaloRoute &route : *array->halo.*routes) {
      auto message = std::ranges::find(messages, route.peer, &Message::peer);
      if (message == messages.end())
        message = messages.insert(message, {route.peer});
      message->bytes += route.bytes;
    }
  const Node *node = context.transport->getNode();
  for (Message &message : messages)
    if (node && message.bytes <= getSlotBytes(*node) &&
        message.peer != context.getRank() && node->contains(message.peer))
      message.member = node->memberOf(message.peer);
}

bool HaloExchange::assignBuffers() {
  auto forEachPrivate = [&](auto visit) {
    for (auto *messages : {&outgoing, &incoming})
      for (Message &message : *messages)
        if (message.member < 0)
          visit(message, roundUp(message.bytes, kCacheLineBytes));
  };
  int64_t total = 0;
  forEachPrivate([&](Message &, int64_t bytes) { total += bytes; });
  if (total == 0)
    return true;
  buffer = buffers.take(total);
  char *next = buffer.get();
  if (!next)
    return false;
  forEachPrivate([&](Message &message, int64_t bytes) {
    message.data = std::exchange(next, next + bytes);
  });
  return true;
}

void HaloExchange::copy(const Message &message, Routes routes) const {
  Elements packed = {message.data};
  for (const Array *array : arrays)
    for (const HaloRoute &route : *array->halo.*routes) {
      if (route.peer != message.peer)
        continue;
      for (const Patch &patch : route.patches) {
        int64_t elements = 1;
        for (int64_t index = 0; index < array->rank; ++index)
          packed.strides[index] =
              std::exchange(elements, elements * patch.counts[index]);
        bool packs = routes == &Halo::outgoing;
        copyBox(packs ? packed : patch.elements,
                packs ? patch.elements : packed, patch.counts, array->rank,
                array->elementBytes);
        packed.data += elements * array->elementBytes;
      }
    }
}

bool HaloExchange::start(std::span<Array *const> stale) {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  Node *node = context.transport->getNode();
  if (!transfers)
    transfers = context.transport->makeTransfers();

  awaitReaders();
  arrays.assign(stale.begin(), stale.end());
  listMessages(&Halo::outgoing, outgoing);
  listMessages(&Halo::incoming, incoming);
  if (!assignBuffers())
    return false;

  int64_t rank = context.getRank();
  for (const Message &message : incoming)
    if (message.member < 0 && message.peer != rank)
      transfers->receive(message.peer, message.data, message.bytes);
  for (Message &message : outgoing) {
    if (message.member >= 0)
      message.data = node->getTrays() + message.member * getSlotBytes(*node);
    copy(message, &Halo::outgoing);
    if (message.member >= 0)
      node->offerFromTray(message.member, message.data);
    else if (message.peer != rank)
      transfers->send(message.peer, message.data, message.bytes);
    else
      std::ranges::find(incoming, rank, &Message::peer)->data = message.data;
  }
  return true;
}

void HaloExchange::finish() {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  Transport &transport = *context.transport;
  Node *node = transport.getNode();
  transport.wait(*transfers);
  for (Message &message : incoming) {
    if (message.member >= 0) {
      transport.waitUntil([&] { return node->hasOffer(message.member); });
      message.data = node->getOffer(message.member);
    }
    copy(message, &Halo::incoming);
    if (message.member >= 0)
      node->release(message.member);
    if (message.peer != transport.rank) {
      context.meter.costs.bytes += message.bytes;
      context.meter.costs.messages += message.member < 0 ? 1 : 0;
    }
  }
  arrays.clear();
  buffer.reset();
}

void HaloExchange::awaitReaders() {
  Transport &transport = *context.transport;
  for (const Message &message : outgoing)
    if (message.member >= 0)
      transport.waitUntil(
          [&] { return transport.getNode()->isReleased(message.member); });
  outgoing.clear();
}

void HaloExchange::settle() {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  awaitReaders();
  buffers.trim();
}
