//===- Transport.cpp - Messages between the ranks of a context ------------===//

#include "Transport.h"

#include "Node.h"
#include "hpf/Layout/Arithmetic.h"

#include <algorithm>
#include <vector>

using namespace hpf;
using namespace hpf::runtime;

void Transport::broadcast(int64_t root, void *data, int64_t bytes) {
  // A binomial tree: each round doubles the ranks that have the data.
  std::unique_ptr<Transfers> transfers = makeTransfers();
  int64_t position = layout::floorMod(rank - root, size);
  for (int64_t have = 1; have < size; have *= 2) {
    if (position < have && position + have < size) {
      transfers->send((rank + have) % size, data, bytes);
    } else if (position >= have && position < 2 * have) {
      transfers->receive(layout::floorMod(rank - have, size), data, bytes);
      wait(*transfers);
    }
  }
  wait(*transfers);
}

void Transport::takeNote(int64_t member, void *data, int64_t bytes) {
  const Node &node = *getNode();
  waitUntil([&] { return node.findNote(member); });
  std::memcpy(data, node.findNote(member), bytes);
}

void Transport::agreeOnLargest(std::span<uint64_t> values) {
  if (size == 1)
    return;
  std::vector<uint64_t> others(values.size());
  auto bytes = static_cast<int64_t>(values.size_bytes());
  auto includeOthers = [&] {
    for (size_t index = 0; index < values.size(); ++index)
      values[index] = std::max(values[index], others[index]);
  };

  Node *node = getNode();
  if (node && std::ssize(node->getRanks()) == size &&
      bytes <= Node::kNoteBytes) {
    for (int64_t distance = 1; distance < size; ++distance)
      node->postNote((rank + distance) % size,
                     reinterpret_cast<const char *>(values.data()), bytes);
    for (int64_t distance = 1; distance < size; ++distance) {
      takeNote((rank + distance) % size, others.data(), bytes);
      includeOthers();
    }
    return;
  }

  // Up a binomial tree to rank 0, and down again.
  std::unique_ptr<Transfers> transfers = makeTransfers();
  int64_t distance = 1;
  for (; rank % (2 * distance) == 0 && distance < size; distance *= 2) {
    if (rank + distance >= size)
      continue;
    transfers->receive(rank + distance, others.data(), bytes);
    wait(*transfers);
    includeOthers();
  }
  if (rank != 0)
    transfers->send(rank - distance, values.data(), bytes);
  wait(*transfers);
  broadcast(0, values.data(), bytes);
}

namespace {
struct SoloTransfers final : Transfers {
  void send(int64_t, const void *, int64_t) override {}
  void receive(int64_t, void *, int64_t) override {}
  bool test() override { return true; }
};

struct SoloTransport final : Transport {
  using Transport::Transport;

  std::unique_ptr<Transfers> makeTransfers() override {
    return std::make_unique<SoloTransfers>();
  }
  void idle(int64_t) override {}
};
} // namespace

std::unique_ptr<Transport> runtime::createSoloTransport(int64_t rank,
                                                        int64_t size) {
  return std::make_unique<SoloTransport>(rank, size);
}
