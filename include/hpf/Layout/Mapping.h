//===- Mapping.h - Mappings and subscripts as users state them --*- C++ -*-===//
//
// The verifiers and the runtime apply the same checks and so give the same
// messages. A verifier passes `kUnknown` for what only the run will tell.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LAYOUT_MAPPING_H
#define HPF_LAYOUT_MAPPING_H

#include "hpf/Layout/Section.h"

#include <optional>
#include <span>
#include <string>

namespace hpf::layout {

inline constexpr int64_t kMaxRank = 7;
/// With these limits no cell, course or address overflows 64 bits.
inline constexpr int64_t kMaxExtent = int64_t{1} << 48;
inline constexpr int64_t kMaxElements = int64_t{1} << 56;
inline constexpr int64_t kMaxCourseSize = int64_t{1} << 56;
inline constexpr int64_t kMaxProcessors = int64_t{1} << 24;

/// Equal to MLIR's `ShapedType::kDynamic`.
inline constexpr int64_t kUnknown = std::numeric_limits<int64_t>::min();

/// Whether `kUnknown` is a placeholder or merely a very negative number.
enum class Stage : uint8_t { CompileTime, RunTime };

/// What is wrong, in lower case and with the values, or nothing.
using Problem = std::optional<std::string>;

enum class Format : int64_t {
  Undistributed,
  /// `block`: the least block size with which one course covers the axis.
  Block,
  /// `block(k)`: one course must cover the axis.
  SizedBlock,
  /// `cyclic(k)`.
  Cyclic,
};

/// One axis of the template that an array is aligned with. An array that is
/// distributed directly is its own template.
struct TemplateAxis {
  /// Values of `dimension`: every cell holds a copy of the array, or only the
  /// cell `alignOffset` holds it.
  static constexpr int64_t kReplicated = -1;
  static constexpr int64_t kFixedCell = -2;

  int64_t extent = 0;
  Format format = Format::Undistributed;
  /// Read for `SizedBlock` and `Cyclic` only.
  int64_t blockSize = 1;
  /// 1 for an undistributed axis.
  int64_t processors = 1;
  /// The array dimension that runs along this axis. A dimension that no axis
  /// names is collapsed.
  int64_t dimension = 0;
  int64_t alignStride = 1;
  int64_t alignOffset = 0;

  /// The block size in force, or `kUnknown` if it depends on an unknown value.
  int64_t effectiveBlockSize() const;

  /// The layout of an array dimension along this axis. All values are known
  /// and have passed `checkMapping`.
  Dimension layOut(int64_t arrayExtent) const;
};

/// Checks the extents, the distribution of each axis and the alignment.
Problem checkMapping(std::span<const int64_t> extents,
                     std::span<const TemplateAxis> axes, Stage stage);

/// Spreads `ranks` over the distributed axes as evenly as their factors allow,
/// with the most on the first.
void balanceGrid(std::span<TemplateAxis> axes, int64_t ranks);

/// The triplet `lower:upper:stride`, which includes its upper bound, or the
/// single index `lower`.
struct Subscript {
  int64_t lower = 0;
  int64_t upper = 0;
  int64_t stride = 1;
  int64_t isScalar = 0;

  bool isKnown() const;

  /// How many elements it selects, or `kNever` if that does not fit. The stride
  /// is not 0.
  int64_t count() const;

  /// What it selects of `dimension`, once it has passed `checkSection`. Fewer
  /// than two elements get stride 1, and none get first element 0, because the
  /// stated values may then be large enough to overflow.
  Section select(const Dimension &dimension) const;

  bool operator==(const Subscript &) const = default;
};

/// Checks that no stride is 0 and that every selected element is in bounds. A
/// section that is empty in one dimension selects nothing in any. `role` names
/// the section in the message, as "target" does.
Problem checkSection(const char *role, std::span<const int64_t> extents,
                     std::span<const Subscript> subscripts, Stage stage);

/// Checks that two sections, which have passed `checkSection`, have one shape.
/// Unless `permutation` is empty, it gives for each of the target's triplets
/// the position of the source's.
Problem checkConformance(std::span<const Subscript> target,
                         std::span<const Subscript> source, Stage stage,
                         std::span<const int64_t> permutation = {});

} // namespace hpf::layout

#endif // HPF_LAYOUT_MAPPING_H
