//===- Exchange.cpp - An assignment of one section to another -------------===//

#include "Exchange.h"

#include "Node.h"
#include "Sweep.h"

#include <cstring>
#include <ranges>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

/// How many tiles' worth of bytes, sent and received together, may be in
/// flight.
constexpr int64_t kWindowTiles = 3;
/// What a step counts for beyond its messages, so that their number is bounded.
constexpr int64_t kStepBytes = 512;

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
  readsFirst = (isOneArray ? plan->route.overlaps : target.mayAlias(source)) ||
               context.settings.method == Settings::Method::Phased;
  // Trays have no room for a whole source, and the other ranks, which know
  // nothing of this one's aliases, count on them.
  char *sourceStorage = plan->route.stages && std::exchange(readsFirst, false)
                            ? copySource(source)
                            : source.data;
  sourceData = sourceStorage + plan->source.offset;
  openedSteps = 0;
  avoidsBuffers = order == Order::Ascending && !readsFirst;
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
  if (!buffer) {
    // Partners are waiting already, so there is no way to skip the statement.
    context.raise(site, message("rank ", context.getRank(), " cannot allocate ",
                                bytes, " bytes for messages"));
    die(context.error.value_or(""));
  }
  return buffer;
}

char *Exchange::copySource(const Array &source) {
  Range span = source.getSpan();
  int64_t lead = reinterpret_cast<intptr_t>(source.data) - span.begin;
  sourceCopy = allocate(roundUp(span.size(), kCacheLineBytes));
  std::memcpy(sourceCopy.get(), source.data - lead, span.size());
  return sourceCopy.get() + lead;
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

Exchange::Parcel Exchange::makeParcel(int64_t peer, const Portion::Share &share,
                                      char *data) const {
  Parcel parcel = {peer, share.channel,
                   share.elements * plan->target.elementBytes, nullptr, true};
  Node *node = plan->route.stages ? context.transport->getNode() : nullptr;
  if (node && node->contains(peer)) {
    parcel.member = node->memberOf(peer);
  } else if (avoidsBuffers && share.offset) {
    parcel.address = data + *share.offset;
    parcel.isBuffered = false;
  }
  return parcel;
}

void Exchange::listOutgoing(Step &step) {
  if (!plan->route.needsMessages && !readsFirst)
    return;
  plan->packSlicer.slice(plan->tiling, position, {context.plans, *plan},
                         plan->executions, step.source);
  if (step.source.slices.empty())
    return;

  Node *node = plan->route.shares ? context.transport->getNode() : nullptr;
  auto needsParcel = [&](int64_t receiver) {
    if (receiver == context.getRank())
      return readsFirst;
    return plan->serves(receiver) && !(node && node->contains(receiver));
  };
  plan->packSlicer.listShares(step.source, shares);
  for (const Portion::Share &share : shares)
    for (int64_t replica : plan->targetReplicas)
      if (int64_t receiver = plan->targetGrid.rankAt(share.rank + replica);
          needsParcel(receiver))
        step.outgoing.push_back(makeParcel(receiver, share, sourceData));
}

void Exchange::listIncoming(Step &step) {
  plan->storeSlicer.slice(plan->tiling, position, {context.plans, *plan},
                          plan->executions, step.target);
  step.hasStores = !step.target.slices.empty();
  if (!step.hasStores ||
      !(plan->route.needsMessages || readsFirst || context.meter.isOn()))
    return;

  step.hasStores = false;
  HpfCosts &costs = context.meter.costs;
  plan->storeSlicer.listShares(step.target, shares);
  for (const Portion::Share &share : shares) {
    Parcel parcel =
        makeParcel(plan->sourceGrid.rankAt(share.rank + plan->sourceReplica),
                   share, targetData);
    bool isStorage =
        storeChannels[share.channel].kind == Channel::Kind::Storage;
    step.hasStores |= isStorage || parcel.isBuffered;
    if (!isStorage)
      step.incoming.push_back(parcel);
    costs.elements += share.elements;
    if (parcel.peer != context.getRank()) {
      costs.bytes += parcel.bytes;
      costs.messages += isStorage ? 0 : 1;
    }
  }
}

void Exchange::assignBuffers(Step &step) {
  // Parcels for the replicas of one channel share a buffer.
  auto layOut = [](std::vector<Parcel> &parcels, auto needsRoom, char *buffer) {
    int64_t start = 0;
    int64_t end = 0;
    int64_t channel = -1;
    for (Parcel &parcel : parcels | std::views::filter(needsRoom)) {
      if (std::exchange(channel, parcel.channel) != parcel.channel)
        start =
            std::exchange(end, end + roundUp(parcel.bytes, kCacheLineBytes));
      if (buffer)
        parcel.address = buffer + start;
    }
    return end;
  };
  if (!plan->route.stages)
    step.sendBuffer =
        allocate(layOut(step.outgoing, &Parcel::isBuffered, nullptr));
  layOut(step.outgoing, &Parcel::isBuffered,
         plan->route.stages
             ? context.transport->getNode()->getTray(openedSteps % Node::kTrays)
             : step.sendBuffer.get());

  int64_t rank = context.getRank();
  auto isDelivered = [&](const Parcel &parcel) {
    return parcel.isBuffered && !parcel.member && parcel.peer != rank;
  };
  step.receiveBuffer = allocate(layOut(step.incoming, isDelivered, nullptr));
  layOut(step.incoming, isDelivered, step.receiveBuffer.get());

  // The own parcel is unpacked from where it was packed.
  if (auto own = std::ranges::find(step.incoming, rank, &Parcel::peer);
      own != step.incoming.end())
    own->address =
        std::ranges::find(step.outgoing, rank, &Parcel::peer)->address;
}

Exchange::Step &Exchange::open() {
  if (spareSteps.empty()) {
    Step &made = *spareSteps.emplace_back(std::make_unique<Step>());
    made.sends = context.transport->makeTransfers();
    made.receives = context.transport->makeTransfers();
  }
  Step &step = *steps.emplace_back(std::move(spareSteps.back()));
  spareSteps.pop_back();

  listOutgoing(step);
  listIncoming(step);
  hasTile = plan->tiling.findNext(position);
  assignBuffers(step);
  ++openedSteps;

  step.bytes = kStepBytes;
  for (const auto *parcels : {&step.outgoing, &step.incoming})
    for (const Parcel &parcel : *parcels)
      step.bytes += parcel.bytes;
  freeWindow -= step.bytes;

  if (!step.incoming.empty()) {
    Meter::Scope scope(context.meter, &HpfCosts::communication);
    for (const Parcel &parcel : step.incoming)
      if (parcel.peer != context.getRank() && !parcel.member)
        step.receives->receive(parcel.peer, parcel.address, parcel.bytes);
  }
  return step;
}

void Exchange::startSends(Step &step) {
  if (step.outgoing.empty())
    return;
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  // Each rank starts with the next one, so that not all aim at the same.
  int64_t rank = context.getRank();
  std::ranges::sort(step.outgoing, {}, [&](const Parcel &parcel) {
    return std::pair(parcel.peer < rank, parcel.peer);
  });
  for (Parcel &parcel : step.outgoing)
    if (parcel.member)
      parcel.offer = context.transport->getNode()->offerFromTray(
          *parcel.member, parcel.address);
    else if (parcel.peer != rank)
      step.sends->send(parcel.peer, parcel.address, parcel.bytes);
}

//===----------------------------------------------------------------------===//
// Running the steps
//===----------------------------------------------------------------------===//

void Exchange::awaitReceives(Step &step) {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  Transport &transport = *context.transport;
  Node *node = transport.getNode();
  for (Parcel &parcel : step.incoming)
    if (parcel.member) {
      transport.waitUntil([&] { return node->hasOffer(*parcel.member); });
      parcel.address = node->getOffer(*parcel.member);
    }
  transport.wait(*step.receives);
}

void Exchange::awaitSends(Step &step) {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  Transport &transport = *context.transport;
  Node *node = transport.getNode();
  for (const Parcel &parcel : step.outgoing)
    if (parcel.member)
      transport.waitUntil(
          [&] { return node->isReleased(*parcel.member, parcel.offer); });
  transport.wait(*step.sends);
}

void Exchange::retire() {
  Step &step = *steps.front();
  if (!step.outgoing.empty())
    awaitSends(step);
  freeWindow += step.bytes;
  step.source.slices.clear();
  step.target.slices.clear();
  step.outgoing.clear();
  step.incoming.clear();
  step.sendBuffer.reset();
  step.receiveBuffer.reset();
  spareSteps.push_back(std::move(steps.front()));
  steps.pop_front();
  --storedSteps;
}

const Tile *Exchange::present(Step &step, Tile::Phase phase) {
  bool packs = phase == Tile::Phase::Pack;
  const Portion &portion = packs ? step.source : step.target;
  presented = &step;
  tile.phase = phase;
  tile.data = packs ? sourceData : targetData;
  tile.channels = (packs ? packChannels : storeChannels).data();
  for (size_t axis = 0; axis < portion.slices.size(); ++axis)
    tile.ranges[axis] = portion.slices[axis]->range;
  for (const Parcel &parcel : packs ? step.outgoing : step.incoming)
    if (parcel.isBuffered) {
      tile.channels[parcel.channel].kind = Channel::Kind::Buffer;
      tile.channels[parcel.channel].address = parcel.address;
    }
  if (plan->vectorBytes != 0 && !lines.replay(*plan, tile))
    lines.start(*plan, portion, tile);
  return &tile;
}

void Exchange::withdraw() {
  Step &step = *std::exchange(presented, nullptr);
  bool packs = tile.phase == Tile::Phase::Pack;
  for (const Parcel &parcel : packs ? step.outgoing : step.incoming)
    tile.channels[parcel.channel].kind = Channel::Kind::Skip;
  if (packs)
    return startSends(step);
  for (const Parcel &parcel : step.incoming)
    if (parcel.member)
      context.transport->getNode()->release(*parcel.member);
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
    } else if (hasTile && freeWindow > 0 &&
               !(plan->route.stages && steps.size() == Node::kTrays)) {
      Step &step = open();
      if (std::ranges::any_of(step.outgoing, &Parcel::isBuffered))
        return present(step, Tile::Phase::Pack);
      startSends(step);
    } else {
      Step &step = *steps[storedSteps++];
      if (!step.incoming.empty())
        awaitReceives(step);
      if (step.hasStores)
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
