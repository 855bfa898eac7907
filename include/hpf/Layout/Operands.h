//===- Operands.h - The sections of an elementwise statement ----*- C++ -*-===//

#ifndef HPF_LAYOUT_OPERANDS_H
#define HPF_LAYOUT_OPERANDS_H

#include "hpf/Layout/Mapping.h"

namespace hpf::layout {

struct Operand {
  std::span<const int64_t> extents;
  std::span<const Subscript> subscripts;
  /// For each triplet, the dimension of the iterations that it runs along.
  std::span<const int64_t> axes;
  bool isTarget = false;
};

/// Checks that the sections are in bounds and conform with the first, whose
/// shape is that of the iterations. Without iterations no input is read, so
/// none is out of bounds.
Problem checkOperands(std::span<const Operand> operands, Stage stage);

} // namespace hpf::layout

#endif // HPF_LAYOUT_OPERANDS_H
