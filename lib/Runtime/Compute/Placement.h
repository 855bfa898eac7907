//===- Placement.h - Where operands lie against the home --------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_COMPUTE_PLACEMENT_H
#define HPF_LIB_RUNTIME_COMPUTE_PLACEMENT_H

#include "../Array.h"
#include "hpf/Runtime/Compute.h"

namespace hpf::runtime {

/// A section of an elementwise statement.
struct Access {
  explicit Access(const ComputeOperand &operand);

  /// What it selects of a dimension of the array.
  layout::Section select(int64_t dimension) const {
    return subscripts[dimension].select(array.dimensions[dimension].layout);
  }

  /// Whether the sections have the same subscripts for each iteration.
  bool coincidesWith(const Access &other) const;

  /// Whether they have an element in common, if they are of one array.
  bool intersects(const Access &other) const;

  const Array &array;
  std::span<const layout::Subscript> subscripts;
  std::span<const int64_t> axes;
  ComputeOperand::Role role;
};

/// Whether each rank holds the elements of `input` for the iterations that it
/// owns in `home`, and all of an axis that `home` lacks. All ranks get the same
/// answer.
bool isInPlace(const Access &input, const Access &home);

/// Turns `axis`, which deals the array of `section`, into one that deals the
/// section's iterations alike. They are the new array's dimension `follower`,
/// if it has one for them.
layout::TemplateAxis followSection(layout::TemplateAxis axis,
                                   const layout::Section &section,
                                   bool isScalar,
                                   std::optional<int64_t> follower);

/// Returns an array without storage that has the shape of `access`, with the
/// element of each iteration on the ranks that own the iteration in `home`.
std::unique_ptr<Array> alignWithHome(const Access &access, const Access &home);

/// The ranks that differ from the caller only along the grid axes of the home's
/// dimensions that `kept` does not follow, in ascending order.
std::vector<int64_t> listPeers(const Access &home, const Access &kept);

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_COMPUTE_PLACEMENT_H
