//===- Statement.h - A statement whose values are all known -----*- C++ -*-===//

#ifndef HPF_EXPLAIN_STATEMENT_H
#define HPF_EXPLAIN_STATEMENT_H

#include "hpf/Layout/Grid.h"
#include "llvm/Support/Error.h"

#include <map>

namespace hpf::explain {

/// The work on a report grows with the number of ranks.
inline constexpr int64_t kMaxRanks = int64_t{1} << 16;

/// Where the elements of an array lie.
struct Array {
  /// Fails as the runtime does on a job of `ranks`. The grid of `axes` is
  /// balanced already. An undistributed array lies on `root`, or on all ranks.
  static llvm::Expected<Array> layOut(std::span<const int64_t> extents,
                                      std::vector<layout::TemplateAxis> axes,
                                      int64_t ranks,
                                      std::optional<int64_t> root = {});

  std::vector<int64_t> getExtents() const;

  /// Whether each element has the same owners and address in both.
  bool liesLike(const Array &other) const;

  int64_t coordinateOf(int64_t rank, size_t dimension) const {
    return rank / rankStrides[dimension] % dimensions[dimension].processors;
  }

  /// The distance, in elements, between two addresses of `dimension`.
  int64_t localStride(int64_t rank, size_t dimension) const;

  std::string name;
  std::string elementType;
  int64_t elementBytes = 1;
  /// Equal for two operands that are one array.
  int64_t identity = 0;
  /// Whether it is a memref, which is row-major and private to its rank.
  bool isWrapped = false;

  std::vector<layout::TemplateAxis> axes;
  layout::Grid grid;
  std::vector<layout::Dimension> dimensions;
  /// What a coordinate in each dimension contributes to a rank.
  std::vector<int64_t> rankStrides;
};

/// Along `axis`, iteration i reads position i + `amount` of a section.
struct Shift {
  size_t axis = 0;
  int64_t amount = 0;
  bool isCircular = false;
};

/// A section of an array.
struct Operand {
  /// `axes` has, for each triplet, the axis of the iterations that it follows.
  /// By default they are 0, 1, ...
  Operand(Array array, std::vector<layout::Subscript> subscripts,
          std::span<const int64_t> axes = {});
  static Operand whole(Array array);

  /// `%a[0:59:5]`.
  std::string spell() const;

  layout::Section section(size_t dimension) const {
    return subscripts[dimension].select(array.dimensions[dimension]);
  }

  int64_t count() const;
  int64_t countOwned(int64_t rank) const;

  /// What the scalar subscripts contribute to the rank of an owner.
  int64_t baseRank() const;

  Array array;
  std::vector<layout::Subscript> subscripts;
  /// For each axis of the iterations, the dimension that runs along it.
  std::map<size_t, size_t> dimensionOfAxis;
  std::optional<Shift> shift;
};

/// A place in a source file. The line is 0 if it is not known.
struct Place {
  std::string file;
  unsigned line = 0;
  std::string text;
};

struct Statement {
  enum class Kind : uint8_t { Fill, Copy, Compute };

  const Operand *getCopiedSource() const {
    return kind == Kind::Copy ? &operands[1] : nullptr;
  }

  Kind kind = Kind::Copy;
  /// The statement with its values, such as `%a[0:59:5] = scalar`.
  std::string summary;
  std::string strategy = "auto";
  /// The owners of the first do the work, and read the others. There are none
  /// if there is an obstacle.
  std::vector<Operand> operands;
  /// A section whose traffic the mappings do not decide, such as the target of
  /// a reduction, and sentences on what the figures leave out.
  std::optional<Operand> uncounted;
  std::string remark;

  Place place;
  /// Sentences on the execution that is shown, such as its loops and callers.
  std::vector<std::string> circumstances;
  /// A sentence on why the statement cannot be shown.
  std::string obstacle;
  /// The flags that would remove the obstacle.
  std::vector<std::string> missingFlags;
};

/// What the statements run on.
struct Machine {
  int64_t ranks = 1;
  int64_t vectorBytes = 32;
};

struct Report {
  std::string title;
  Machine machine;
  /// The values in force, each as a name and its text.
  std::vector<std::pair<std::string, std::string>> settings;
  std::vector<Statement> statements;
};

} // namespace hpf::explain

#endif // HPF_EXPLAIN_STATEMENT_H
