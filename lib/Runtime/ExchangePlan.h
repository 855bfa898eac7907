//===- ExchangePlan.h - Who gets what from whom, and how --------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_EXCHANGEPLAN_H
#define HPF_LIB_RUNTIME_EXCHANGEPLAN_H

#include "Manifest.h"
#include "StatementPlan.h"

namespace hpf::runtime {

struct Assignment {
  const Array &target;
  const layout::Subscript *targetSubscripts;
  const Array &source;
  const layout::Subscript *sourceSubscripts;
  /// Empty, or that of `hpf.transpose`.
  std::span<const int64_t> permutation;
  int64_t vectorBytes;

  struct Sides {
    Side target;
    Side source;
  };

  /// Both sides as `rank` holds them, with their axes in the order of tiles.
  Sides sidesOn(int64_t rank) const;

  /// Whether ranks of one node may read each other's source. The target must
  /// not be the caller's, which could be a view of that source.
  bool allowsSharing() const {
    return source.storage == Array::Storage::Pooled &&
           target.storage != Array::Storage::Callers;
  }
};

struct ExchangePlan final : StatementPlan {
  /// A member of the node whose storage this rank reads.
  struct Owner {
    int64_t member;
    /// Its side of the source.
    Side side;
  };

  /// How the elements travel. Unless noted, the same on all ranks.
  struct Route {
    /// Whether the two sections have an element in common.
    bool overlaps = false;
    /// Whether the members of a node read each other's storage. It may differ
    /// between nodes.
    bool shares = false;
    bool needsMessages = false;
    /// Whether the members of a node read each other's messages where they
    /// were packed. It may differ between nodes.
    bool stages = false;
    /// The most bytes that a rank owns of one side of a tile.
    int64_t tileBytes = layout::kNever;
    bool transposes = false;
  };

  /// Returns null after an error, or if there is nothing to do.
  static std::unique_ptr<ExchangePlan> create(const char *site,
                                              const Assignment &assignment);

  ExchangePlan(const Assignment &assignment, Assignment::Sides sides,
               Route route);

  /// Whether `receiver` takes its elements from this rank's copy of the source.
  bool serves(int64_t receiver) const {
    return sourceGrid.replicaFor(sourceGrid.placeOf(receiver)) == sourceReplica;
  }

  Route route;
  Slicer packSlicer;
  layout::Grid targetGrid;
  layout::Grid sourceGrid;
  /// The copy of the source that this rank reads, which is any that it holds.
  int64_t sourceReplica;
  std::vector<int64_t> targetReplicas;
  /// Both ends agree on these, though a few may have nothing in common.
  std::vector<Owner> owners;
  std::vector<int64_t> readers;
  /// That of the only tile, from the second execution on.
  std::optional<Manifest> manifest;

private:
  void findNeighbours(const Assignment &assignment);
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_EXCHANGEPLAN_H
