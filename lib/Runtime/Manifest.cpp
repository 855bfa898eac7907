//===- Manifest.cpp - What a rank sends and receives for one tile ---------===//

#include "Manifest.h"

#include "Context.h"
#include "ExchangePlan.h"
#include "Node.h"

using namespace hpf::layout;
using namespace hpf::runtime;

using Place = Parcel::Place;

/// Returns the offset of `bytes` more in a box.
static int64_t takeRoom(int64_t &boxBytes, int64_t bytes) {
  return std::exchange(boxBytes, boxBytes + roundUp(bytes, kCacheLineBytes));
}

Parcel Manifest::makeParcel(Context &context, const ExchangePlan &plan,
                            int64_t peer, const Portion::Share &share,
                            Place box) const {
  Parcel parcel = {peer, std::nullopt, share.channel,
                   share.elements * plan.target.elementBytes, box};
  Node *node = plan.route.stages ? context.transport->getNode() : nullptr;
  if (node && node->contains(peer)) {
    parcel.member = node->memberOf(peer);
  } else if (terms.avoidsBuffers && share.offset) {
    parcel.place = Place::Array;
    parcel.offset = *share.offset;
  }
  return parcel;
}

void Manifest::listOutgoing(Context &context, ExchangePlan &plan) {
  int64_t rank = context.getRank();
  Node *node = plan.route.shares ? context.transport->getNode() : nullptr;
  auto needsParcel = [&](int64_t receiver) {
    if (receiver == rank)
      return terms.readsFirst;
    return plan.serves(receiver) && !(node && node->contains(receiver));
  };
  plan.packSlicer.listShares(source, shares);
  outgoing.reserve(shares.size());
  for (const Portion::Share &share : shares) {
    // The replicas of one channel share what is packed.
    std::optional<int64_t> packed;
    for (int64_t replica : plan.targetReplicas) {
      int64_t receiver = plan.targetGrid.rankAt(share.rank + replica);
      if (!needsParcel(receiver))
        continue;
      Parcel &parcel = outgoing.emplace_back(
          makeParcel(context, plan, receiver, share, Place::Outbox));
      parcelBytes += parcel.bytes;
      if (parcel.place != Place::Outbox)
        continue;
      if (!packed)
        packed = takeRoom(outboxBytes, parcel.bytes);
      parcel.offset = *packed;
    }
  }
  // Ranks start at different places, so that not all aim at the same partner.
  if (!outgoing.empty())
    std::ranges::rotate(outgoing,
                        outgoing.begin() + rank % std::ssize(outgoing));
}

void Manifest::listIncoming(Context &context, ExchangePlan &plan,
                            std::span<const Channel> storeChannels) {
  int64_t rank = context.getRank();
  hasStores = false;
  plan.storeSlicer.listShares(target, shares);
  incoming.reserve(shares.size());
  for (const Portion::Share &share : shares) {
    int64_t sender = plan.sourceGrid.rankAt(share.rank + plan.sourceReplica);
    Parcel parcel = makeParcel(context, plan, sender, share, Place::Inbox);
    bool isStorage =
        storeChannels[share.channel].kind == Channel::Kind::Storage;
    hasStores |= isStorage || parcel.place != Place::Array;
    costs.elements += share.elements;
    if (sender != rank) {
      costs.bytes += parcel.bytes;
      costs.messages += isStorage ? 0 : 1;
    }
    if (isStorage)
      continue;

    if (sender == rank) {
      // The own parcel is unpacked where it was packed.
      parcel.place = Place::Outbox;
      parcel.offset = std::ranges::find(outgoing, rank, &Parcel::peer)->offset;
    } else if (parcel.member) {
      parcel.place = Place::Tray;
    } else if (parcel.place == Place::Inbox) {
      parcel.offset = takeRoom(inboxBytes, parcel.bytes);
    }
    parcelBytes += parcel.bytes;
    incoming.push_back(parcel);
  }
}

void Manifest::assign(Context &context, ExchangePlan &plan,
                      const Tiling::Position &position, Terms newTerms,
                      std::span<const Channel> storeChannels) {
  terms = newTerms;
  source.slices.clear();
  outgoing.clear();
  incoming.clear();
  outboxBytes = inboxBytes = parcelBytes = 0;
  costs = {};

  Allowance allowance(context.plans, plan);
  bool hasParcels = plan.route.needsMessages || terms.readsFirst;
  if (hasParcels)
    plan.packSlicer.slice(plan.tiling, position, allowance, plan.executions,
                          source);
  if (!source.slices.empty())
    listOutgoing(context, plan);

  plan.storeSlicer.slice(plan.tiling, position, allowance, plan.executions,
                         target);
  hasStores = !target.slices.empty();
  if (hasStores && (hasParcels || terms.countsCosts))
    listIncoming(context, plan, storeChannels);
}

int64_t Manifest::bytes() const {
  return static_cast<int64_t>((outgoing.capacity() + incoming.capacity()) *
                                  sizeof(Parcel) +
                              shares.capacity() * sizeof(Portion::Share));
}
