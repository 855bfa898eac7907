//===- MPITransport.cpp - Messages through MPI ----------------------------===//

#include "Node.h"
#include "Transport.h"
#include "hpf/Layout/Planning.h"

#include <thread>

using namespace hpf;
using namespace hpf::runtime;

namespace {
class MPITransfers final : public Transfers {
public:
  explicit MPITransfers(MPI_Comm communicator) : communicator(communicator) {}

  void send(int64_t peer, const void *data, int64_t bytes) override {
    start(MPI_Isend, peer, static_cast<const char *>(data), bytes);
  }

  void receive(int64_t peer, void *data, int64_t bytes) override {
    start(MPI_Irecv, peer, static_cast<char *>(data), bytes);
  }

  bool test() override {
    int isDone = 1;
    if (!requests.empty())
      MPI_Testall(static_cast<int>(requests.size()), requests.data(), &isDone,
                  MPI_STATUSES_IGNORE);
    if (isDone)
      requests.clear();
    return isDone;
  }

private:
  /// MPI 3 counts in `int`s, so a long message goes in parts.
  template <typename Call, typename Byte>
  void start(Call call, int64_t peer, Byte *data, int64_t bytes) {
    constexpr int64_t kMaxPart = int64_t{1} << 30;
    for (int64_t offset = 0; offset < bytes; offset += kMaxPart)
      call(data + offset, static_cast<int>(std::min(bytes - offset, kMaxPart)),
           MPI_BYTE, static_cast<int>(peer), /*tag=*/0, communicator,
           &requests.emplace_back());
  }

  MPI_Comm communicator;
  std::vector<MPI_Request> requests;
};

class MPITransport final : public Transport {
public:
  MPITransport(MPI_Comm original, int rank, int size, Settings &settings)
      : Transport(rank, size) {
    MPI_Comm_dup(original, &communicator);
    MPI_Comm_set_errhandler(communicator, MPI_ERRORS_ARE_FATAL);
    // mpirun does not pass the environment to other hosts unless it is told to.
    MPI_Bcast(&settings, sizeof(settings), MPI_BYTE, 0, communicator);

    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(communicator, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL,
                        &machine);
    int neighbours = 0;
    MPI_Comm_size(machine, &neighbours);
    settings.cacheBytes = layout::shareCache(settings.cacheBytes, neighbours);
    if (settings.method == Settings::Method::Shared)
      node = Node::create(machine, rank, size, settings);
    MPI_Comm_free(&machine);
  }

  ~MPITransport() override {
    node.reset();
    MPI_Comm_free(&communicator);
  }

  std::unique_ptr<Transfers> makeTransfers() override {
    return std::make_unique<MPITransfers>(communicator);
  }

  Node *getNode() override { return node.get(); }

  /// A partner that has a core mostly answers within microseconds. After that
  /// it may need this core, or a message that only MPI's progress will deliver.
  void idle(int64_t polls) override {
    constexpr std::chrono::microseconds kEagerTime(10);
    auto now = std::chrono::steady_clock::now();
    if (polls == 1)
      waitStart = now;
    if (now - waitStart < kEagerTime)
      return;
    int isFound = 0;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator, &isFound,
               MPI_STATUS_IGNORE);
    std::this_thread::yield();
  }

private:
  MPI_Comm communicator = MPI_COMM_NULL;
  std::unique_ptr<Node> node;
  std::chrono::steady_clock::time_point waitStart;
};
} // namespace

std::unique_ptr<Transport> runtime::createMPITransport(MPI_Comm communicator,
                                                       Settings &settings) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm_size(communicator, &size);
  return std::make_unique<MPITransport>(communicator, rank, size, settings);
}
