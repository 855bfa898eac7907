//===- SectionValues.h - A layout::Section in generated code ----*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_SECTIONVALUES_H
#define HPF_CONVERSION_BLOCKCYCLIC_SECTIONVALUES_H

#include "Emitter.h"

#include "hpf/Dialect/HPF/IR/RankOps.h"
#include "hpf/Layout/Section.h"

namespace hpf::blockcyclic {

/// The number of elements of a triplet that is not empty.
Index countElements(Emitter &emitter, const MixedSubscript &triplet);

/// Asks the type of `array`, and failing that its descriptor.
Index queryLayout(Emitter &emitter, LayoutField field, mlir::Value array,
                  int64_t dimension);

/// One dimension of a section that is valid and not empty. The members are
/// those of `layout::Section`, and are constants wherever they can be.
class SectionValues {
public:
  /// `dimension` is the array's, and `triplet` its subscript.
  SectionValues(Emitter &emitter, mlir::Value array, int64_t dimension,
                const MixedSubscript &triplet);

  Index owner(Index iteration) const;
  Index address(Index iteration) const;

  /// The address of an iteration that is known to lie in the block of `owner`
  /// in `course`. It takes no division.
  Index addressIn(Index course, Index owner, Index iteration) const;

  /// The section, if all that its owners and addresses depend on is constant.
  std::optional<layout::Section> getConstant() const;

  /// The words of a `layout::Section`, for the runtime.
  Emitter::Indices getWords() const;

  Index extent;
  Index blockSize;
  Index processors;
  Index firstProcessor;
  Index alignStride;
  Index alignOffset;
  Index pitch;
  Index first;
  Index stride;
  Index count;

  Index courseSize;
  /// The cell of the array's element 0.
  Index baseCell;

private:
  Index cell(Index iteration) const;

  Index baseCourse;
  Index baseOffset;
  /// Where the words are, unless the alignment stride is known to be 1.
  std::optional<Index> record;
};

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_SECTIONVALUES_H
