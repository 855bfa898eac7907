//===- ScaleTest.cpp - One rank of a very large job -----------------------===//

#include "../../lib/Runtime/Context.h"
#include "hpf/Runtime/ABI.h"

#include "gtest/gtest.h"
#include <set>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

namespace {

/// What one rank does for one statement.
struct Traffic {
  int64_t inFlight = 0;
  int64_t mostInFlight = 0;
  int64_t bytesInFlight = 0;
  int64_t mostBytesInFlight = 0;
  int64_t receivedBytes = 0;
  std::vector<int64_t> receivers;
  int64_t planBytes = 0;
};

/// A transfer lasts until it is waited for.
class CountedTransfers final : public Transfers {
public:
  explicit CountedTransfers(Traffic &traffic) : traffic(traffic) {}

  void send(int64_t peer, const void *, int64_t size) override {
    traffic.receivers.push_back(peer);
    start(size);
  }
  void receive(int64_t, void *, int64_t size) override {
    traffic.receivedBytes += size;
    start(size);
  }
  bool test() override {
    traffic.inFlight -= std::exchange(count, 0);
    traffic.bytesInFlight -= std::exchange(bytes, 0);
    return true;
  }

private:
  void start(int64_t size) {
    ++count;
    bytes += size;
    traffic.mostInFlight = std::max(traffic.mostInFlight, ++traffic.inFlight);
    traffic.mostBytesInFlight =
        std::max(traffic.mostBytesInFlight, traffic.bytesInFlight += size);
  }

  Traffic &traffic;
  int64_t count = 0;
  int64_t bytes = 0;
};

struct CountingTransport final : Transport {
  CountingTransport(Traffic &traffic, int64_t rank, int64_t size)
      : Transport(rank, size), traffic(traffic) {}

  std::unique_ptr<Transfers> makeTransfers() override {
    return std::make_unique<CountedTransfers>(traffic);
  }
  void idle(int64_t) override {}

  Traffic &traffic;
};

} // namespace

constexpr int64_t kElementsOfRank = int64_t{1} << 19;

/// Plans `cyclic(to) = cyclic(from)` and starts its messages, but moves
/// nothing.
static Traffic play(int64_t rank, int64_t numRanks, int64_t to, int64_t from) {
  Traffic traffic;
  HpfContext context(
      std::make_unique<CountingTransport>(traffic, rank, numRanks), {}, {});
  hpfContextMakeCurrent(&context);
  int64_t extent = kElementsOfRank * numRanks;
  auto create = [&](int64_t blockSize) {
    TemplateAxis axis = {extent, Format::Cyclic, blockSize, numRanks};
    return hpfArrayCreate("test", sizeof(double), 1, &extent, 1, &axis, 0);
  };
  Descriptor *target = create(to);
  Descriptor *source = create(from);
  Subscript all = {0, extent - 1};
  Statement *statement = hpfExchangeBegin("test", target, &all, source, &all,
                                          nullptr, Order::Ascending, 64);
  while (hpfNextTile(statement))
    while (hpfNextLines(statement))
      traffic.planBytes = std::max(traffic.planBytes, context.plans.bytes());
  hpfArrayFree(target);
  hpfArrayFree(source);
  hpfContextMakeCurrent(nullptr);
  return traffic;
}

TEST(Scale, PlansAndMessagesStayBounded) {
  for (int64_t numRanks : {16, 1024, 65536})
    for (auto [to, from] : {std::pair<int64_t, int64_t>(kElementsOfRank, 1),
                            {7, kElementsOfRank},
                            {64, 63}}) {
      SCOPED_TRACE(message(numRanks, " ranks, ", from, " to ", to));
      Traffic traffic = play(numRanks / 3, numRanks, to, from);
      EXPECT_GT(traffic.receivedBytes, kElementsOfRank * 7);
      EXPECT_LT(traffic.planBytes, 10 << 20);
      EXPECT_LT(traffic.mostBytesInFlight, 12 << 20);
      EXPECT_LE(traffic.mostInFlight, 1 << 15);
    }
}

TEST(Scale, AllToAllStartsWithDifferentPartners) {
  constexpr int64_t kNumRanks = 64;
  std::set<int64_t> firstReceivers;
  for (int64_t rank = 0; rank < kNumRanks; ++rank)
    firstReceivers.insert(
        play(rank, kNumRanks, kElementsOfRank, 1).receivers[0]);
  EXPECT_GE(firstReceivers.size(), kNumRanks / 2);
}
