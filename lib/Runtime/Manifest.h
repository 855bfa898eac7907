//===- Manifest.h - What a rank sends and receives for one tile -*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_MANIFEST_H
#define HPF_LIB_RUNTIME_MANIFEST_H

#include "Slices.h"

namespace hpf::runtime {

struct ExchangePlan;

/// What goes to one rank, or comes from it.
struct Parcel {
  enum class Place : uint8_t {
    /// The own part of the array.
    Array,
    /// Where this rank packs: a buffer, or one of its trays.
    Outbox,
    Inbox,
    /// The sender's tray.
    Tray,
  };

  int64_t peer;
  /// The peer's number in the node, if the parcel stays on a tray.
  std::optional<int64_t> member;
  int64_t channel;
  int64_t bytes;
  Place place;
  /// In bytes from the start of that place.
  int64_t offset = 0;
};

/// It holds no address, so that later executions can use it again.
struct Manifest {
  /// What may differ between the executions of one plan.
  struct Terms {
    /// Whether everything is packed, the own part too, before anything is
    /// stored.
    bool readsFirst = false;
    /// Whether contiguous parts of the arrays serve as messages.
    bool avoidsBuffers = false;
    bool countsCosts = false;

    bool operator==(const Terms &) const = default;
  };

  /// Lists a tile. The channels say which sources are read in place.
  void assign(Context &context, ExchangePlan &plan,
              const Tiling::Position &position, Terms newTerms,
              std::span<const Channel> storeChannels);

  int64_t bytes() const;

  Terms terms;
  Portion source;
  Portion target;
  /// In the order in which to send them.
  std::vector<Parcel> outgoing;
  std::vector<Parcel> incoming;
  int64_t outboxBytes = 0;
  int64_t inboxBytes = 0;
  /// Of all parcels together.
  int64_t parcelBytes = 0;
  bool hasStores = false;
  /// The counts, if the terms ask for them.
  HpfCosts costs = {};

private:
  void listOutgoing(Context &context, ExchangePlan &plan);
  void listIncoming(Context &context, ExchangePlan &plan,
                    std::span<const Channel> storeChannels);
  Parcel makeParcel(Context &context, const ExchangePlan &plan, int64_t peer,
                    const Portion::Share &share, Parcel::Place box) const;

  std::vector<Portion::Share> shares;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_MANIFEST_H
