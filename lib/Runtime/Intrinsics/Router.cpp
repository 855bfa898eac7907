//===- Router.cpp - Taking iterations to their owners ---------------------===//

#include "Router.h"
#include "../Node.h"

#include <bit>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

//===----------------------------------------------------------------------===//
// Locators
//===----------------------------------------------------------------------===//

/// Granlund and Montgomery, "Division by invariant integers using
/// multiplication", theorem 4.2, for N = 63.
static Divisor makeDivisor(int64_t divisor) {
  uint64_t shift = std::bit_width(static_cast<uint64_t>(divisor) - 1);
  Wide power = Wide{1} << (63 + shift);
  return {static_cast<uint64_t>((power + divisor - 1) / divisor), shift};
}

/// The progression that has the value `first` at the index `origin`.
static Progression startAt(int64_t origin, uint64_t first, uint64_t step) {
  return {first - step * origin, step};
}

static Locator makeLocator(const Side::Axis &axis, int64_t origin,
                           int64_t elementBytes) {
  const Section &section = axis.section;
  const Dimension &dimension = section.dimension;
  Locator locator;
  locator.cell =
      startAt(origin, dimension.cell(section.first), section.cellStride());
  locator.blockSize = dimension.blockSize;
  locator.courseSize = makeDivisor(dimension.courseSize());
  locator.processors = dimension.processors;
  locator.rankStride = axis.rankStride;
  locator.section = section;
  locator.origin = origin;
  locator.byteStride = axis.localStride * elementBytes;

  int64_t owned = section.nextOwned(axis.coordinate, 0);
  if (owned == section.count)
    return locator;
  auto courseOf = [&](int64_t iteration) {
    return dimension.cell(section.index(iteration)) / dimension.courseSize();
  };
  // Addresses follow indices, but skip the other processors' blocks.
  uint64_t skipped = dimension.courseSize() - dimension.pitch;
  if (skipped != 0 && courseOf(0) != courseOf(section.count - 1)) {
    locator.isIrregular = std::abs(dimension.alignStride) != 1;
    skipped *= dimension.alignStride;
  } else {
    skipped = 0;
  }
  uint64_t first = section.address(owned) - owned * section.stride +
                   courseOf(owned) * skipped;
  locator.offset = startAt(origin, first * locator.byteStride,
                           section.stride * locator.byteStride);
  locator.gap = skipped * locator.byteStride;
  return locator;
}

int64_t hpfLocate(const Locator *locator, int64_t index) {
  return locator->section.address(index - locator->origin) *
         locator->byteStride;
}

static IndexedArray describe(const ArraySection &indexed,
                             const int64_t *origins) {
  Side side = indexed.getSide();
  IndexedArray array = {
      indexed.array->data + side.offset, side.baseRank, 1, {}};
  for (size_t index = 0; index < side.axes.size(); ++index) {
    const Locator &locator = array.locators[index] =
        makeLocator(side.axes[index], origins[index], side.elementBytes);
    array.isAffine &= locator.gap == 0 && !locator.isIrregular;
  }
  return array;
}

//===----------------------------------------------------------------------===//
// Buckets
//===----------------------------------------------------------------------===//

Router::Router(const Indirection &indirection, const int64_t *origins,
               int64_t iterations)
    : indirection(indirection), context(*indirection.indexed.array->context),
      self(context.getRank()),
      elementBytes(indirection.indexed.array->elementBytes),
      array(describe(indirection.indexed, origins)) {
  const Grid &grid = indirection.indexed.array->grid;
  int64_t ranks = context.getNumRanks();
  isLocal = ranks == 1 || (indirection.isRead && grid.countReplicas() == ranks);
  if (isLocal)
    return;

  // A read goes to one copy of the array, and a write to all.
  peers.resize(ranks);
  for (int64_t rank = 0; rank < grid.size(); ++rank)
    if (grid.replicaOf(rank) ==
        grid.replicaFor(indirection.isRead ? self : rank))
      peers[rank].bucket = rank - grid.replicaOf(rank);

  for (const ArraySection &index : indirection.indices)
    recordBytes += index.array->elementBytes;
  if (!indirection.isRead && !indirection.scalar)
    recordBytes += elementBytes;

  // The buckets stay in the second-level cache, unless there are very many.
  constexpr int64_t kRecordsInAllBuckets = 1 << 15;
  constexpr int64_t kLeastCapacity = 64;
  capacity = std::min(iterations,
                      std::max(kRecordsInAllBuckets / ranks, kLeastCapacity));
  allocateSlots();
  meetNeighbours();
  transfers = context.transport->makeTransfers();
  buckets.resize(ranks);
  emptyBuckets();
}

Router::~Router() {
  if (node)
    node->getPool().free(block);
}

namespace {
/// Fresh pages would cost more than the round that fills them.
struct Scratch final : Plan {
  explicit Scratch(int64_t size)
      : memory(std::make_unique_for_overwrite<char[]>(size)) {
    bytes = size;
  }

  std::shared_ptr<char[]> memory;
};
} // namespace

void Router::allocateSlots() {
  int64_t isRead = indirection.isRead;
  std::pair<Slots *, int64_t> itemBytes[] = {
      {&outgoing, recordBytes},
      {&incoming, recordBytes},
      {&targets, isRead * sizeof(char *)},
      {&answers, isRead * elementBytes},
      {&replies, isRead * elementBytes}};
  int64_t total = 0;
  for (auto [slots, bytes] : itemBytes) {
    slots->bytes = roundUp(capacity * bytes, kCacheLineBytes);
    total += slots->bytes * std::ssize(peers);
  }
  total = std::bit_ceil<uint64_t>(total);
  memory = context.plans
               .get<Scratch>({&total, 1},
                             [&] { return std::make_unique<Scratch>(total); })
               ->memory;
  char *next = memory.get();
  for (auto [slots, bytes] : itemBytes)
    slots->start = std::exchange(next, next + slots->bytes * std::ssize(peers));
}

void Router::meetNeighbours() {
  Node *shared = context.transport->getNode();
  if (!shared)
    return;
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  std::optional<SharedPool::Block> granted =
      shared->getPool().allocate(outgoing.bytes * std::ssize(peers));
  if (!granted)
    return;
  node = shared;
  block = *granted;
  outgoing.start = node->addressOf(block);
  for (int64_t member = 0; int64_t rank : node->getRanks())
    peers[rank].member = member++;
  peers[self].member.reset();
}

void Router::emptyBuckets() {
  for (int64_t bucket = 0; bucket < std::ssize(buckets); ++bucket) {
    buckets[bucket].records = outgoing[bucket];
    if (indirection.isRead)
      buckets[bucket].targets = reinterpret_cast<char **>(targets[bucket]);
  }
  room = capacity;
}

int64_t Router::countRecords(int64_t bucket) const {
  return (buckets[bucket].records - outgoing[bucket]) / recordBytes;
}

void Router::add(Batch batch) {
  if (isLocal) {
    indirection.kernels.access(&array, &batch);
    accesses += batch.count;
    return;
  }
  for (int64_t left = batch.count; left > 0; left -= batch.count) {
    if (room == 0) {
      room = capacity;
      for (int64_t bucket = 0; bucket < std::ssize(buckets); ++bucket)
        room = std::min(room, capacity - countRecords(bucket));
      if (room <= capacity / 8)
        runRound(/*hasMore=*/true);
    }
    batch.count = std::min(left, room);
    indirection.kernels.route(&array, &batch, buckets.data(),
                              std::ssize(buckets));
    room -= batch.count;
    batch.values.address += batch.count * batch.values.stride;
    for (Strided &index : batch.indices)
      index.address += batch.count * index.stride;
  }
}

//===----------------------------------------------------------------------===//
// Rounds
//===----------------------------------------------------------------------===//

bool Router::hasAnyMore(int64_t ranks) const {
  return std::ranges::any_of(
      std::span(peers).first(ranks),
      [](const Peer &peer) { return peer.received.hasMore != 0; });
}

void Router::waitForTurn() {
  if (isLocal || self == 0)
    return;
  do
    runRound(/*hasMore=*/true);
  while (hasAnyMore(self));
}

void Router::finish() {
  if (isLocal)
    return;
  do
    runRound(/*hasMore=*/false);
  while (hasAnyMore(std::ssize(peers)));
}

void Router::receive(int64_t sender, char *data, int64_t bytes) {
  transfers->receive(sender, data, bytes);
  context.meter.costs.bytes += bytes;
  ++context.meter.costs.messages;
}

template <typename Condition>
void Router::waitUntil(Condition isMet) {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  context.transport->waitUntil(isMet);
}

void Router::wait() {
  waitUntil([&] { return transfers->test(); });
}

void Router::runRound(bool hasMore) {
  exchangeRecords(hasMore);
  for (int64_t sender = 0; sender < std::ssize(peers); ++sender)
    if (peers[sender].received.count != 0)
      serve(sender);
  if (indirection.isRead)
    deliverReplies();
  for (const Peer &peer : peers)
    if (peer.member)
      waitUntil([&] { return node->isReleased(*peer.member); });
  emptyBuckets();
}

void Router::exchangeRecords(bool hasMore) {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  for (int64_t rank = 0; rank < std::ssize(peers); ++rank) {
    Peer &peer = peers[rank];
    peer.sent = {peer.bucket == Peer::kNoBucket ? 0 : countRecords(peer.bucket),
                 hasMore};
    if (rank == self) {
      peer.received = peer.sent;
      continue;
    }
    if (!peer.member) {
      transfers->receive(rank, &peer.received, sizeof(Header));
      transfers->send(rank, &peer.sent, sizeof(Header));
      continue;
    }
    if (peer.sent.count != 0)
      node->offer(*peer.member,
                  {block.segment, block.offset + peer.bucket * outgoing.bytes,
                   outgoing.bytes});
    node->postNote(*peer.member, reinterpret_cast<const char *>(&peer.sent),
                   sizeof(Header));
  }
  for (Peer &peer : peers)
    if (peer.member)
      context.transport->takeNote(*peer.member, &peer.received, sizeof(Header));
  wait();
  for (int64_t rank = 0; rank < std::ssize(peers); ++rank) {
    const Peer &peer = peers[rank];
    if (rank == self || peer.member)
      continue;
    if (peer.received.count != 0)
      receive(rank, incoming[rank], peer.received.count * recordBytes);
    if (peer.sent.count != 0)
      transfers->send(rank, outgoing[peer.bucket],
                      peer.sent.count * recordBytes);
  }
  wait();
}

void Router::serve(int64_t sender) {
  const Peer &peer = peers[sender];
  if (!peer.member)
    return serve(sender == self ? outgoing[peer.bucket] : incoming[sender],
                 sender);
  waitUntil([&] { return node->hasOffer(*peer.member); });
  serve(node->getOffer(*peer.member), sender);
  node->release(*peer.member);
  context.meter.costs.bytes += peer.received.count * recordBytes;
}

void Router::serve(char *records, int64_t sender) {
  char *field = records;
  Batch batch = {peers[sender].received.count};
  for (size_t index = 0; index < indirection.indices.size(); ++index) {
    batch.indices[index] = {field, recordBytes};
    field += indirection.indices[index].array->elementBytes;
  }
  if (indirection.isRead)
    batch.values = {answers[sender], elementBytes};
  else if (indirection.scalar)
    batch.values = {indirection.scalar, 0};
  else
    batch.values = {field, recordBytes};
  indirection.kernels.access(&array, &batch);
  accesses += batch.count;
}

void Router::deliverReplies() {
  for (int64_t rank = 0; rank < std::ssize(peers); ++rank) {
    const Peer &peer = peers[rank];
    if (rank != self && peer.sent.count != 0)
      receive(rank, replies[rank], peer.sent.count * elementBytes);
    if (rank != self && peer.received.count != 0)
      transfers->send(rank, answers[rank], peer.received.count * elementBytes);
  }
  wait();
  for (int64_t rank = 0; rank < std::ssize(peers); ++rank)
    if (int64_t count = peers[rank].sent.count; count != 0)
      indirection.kernels.deliver(
          count, rank == self ? answers[rank] : replies[rank],
          reinterpret_cast<char **>(targets[peers[rank].bucket]));
}
