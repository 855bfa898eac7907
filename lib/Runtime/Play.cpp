//===- Play.cpp - Many ranks in one thread --------------------------------===//
//
// Each rank runs on its own stack until it has to wait. A message is copied
// only once both ends have started it, as with a long message in MPI, so an
// exchange that could deadlock there does so here.
//
//===----------------------------------------------------------------------===//

#include "Context.h"

#include <cstring>
#include <deque>
#include <map>
#include <sys/mman.h>
#include <ucontext.h>

using namespace hpf;
using namespace hpf::runtime;

namespace {
struct PlayedTransfers;

class Stage {
public:
  using Body = void (*)(HpfContext *, void *);

  /// One end of a message.
  struct End {
    PlayedTransfers *transfers;
    /// One of these is null.
    const void *from;
    void *to;
    int64_t bytes;
  };

  Stage(int64_t numRanks, Body body, void *userData)
      : players(numRanks), body(body), userData(userData) {}

  void run();
  void post(int64_t sender, int64_t receiver, End end);
  void suspend() { swapcontext(&players[running].registers, &scheduler); }

private:
  struct Player {
    ucontext_t registers = {};
    HpfContext *context = nullptr;
    bool isReady = false;
  };

  static void enter();
  void wake(int64_t rank);

  static inline thread_local Stage *current = nullptr;

  std::vector<Player> players;
  Body body;
  void *userData;
  ucontext_t scheduler = {};
  std::deque<int64_t> ready;
  int64_t running = 0;
  int64_t finished = 0;
  /// By sender and receiver, the ends that wait for their other end.
  std::multimap<std::pair<int64_t, int64_t>, End> unmatched;
};

struct PlayedTransfers final : Transfers {
  PlayedTransfers(Stage &stage, int64_t rank) : stage(stage), rank(rank) {}

  void send(int64_t peer, const void *data, int64_t bytes) override {
    stage.post(rank, peer, {this, data, nullptr, bytes});
  }
  void receive(int64_t peer, void *data, int64_t bytes) override {
    stage.post(peer, rank, {this, nullptr, data, bytes});
  }
  bool test() override { return pending == 0; }

  Stage &stage;
  int64_t rank;
  int64_t pending = 0;
};

struct PlayedTransport final : Transport {
  PlayedTransport(Stage &stage, int64_t rank, int64_t size)
      : Transport(rank, size), stage(stage) {}

  std::unique_ptr<Transfers> makeTransfers() override {
    return std::make_unique<PlayedTransfers>(stage, rank);
  }
  void idle(int64_t) override { stage.suspend(); }

  Stage &stage;
};
} // namespace

void Stage::wake(int64_t rank) {
  if (!std::exchange(players[rank].isReady, true))
    ready.push_back(rank);
}

void Stage::post(int64_t sender, int64_t receiver, End end) {
  auto oldest = unmatched.lower_bound({sender, receiver});
  if (oldest == unmatched.end() ||
      oldest->first != std::pair(sender, receiver) ||
      oldest->second.transfers->rank == end.transfers->rank) {
    ++end.transfers->pending;
    unmatched.emplace(std::pair(sender, receiver), end);
    return;
  }

  End other = unmatched.extract(oldest).mapped();
  auto [send, receive] = end.to ? std::pair(other, end) : std::pair(end, other);
  if (send.bytes != receive.bytes)
    die(layout::message("error: rank ", sender, " sends ", send.bytes,
                        " bytes where rank ", receiver, " expects ",
                        receive.bytes, "; they run different statements"));
  std::memcpy(receive.to, send.from, send.bytes);
  if (--other.transfers->pending == 0)
    wake(other.transfers->rank);
}

void Stage::enter() {
  Stage &stage = *current;
  Player &player = stage.players[stage.running];
  Settings settings;
  layout::Problem problem = settings.readEnvironment();
  {
    HpfContext context(std::make_unique<PlayedTransport>(
                           stage, stage.running, std::ssize(stage.players)),
                       settings, problem);
    player.context = &context;
    hpfContextMakeCurrent(&context);
    stage.body(&context, stage.userData);
  }
  // It stays marked, so that nothing wakes it.
  player.isReady = true;
  std::erase(stage.ready, stage.running);
  ++stage.finished;
}

void Stage::run() {
  constexpr size_t kStackBytes = size_t{8} << 20;
  size_t bytes = players.size() * kStackBytes;
  void *stacks =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stacks == MAP_FAILED)
    die(layout::message("error: cannot map the stacks of ", players.size(),
                        " played ranks"));
  for (int64_t rank = 0; rank < std::ssize(players); ++rank) {
    ucontext_t &registers = players[rank].registers;
    getcontext(&registers);
    registers.uc_stack = {static_cast<char *>(stacks) + rank * kStackBytes, 0,
                          kStackBytes};
    registers.uc_link = &scheduler;
    makecontext(&registers, enter, 0);
    wake(rank);
  }

  HpfContext *outer = Context::current;
  while (!ready.empty()) {
    running = ready.front();
    ready.pop_front();
    players[running].isReady = false;
    current = this;
    hpfContextMakeCurrent(players[running].context);
    swapcontext(&scheduler, &players[running].registers);
  }
  hpfContextMakeCurrent(outer);
  if (finished != std::ssize(players))
    die(layout::message("error: ", std::ssize(players) - finished, " of ",
                        players.size(),
                        " played ranks wait for a statement that the others do "
                        "not run"));
  munmap(stacks, bytes);
}

void hpfPlay(int64_t numRanks, void (*body)(HpfContext *, void *),
             void *userData) {
  Stage(numRanks, body, userData).run();
}
