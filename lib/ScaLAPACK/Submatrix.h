//===- Submatrix.h - A submatrix as distributed arrays ----------*- C++ -*-===//

#ifndef HPF_LIB_SCALAPACK_SUBMATRIX_H
#define HPF_LIB_SCALAPACK_SUBMATRIX_H

#include "hpf/Runtime/ABI.h"

#include <memory>
#include <vector>

namespace hpf::scalapack {

struct FreeArray {
  void operator()(runtime::Descriptor *array) const { hpfArrayFree(array); }
};
using Array = std::unique_ptr<runtime::Descriptor, FreeArray>;

/// A matrix from some row and column on.
struct Submatrix {
  /// How the rows, or the columns, are dealt to the processes.
  struct Deal {
    static constexpr int64_t kReplicated = -1;

    /// How many of the matrix's indices before `index` the caller holds.
    int64_t heldBefore(int64_t index) const;

    /// How many of the submatrix's indices come before the blocks are regular.
    /// An array has only such indices, or none.
    int64_t countIrregular() const;

    int64_t first;
    int64_t firstBlock;
    int64_t block;
    int64_t source;
    int64_t processes;
    /// Negative outside the grid.
    int64_t coordinate;
  };

  /// The deal along a dimension of the arrays that `wrap` gives.
  const Deal &along(int64_t dimension) const {
    return deals[isTransposed ? 1 - dimension : dimension];
  }

  /// Presents a part as an array of the current context.
  Array wrap(const char *routine, int64_t elementBytes,
             const std::array<layout::Range, 2> &part) const;

  void *data;
  int64_t leadingDimension;
  std::array<Deal, 2> deals;
  bool isTransposed = false;
  /// The context's rank for each process of the grid, by rows. Empty if the two
  /// are equal.
  std::vector<int64_t> ranks = {};
};

} // namespace hpf::scalapack

#endif // HPF_LIB_SCALAPACK_SUBMATRIX_H
