//===- Node.cpp - Ranks that read each other's storage --------------------===//

#include "Node.h"

#include "hpf/Layout/Planning.h"

using namespace hpf::runtime;

std::unique_ptr<Node> Node::create(MPI_Comm machine, int64_t rank,
                                   int64_t numRanks, const Settings &settings) {
  MPI_Comm members = MPI_COMM_NULL;
  MPI_Comm_split(machine, static_cast<int>(rank / settings.ranksPerNode),
                 static_cast<int>(rank), &members);
  int size = 0;
  MPI_Comm_size(members, &size);
  // A tile, and what its parcels may lose to alignment.
  constexpr int64_t kPaddingBytes = int64_t{64} << 10;
  int64_t trayBytes = layout::chooseTileBytes(numRanks) + kPaddingBytes;
  if (size > 1)
    if (auto mail = Segment::create(
            members,
            kTrays * trayBytes + size * static_cast<int64_t>(sizeof(Mailbox)),
            layout::kNever))
      return std::make_unique<Node>(members, rank, std::move(mail), trayBytes,
                                    settings.sharedBytes);
  MPI_Comm_free(&members);
  return nullptr;
}

Node::Node(MPI_Comm members, int64_t rank, std::unique_ptr<Segment> mail,
           int64_t trayBytes, int64_t limit)
    : members(members), mail(std::move(mail)), trayBytes(trayBytes),
      pool(std::make_unique<SharedPool>(members, limit)) {
  int size = 0;
  MPI_Comm_rank(members, &self);
  MPI_Comm_size(members, &size);
  ranks.resize(size);
  counts.resize(size);
  std::uninitialized_value_construct_n(&mailbox(self, 0), size);
  // This also keeps everyone out of the mailboxes until all are empty.
  MPI_Allgather(&rank, 1, MPI_INT64_T, ranks.data(), 1, MPI_INT64_T, members);
}

Node::~Node() {
  pool.reset();
  mail.reset();
  MPI_Comm_free(&members);
}
