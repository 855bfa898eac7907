//===- DeltaTable.h - The gaps between a processor's elements ---*- C++ -*-===//

#ifndef HPF_LAYOUT_DELTATABLE_H
#define HPF_LAYOUT_DELTATABLE_H

#include "hpf/Layout/Section.h"

#include <vector>

namespace hpf::layout {

/// Three ways to the same table.
enum class TableMethod : int64_t {
  /// RIACS: find the first iteration at each offset of the block, and sort.
  Sorting,
  /// Rice: scan the lattice for a basis, then walk along it.
  LatticeScan,
  /// LSU: compute the basis, and choose each step from the offset alone.
  ClosedForm,
};

/// Leads from each element that one processor owns of a section to the next.
/// The gaps repeat, so the table holds one period.
struct DeltaTable {
  struct Header {
    /// The number of gaps; 0 if the processor owns nothing.
    int64_t length = 0;
    /// The sums of the gaps.
    int64_t iterationPeriod = 1;
    int64_t addressPeriod = 0;
    int64_t firstIteration = 0;
    int64_t firstAddress = 0;
    /// The processor owns no iteration from this one on.
    int64_t endIteration = 0;
    /// Where the gaps lead from the last element.
    int64_t endAddress = 0;

    bool operator==(const Header &) const = default;
  };

  Header header;
  std::vector<int64_t> addressGaps;
  std::vector<int64_t> iterationGaps;

  bool operator==(const DeltaTable &) const = default;
};

/// A processor whose elements are one run gets a single gap, and no table has
/// more gaps than the section has elements.
DeltaTable buildDeltaTable(const Section &section, int64_t processor,
                           TableMethod method);

/// An upper bound on the length of any processor's table.
int64_t longestDeltaTable(const Section &section);

} // namespace hpf::layout

#endif // HPF_LAYOUT_DELTATABLE_H
