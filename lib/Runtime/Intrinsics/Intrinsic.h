//===- Intrinsic.h - What all intrinsics share ------------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_INTRINSICS_INTRINSIC_H
#define HPF_LIB_RUNTIME_INTRINSICS_INTRINSIC_H

#include "../Context.h"
#include "../Side.h"
#include "hpf/Runtime/Intrinsics.h"

namespace hpf::runtime {

/// A section that has passed its checks. Its dimensions are its triplets.
struct ArraySection {
  ArraySection(Array &array, const layout::Subscript *subscripts);

  int64_t getRank() const { return std::ssize(triplets); }
  int64_t getCount(int64_t dimension) const {
    return subscripts[triplets[dimension]].count();
  }
  bool isEmpty() const { return selectsNothing(*array, subscripts.data()); }

  layout::Section select(int64_t dimension) const;

  /// The section with only the iterations `range`, which is not empty.
  ArraySection slice(int64_t dimension, layout::Range range) const;

  /// As this rank holds it. The section is not empty.
  Side getSide() const {
    return {*array, subscripts.data(), array->context->getRank()};
  }

  void assign(AssignFunction *function, const ArraySection &source) const {
    function(array, subscripts.data(), source.array, source.subscripts.data());
    array->context->plans.trim();
  }

  /// Whether the two may share an element on any rank; collective.
  bool overlaps(const ArraySection &other) const;

  Array *array;
  PerDimension<layout::Subscript> subscripts;
  /// For each dimension of the section, that of the array.
  std::vector<int64_t> triplets;
};

/// An intrinsic while it runs. The assignments within it count towards it.
class Intrinsic {
public:
  /// Checks the arguments.
  Intrinsic(const char *site, std::span<const Argument> arguments);
  Intrinsic(const Intrinsic &) = delete;
  Intrinsic &operator=(const Intrinsic &) = delete;
  ~Intrinsic();

  bool isValid() const { return !sections.empty(); }

  const char *const site;
  const std::span<const Argument> arguments;
  Context &context;
  /// One for each argument, or none after an error.
  std::vector<ArraySection> sections;

private:
  HpfContext *outerContext;
};

/// An array that lives within an intrinsic. Creation is collective.
class Temporary {
public:
  struct Dimension {
    enum class Kind : uint8_t {
      /// Not distributed, with `number` elements.
      Collapsed,
      /// Each element lies with that of the model's dimension `number`.
      Aligned,
      /// One element on each processor of the model's dimension `number`.
      PerProcessor,
    };
    Kind kind;
    int64_t number;
  };

  /// Has a copy on every rank that holds a part of `model`, which is not empty.
  Temporary(const Intrinsic &statement, const ArraySection &model,
            std::span<const Dimension> dimensions);

  /// Has the dimension `distributed` in blocks on all ranks.
  Temporary(const Intrinsic &statement, int64_t elementBytes,
            std::span<const int64_t> extents, int64_t distributed);

  /// False after an error.
  bool exists() const { return array->context != nullptr; }

  ArraySection selectAll() const;

private:
  struct Free {
    void operator()(Array *array) const { hpfArrayFree(array); }
  };

  void create(const char *site, int64_t elementBytes,
              std::span<const int64_t> extents,
              std::span<const layout::TemplateAxis> axes);

  std::unique_ptr<Array, Free> array;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_INTRINSICS_INTRINSIC_H
