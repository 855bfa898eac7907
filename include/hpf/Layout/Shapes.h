//===- Shapes.h - The sections of a statement of many arrays ----*- C++ -*-===//
//
// A statement is a nest of numbered loops, and each triplet of each operand
// follows one of them: in `c(i, j) = a(i, k) * b(k, j)` the loops of `b` are
// those of k and j. Operands conform if they agree on the length of each loop.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LAYOUT_SHAPES_H
#define HPF_LAYOUT_SHAPES_H

#include "hpf/Layout/Mapping.h"

namespace hpf::layout {

/// What messages call an operand. Index array d has the role `Index + d`.
enum class Role : int64_t { Target, Source, LeftFactor, RightFactor, Index };

std::string getName(Role role);

/// The loops of a matrix product.
enum ProductLoop : int64_t { RowLoop, ColumnLoop, InnerLoop };

struct OperandShape {
  Role role;
  std::span<const int64_t> extents;
  std::span<const Subscript> subscripts;
  /// One for each triplet, below `2 * kMaxRank`.
  const int64_t *loops;
};

/// Checks each section, and that they conform.
Problem checkShapes(std::span<const OperandShape> operands, Stage stage);

} // namespace hpf::layout

#endif // HPF_LAYOUT_SHAPES_H
