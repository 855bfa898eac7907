//===- Dimension.h - Owners and addresses in one dimension ------*- C++ -*-===//

#ifndef HPF_LAYOUT_DIMENSION_H
#define HPF_LAYOUT_DIMENSION_H

#include "hpf/Layout/Arithmetic.h"

#include <utility>

namespace hpf::layout {

/// How one dimension of an array lies on one axis of a processor grid.
///
/// Element i sits in the template cell `alignStride * i + alignOffset`. Cells
/// are dealt to the processors in blocks, starting with `firstProcessor`, and
/// one round of blocks is a course. A processor stores its elements in order of
/// i and without holes, apart from the ghost cells between two courses.
///
/// An undistributed dimension is one block on one processor.
struct Dimension {
  int64_t extent = 0;
  int64_t blockSize = 1;
  int64_t processors = 1;
  int64_t firstProcessor = 0;
  int64_t alignStride = 1;
  int64_t alignOffset = 0;
  /// The block size plus the ghost cells of a block. Only a dimension whose
  /// `alignStride` is 1 has ghost cells.
  int64_t pitch = blockSize;

  static Dimension undistributed(int64_t extent) {
    return {extent, extent > 0 ? extent : 1};
  }

  int64_t courseSize() const { return blockSize * processors; }

  /// The cell of element `index`, counted so that processor 0 owns cell 0.
  int64_t cell(int64_t index) const {
    return alignStride * index + alignOffset + firstProcessor * blockSize;
  }

  int64_t owner(int64_t index) const {
    return floorMod(cell(index), courseSize()) / blockSize;
  }

  /// How many of the elements before `index` lie on `processor`.
  int64_t heldBefore(int64_t processor, int64_t index) const;

  /// Where element `index` lies in the storage of its owner.
  int64_t address(int64_t index) const;

  /// How many addresses `processor` needs.
  int64_t localExtent(int64_t processor) const;

  bool operator==(const Dimension &) const = default;
};

/// What a type can state of a dimension, by the names that messages use.
inline constexpr std::pair<const char *, int64_t Dimension::*>
    kDimensionFields[] = {{"extent", &Dimension::extent},
                          {"number of processors", &Dimension::processors},
                          {"block size", &Dimension::blockSize},
                          {"alignment stride", &Dimension::alignStride},
                          {"alignment offset", &Dimension::alignOffset}};

} // namespace hpf::layout

#endif // HPF_LAYOUT_DIMENSION_H
