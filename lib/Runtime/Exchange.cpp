//===- Exchange.cpp - An assignment of one section to another -------------===//

#include "Exchange.h"

#include "Node.h"
#include "Sweep.h"

#include <cstring>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

/// How many tiles' worth of bytes, sent and received together, may be in
/// flight.
constexpr int64_t kWindowTiles = 3;
/// What a step or a parcel counts for beyond its elements, so that their number
/// is bounded.
constexpr int64_t kOverheadBytes = 512;

static int64_t weigh(const Manifest &manifest) {
  return manifest.parcelBytes +
         kOverheadBytes * (1 + std::ssize(manifest.outgoing) +
                           std::ssize(manifest.incoming));
}

void Exchange::begin(const char *statementSite, const Assignment &assignment,
                     Order order) {
  context.beginStatement();
  site = statementSite;
  const Array &target = assignment.target;
  const Array &source = assignment.source;
  bool isOneArray = &target == &source;
  int64_t digits = 0;
  for (int64_t dimension : assignment.permutation)
    digits = digits * kMaxRank + dimension;
  PlanKey key = {assignment.vectorBytes, assignment.allowsSharing(), isOneArray,
                 target.context == source.context, digits};
  key.add(target, assignment.targetSubscripts);
  key.add(source, assignment.sourceSubscripts);
  plan = context.plans.get<ExchangePlan>(
      key, [&] { return ExchangePlan::create(site, assignment); });
  const Window *window = target.window ? target.window : source.window;
  if (plan && window) {
    plan->tiling.restrictTo(*window);
    plan->streams &= !target.window;
  }
  hasTile = plan && plan->tiling.findFirst(position);
  if (!plan)
    return;

  ++plan->executions;
  targetData = target.data + plan->target.offset;
  bool readsFirst =
      (isOneArray ? plan->route.overlaps : target.mayAlias(source)) ||
      context.settings.method == Settings::Method::Phased;
  // Trays have no room for a whole source, and the other ranks, which know
  // nothing of this one's aliases, count on them.
  char *sourceStorage = plan->route.stages && std::exchange(readsFirst, false)
                            ? copySource(source)
                            : source.data;
  sourceData = sourceStorage + plan->source.offset;
  traysEnd = 0;
  terms = {readsFirst, order == Order::Ascending && !readsFirst,
           context.meter.isOn()};
  if (readsFirst)
    freeWindow = kNever;
  else
    freeWindow =
        plan->route.needsMessages ? kWindowTiles * plan->route.tileBytes : 1;

  auto reserve = [](std::vector<Channel> &channels, const Side &partners) {
    if (std::ssize(channels) < partners.channelCount)
      channels.resize(partners.channelCount);
  };
  reserve(packChannels, plan->target);
  reserve(storeChannels, plan->source);
  if (plan->source.takesPart && !readsFirst)
    storeChannels[plan->source.channel] = plan->source.readFrom(sourceStorage);
  if (plan->route.shares)
    meetNeighbours(source);
}

std::shared_ptr<char> Exchange::allocate(int64_t bytes) {
  if (bytes == 0)
    return nullptr;
  std::shared_ptr<char> buffer = buffers.take(bytes);
  if (!buffer)
    context.failToAllocate(site, message(bytes, " bytes for messages"));
  return buffer;
}

char *Exchange::copySource(const Array &source) {
  sourceCopy = allocate(roundUp(source.getSpan().size(), kCacheLineBytes));
  return source.copySpan(sourceCopy.get());
}

//===----------------------------------------------------------------------===//
// Shared storage
//===----------------------------------------------------------------------===//

void Exchange::meetNeighbours(const Array &source) {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  Node &node = *context.transport->getNode();
  for (int64_t reader : plan->readers)
    node.offer(reader, source.block);
  for (const ExchangePlan::Owner &owner : plan->owners) {
    context.transport->waitUntil([&] { return node.hasOffer(owner.member); });
    storeChannels[owner.side.channel] =
        owner.side.readFrom(node.getOffer(owner.member));
  }
}

void Exchange::leaveNeighbours() {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  Node &node = *context.transport->getNode();
  for (const ExchangePlan::Owner &owner : plan->owners) {
    node.release(owner.member);
    storeChannels[owner.side.channel].kind = Channel::Kind::Skip;
  }
  for (int64_t reader : plan->readers)
    context.transport->waitUntil([&] { return node.isReleased(reader); });
}

//===----------------------------------------------------------------------===//
// Opening a tile
//===----------------------------------------------------------------------===//

const Manifest &Exchange::findManifest(Step &step) {
  if (plan->executions == 1 || !plan->tiling.hasOneTile()) {
    step.listed.assign(context, *plan, position, terms, storeChannels);
    return step.listed;
  }
  if (!plan->manifest || plan->manifest->terms != terms) {
    Manifest &kept =
        plan->manifest ? *plan->manifest : plan->manifest.emplace();
    int64_t oldBytes = kept.bytes();
    kept.assign(context, *plan, position, terms, storeChannels);
    context.plans.grow(*plan, kept.bytes() - oldBytes);
  }
  return *plan->manifest;
}

char *Exchange::addressOf(const Step &step, const Parcel &parcel,
                          char *array) const {
  switch (parcel.place) {
  case Parcel::Place::Array:
    return array + parcel.offset;
  case Parcel::Place::Outbox:
    return step.outbox + parcel.offset;
  case Parcel::Place::Inbox:
    return step.inbox + parcel.offset;
  default:
    return context.transport->getNode()->getOffer(parcel.member.value_or(0));
  }
}

bool Exchange::canOpen() {
  if (!hasTile || freeWindow <= 0)
    return false;
  if (!upcoming) {
    if (spareSteps.empty()) {
      Step &made = *spareSteps.emplace_back(std::make_unique<Step>());
      made.sends = context.transport->makeTransfers();
      made.receives = context.transport->makeTransfers();
    }
    upcoming = std::move(spareSteps.back());
    spareSteps.pop_back();
    upcoming->manifest = &findManifest(*upcoming);
  }
  if (!plan->route.stages)
    return true;

  const Node &node = *context.transport->getNode();
  const Manifest &manifest = *upcoming->manifest;
  int64_t ring = Node::kTrays * node.getTrayBytes();
  if (traysEnd % ring + manifest.outboxBytes > ring)
    traysEnd = roundUp(traysEnd, ring);
  if (!steps.empty() &&
      traysEnd + manifest.outboxBytes > steps.front()->trayStart + ring)
    return false;
  upcoming->trayStart = traysEnd;
  upcoming->outbox = node.getTrays() + traysEnd % ring;
  return steps.size() < Node::kMaxOffers ||
         std::ranges::all_of(
             manifest.outgoing,
             [&](const Parcel &parcel) {
               return !parcel.member || node.canOffer(*parcel.member);
             });
}

Exchange::Step &Exchange::open() {
  Step &step = *steps.emplace_back(std::move(upcoming));
  const Manifest &manifest = *step.manifest;
  hasTile = plan->tiling.findNext(position);
  freeWindow -= weigh(manifest);
  if (terms.countsCosts)
    accumulate(context.meter.costs, manifest.costs);

  int64_t privateOutbox = plan->route.stages ? 0 : manifest.outboxBytes;
  step.buffer = allocate(privateOutbox + manifest.inboxBytes);
  step.inbox = step.buffer.get() + privateOutbox;
  if (plan->route.stages)
    traysEnd += manifest.outboxBytes;
  else
    step.outbox = step.buffer.get();

  if (!manifest.incoming.empty()) {
    Meter::Scope scope(context.meter, &HpfCosts::communication);
    for (const Parcel &parcel : manifest.incoming)
      if (parcel.peer != context.getRank() && !parcel.member)
        step.receives->receive(parcel.peer, addressOf(step, parcel, targetData),
                               parcel.bytes);
  }
  return step;
}

/// Passes on what the last step has packed. Where each tile goes to a few of
/// many ranks, all would aim at the same ones in turn, so such messages wait
/// until there are enough to take in another order.
void Exchange::dispatch(Step &step) {
  constexpr int64_t kMany = 4;
  for (const Parcel &parcel : step.manifest->outgoing) {
    unsentBytes += parcel.bytes;
    if (parcel.member)
      step.offers.push_back(context.transport->getNode()->offerFromTray(
          *parcel.member, addressOf(step, parcel, sourceData)));
  }
  ++unsentSteps;
  if (unsentBytes >= plan->route.tileBytes ||
      kMany * std::ssize(step.manifest->outgoing) > context.getNumRanks())
    startSends();
}

void Exchange::startSends() {
  int64_t rank = context.getRank();
  size_t count = std::exchange(unsentSteps, 0);
  if (std::exchange(unsentBytes, 0) == 0)
    return;
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  unsent.clear();
  for (size_t index = steps.size() - count; index < steps.size(); ++index)
    for (const Parcel &parcel : steps[index]->manifest->outgoing)
      if (!parcel.member && parcel.peer != rank)
        unsent.emplace_back(index, &parcel);
  if (count > 1 && !unsent.empty()) {
    int64_t first = unsent[rank % unsent.size()].second->peer;
    std::ranges::sort(unsent, {}, [&](const auto &entry) {
      return std::tuple(entry.second->peer < first, entry.second->peer,
                        entry.first);
    });
  }
  for (auto [index, parcel] : unsent)
    steps[index]->sends->send(parcel->peer,
                              addressOf(*steps[index], *parcel, sourceData),
                              parcel->bytes);
}

//===----------------------------------------------------------------------===//
// Running the steps
//===----------------------------------------------------------------------===//

void Exchange::awaitReceives(Step &step) {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  Transport &transport = *context.transport;
  Node *node = transport.getNode();
  for (const Parcel &parcel : step.manifest->incoming)
    if (parcel.member)
      transport.waitUntil([&] { return node->hasOffer(*parcel.member); });
  transport.wait(*step.receives);
}

void Exchange::awaitSends(Step &step) {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  Transport &transport = *context.transport;
  Node *node = transport.getNode();
  auto offer = step.offers.begin();
  for (const Parcel &parcel : step.manifest->outgoing)
    if (parcel.member)
      transport.waitUntil([&, number = *offer++] {
        return node->isReleased(*parcel.member, number);
      });
  transport.wait(*step.sends);
}

void Exchange::retire() {
  Step &step = *steps.front();
  if (!step.manifest->outgoing.empty())
    awaitSends(step);
  freeWindow += weigh(*step.manifest);
  step.listed.source.slices.clear();
  step.listed.target.slices.clear();
  step.offers.clear();
  step.buffer.reset();
  spareSteps.push_back(std::move(steps.front()));
  steps.pop_front();
  --storedSteps;
}

const Tile *Exchange::present(Step &step, Tile::Phase phase) {
  bool packs = phase == Tile::Phase::Pack;
  const Manifest &manifest = *step.manifest;
  const Portion &portion = packs ? manifest.source : manifest.target;
  presented = &step;
  tile.phase = phase;
  tile.data = packs ? sourceData : targetData;
  tile.channels = (packs ? packChannels : storeChannels).data();
  for (size_t axis = 0; axis < portion.slices.size(); ++axis)
    tile.ranges[axis] = portion.slices[axis]->range;
  for (const Parcel &parcel : packs ? manifest.outgoing : manifest.incoming)
    if (parcel.place != Parcel::Place::Array) {
      tile.channels[parcel.channel].kind = Channel::Kind::Buffer;
      tile.channels[parcel.channel].address = addressOf(step, parcel, nullptr);
    }
  if (plan->vectorBytes != 0 && !lines.replay(*plan, tile))
    lines.start(*plan, portion, tile);
  return &tile;
}

void Exchange::withdraw() {
  Step &step = *std::exchange(presented, nullptr);
  bool packs = tile.phase == Tile::Phase::Pack;
  for (const Parcel &parcel :
       packs ? step.manifest->outgoing : step.manifest->incoming) {
    tile.channels[parcel.channel].kind = Channel::Kind::Skip;
    if (parcel.member && !packs)
      context.transport->getNode()->release(*parcel.member);
  }
  if (packs)
    dispatch(step);
}

void Exchange::finish() {
  if (plan) {
    if (plan->route.shares)
      leaveNeighbours();
    storeChannels[plan->source.channel].kind = Channel::Kind::Skip;
    constexpr size_t kKeptSteps = 64;
    if (spareSteps.size() > kKeptSteps)
      spareSteps.resize(kKeptSteps);
    sourceCopy.reset();
    buffers.trim();
  }
  end(plan);
}

const Tile *Exchange::nextTile() {
  if (presented)
    withdraw();
  while (hasTile || !steps.empty()) {
    // The partners have had a whole step's time to take the oldest sends.
    if (storedSteps > 1 || (storedSteps == 1 && steps.size() == 1)) {
      retire();
    } else if (canOpen()) {
      Step &step = open();
      if (step.manifest->outboxBytes != 0)
        return present(step, Tile::Phase::Pack);
      dispatch(step);
    } else {
      startSends();
      Step &step = *steps[storedSteps++];
      if (!step.manifest->incoming.empty())
        awaitReceives(step);
      if (step.manifest->hasStores)
        return present(step, Tile::Phase::Store);
    }
  }
  finish();
  return nullptr;
}

Statement *hpfExchangeBegin(const char *site, Descriptor *targetDescriptor,
                            const Subscript *targetSubscripts,
                            Descriptor *sourceDescriptor,
                            const Subscript *sourceSubscripts,
                            const int64_t *permutation, Order order,
                            int64_t vectorBytes) {
  Array *target = Array::from(site, targetDescriptor);
  Array *source = target ? Array::from(site, sourceDescriptor) : nullptr;
  if (!source) {
    Sweep &nothing = *Context::getCurrent().sweep;
    nothing.begin(site, nullptr, nullptr, vectorBytes);
    return &nothing;
  }
  Exchange &exchange = *target->context->exchange;
  std::span subscripts(sourceSubscripts, source->rank);
  size_t triplets =
      permutation ? std::ranges::count(subscripts, 0, &Subscript::isScalar) : 0;
  exchange.begin(site,
                 {*target,
                  targetSubscripts,
                  *source,
                  sourceSubscripts,
                  {permutation, triplets},
                  vectorBytes},
                 order);
  return &exchange;
}
