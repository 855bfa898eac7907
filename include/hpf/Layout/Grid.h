//===- Grid.h - Which ranks hold an array -----------------------*- C++ -*-===//

#ifndef HPF_LAYOUT_GRID_H
#define HPF_LAYOUT_GRID_H

#include "hpf/Layout/Mapping.h"

#include <vector>

namespace hpf::layout {

/// The first ranks of a context, in column-major order, unless `assignRanks`
/// names others. The "ranks" of the other members are then places in the grid.
class Grid {
public:
  struct Axis {
    int64_t processors;
    /// The distance between the ranks of two neighbours.
    int64_t stride;
    /// If no dimension of the array runs along the axis, the coordinates that
    /// hold a copy. Otherwise it is empty.
    Range replicas;

    bool operator==(const Axis &) const = default;

    int64_t coordinateOf(int64_t rank) const {
      return rank / stride % processors;
    }
  };

  /// Has an axis for each of the template's. An array that is not distributed
  /// at all is replicated on the ranks `holders`.
  Grid(std::span<const TemplateAxis> templateAxes, Range holders);
  Grid() = default;

  const Axis &operator[](int64_t axis) const { return axes[axis]; }
  int64_t size() const { return ranks; }

  /// Puts the context's rank `chosen[place]` at each place.
  void assignRanks(std::span<const int64_t> chosen, int64_t numRanks);

  int64_t rankAt(int64_t place) const {
    return rankOfPlace.empty() ? place : rankOfPlace[place];
  }
  /// At least `size()` for a rank outside the grid.
  int64_t placeOf(int64_t rank) const {
    return placeOfRank.empty() ? rank : placeOfRank[rank];
  }

  bool holdsCopy(int64_t rank) const {
    return rank < ranks && replicaOf(rank) == replicaFor(rank);
  }

  /// A rank is the sum of what its coordinates contribute. These two return the
  /// part that selects a copy: the one that `rank` lies in, and the one that it
  /// reads. A rank that holds a copy reads it.
  int64_t replicaOf(int64_t rank) const;
  int64_t replicaFor(int64_t rank) const;

  /// Whether the axes of more than one processor are the same.
  bool hasSameHolders(const Grid &other) const;

  /// That part for every copy.
  std::vector<int64_t> listReplicas() const;
  int64_t countReplicas() const;

  /// The memory that its ranks take.
  int64_t bytes() const {
    return static_cast<int64_t>((rankOfPlace.size() + placeOfRank.size()) *
                                sizeof(int64_t));
  }

private:
  std::vector<Axis> axes;
  int64_t ranks = 1;
  std::vector<int64_t> rankOfPlace;
  std::vector<int64_t> placeOfRank;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_GRID_H
