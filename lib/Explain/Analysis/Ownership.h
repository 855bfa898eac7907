//===- Ownership.h - Windows on who owns what -------------------*- C++ -*-===//
//
// A window is a list of ascending numbers. Where two neighbours differ by more
// than 1, a picture shows that something is left out.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_EXPLAIN_ANALYSIS_OWNERSHIP_H
#define HPF_LIB_EXPLAIN_ANALYSIS_OWNERSHIP_H

#include "hpf/Explain/Statement.h"

namespace hpf::explain {

using Window = std::vector<int64_t>;

/// At most `limit` numbers of `range`: some from `focus` on, and the last.
Window pickWindow(layout::Range range, int64_t limit, int64_t focus);

bool selects(const layout::Section &section, int64_t index);

/// The blocks of a 1-D array, side by side for the processors and one course
/// below the other.
struct CourseMap {
  struct Panel {
    int64_t processor;
    /// The cells of each block that are shown.
    Window offsets;
  };

  explicit CourseMap(const Operand &operand);

  /// The element in a cell of the template, unless that is a hole.
  std::optional<int64_t> elementAt(int64_t course, int64_t processor,
                                   int64_t offset) const;

  layout::Section section;
  /// Those that hold an element lie in these ranges.
  layout::Range allCourses;
  layout::Range allOffsets;
  Window courses;
  std::vector<Panel> panels;
  bool isWhole = true;
};

/// The owners of the elements in one plane of an array of rank 2 or more.
struct PlaneMap {
  explicit PlaneMap(const Operand &operand);

  /// The lowest rank that holds an element.
  int64_t ownerAt(int64_t row, int64_t column) const;

  /// Of the rows and of the columns.
  std::array<size_t, 2> dimensions = {0, 1};
  std::array<layout::Section, 2> sections;
  std::array<Window, 2> windows;
  /// The plane's index in each of the other dimensions.
  std::vector<std::optional<int64_t>> fixed;
  bool isWhole = true;

private:
  std::array<int64_t, 2> rankStrides = {};
  int64_t baseRank;
};

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_ANALYSIS_OWNERSHIP_H
