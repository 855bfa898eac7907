//===- Grid.h - Which ranks hold an array -----------------------*- C++ -*-===//

#ifndef HPF_LAYOUT_GRID_H
#define HPF_LAYOUT_GRID_H

#include "hpf/Layout/Mapping.h"

#include <vector>

namespace hpf::layout {

/// The first ranks of a context, in column-major order.
class Grid {
public:
  struct Axis {
    int64_t processors;
    /// The distance between the ranks of two neighbours.
    int64_t stride;
    /// If no dimension of the array runs along the axis, the coordinates that
    /// hold a copy. Otherwise it is empty.
    Range replicas;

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

  bool holdsCopy(int64_t rank) const {
    return rank < ranks && replicaOf(rank) == replicaFor(rank);
  }

  /// A rank is the sum of what its coordinates contribute. These two return the
  /// part that selects a copy: the one that `rank` lies in, and the one that it
  /// reads. A rank that holds a copy reads it.
  int64_t replicaOf(int64_t rank) const;
  int64_t replicaFor(int64_t rank) const;

  /// That part for every copy.
  std::vector<int64_t> listReplicas() const;
  int64_t countReplicas() const;

private:
  std::vector<Axis> axes;
  int64_t ranks = 1;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_GRID_H
