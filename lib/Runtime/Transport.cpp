//===- Transport.cpp - Messages between the ranks of a context ------------===//

#include "Transport.h"

#include "hpf/Layout/Arithmetic.h"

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
