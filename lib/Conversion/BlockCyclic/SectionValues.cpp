//===- SectionValues.cpp - A layout::Section in generated code ------------===//

#include "SectionValues.h"

#include "hpf/Layout/Mapping.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

Index blockcyclic::queryLayout(Emitter &emitter, LayoutField field, Value array,
                               int64_t dimension) {
  return emitter.index(emitter.createOrFold<LayoutOp>(emitter.getIndexType(),
                                                      field, array, dimension));
}

/// Works in unsigned arithmetic, where even the distance to an upper bound that
/// the stride never reaches fits.
Index blockcyclic::countElements(Emitter &emitter,
                                 const MixedSubscript &triplet) {
  Index stride = emitter.index(triplet.stride);
  Index upper = emitter.index(triplet.upper);
  Index distance = upper - emitter.index(triplet.lower);
  Value isReversed = stride < 0;
  Index span = emitter.select(isReversed, -distance, distance);
  return span / emitter.select(isReversed, -stride, stride) + 1;
}

/// Like `layout::Subscript::select`, replaces the stride of a single element,
/// which may be large enough to overflow. A harmless constant stays one.
static Index selectStride(Index stride, Index count, Index alignStride) {
  Emitter &emitter = stride.getEmitter();
  if (stride.getConstant() && alignStride.getConstant()) {
    layout::Wide cells =
        layout::Wide{*stride.getConstant()} * *alignStride.getConstant();
    bool fits = -layout::kMaxExtent <= cells && cells <= layout::kMaxExtent;
    return fits && cells != 0 ? stride : emitter.constant(1);
  }
  return emitter.select(count < 2, 1, stride);
}

SectionValues::SectionValues(Emitter &emitter, Value array, int64_t dimension,
                             const MixedSubscript &triplet)
    : extent(queryLayout(emitter, LayoutField::Extent, array, dimension)),
      blockSize(queryLayout(emitter, LayoutField::BlockSize, array, dimension)),
      processors(
          queryLayout(emitter, LayoutField::Processors, array, dimension)),
      firstProcessor(
          queryLayout(emitter, LayoutField::FirstProcessor, array, dimension)),
      alignStride(
          queryLayout(emitter, LayoutField::AlignStride, array, dimension)),
      alignOffset(
          queryLayout(emitter, LayoutField::AlignOffset, array, dimension)),
      pitch(queryLayout(emitter, LayoutField::Pitch, array, dimension)),
      first(emitter.index(triplet.lower)),
      stride(emitter.index(triplet.stride)),
      count(countElements(emitter, triplet)),
      courseSize(blockSize * processors),
      baseCell(alignOffset + firstProcessor * blockSize),
      baseCourse(floorDiv(baseCell, courseSize)),
      baseOffset(baseCell - baseCourse * courseSize) {
  stride = selectStride(stride, count, alignStride);
  if (!alignStride.is(1)) {
    Emitter::Indices words = getWords();
    record = emitter.stackWords(words.size(), words);
  }
}

Index SectionValues::cell(Index iteration) const {
  Index firstCell = alignStride * first + baseCell;
  return firstCell + alignStride * stride * iteration;
}

Index SectionValues::owner(Index iteration) const {
  return cell(iteration) / blockSize % processors;
}

Index SectionValues::address(Index iteration) const {
  Index block = cell(iteration) / blockSize;
  Index course = block / processors;
  return addressIn(course, block % processors, iteration);
}

Index SectionValues::addressIn(Index course, Index owner,
                               Index iteration) const {
  Emitter &emitter = iteration.getEmitter();
  auto unaligned = [&]() -> Emitter::Indices {
    Index blockStart = owner * blockSize;
    Index shift = blockStart + baseCourse * pitch;
    // Storage has no room for the cells before the array's first element.
    if (!baseOffset.is(0))
      shift = shift + min(max(baseOffset - blockStart, 0), blockSize);
    return {cell(iteration) - shift - course * (courseSize - pitch)};
  };
  auto aligned = [&]() -> Emitter::Indices {
    return {emitter.call("hpfAddress", {*record, iteration})};
  };
  return emitter.choose(isEqual(alignStride, 1), unaligned, aligned).front();
}

Emitter::Indices SectionValues::getWords() const {
  static_assert(sizeof(layout::Section) == 10 * kWordBytes);
  return {extent,      blockSize, processors, firstProcessor, alignStride,
          alignOffset, pitch,     first,      stride,         count};
}

std::optional<layout::Section> SectionValues::getConstant() const {
  std::array<int64_t, sizeof(layout::Section) / kWordBytes> words{};
  Emitter::Indices values = getWords();
  // The extent only matters to checks.
  for (auto [word, value] : llvm::drop_begin(llvm::zip_equal(words, values))) {
    if (!value.getConstant())
      return std::nullopt;
    word = *value.getConstant();
  }
  auto section = std::bit_cast<layout::Section>(words);

  // The loops of an empty or invalid section never run, so its numbers may be
  // anything.
  auto isInTemplate = [&](layout::Wide index) {
    if (index < 0 || index > layout::kMaxExtent)
      return false;
    layout::Wide cell =
        index * section.dimension.alignStride + section.dimension.alignOffset;
    return cell >= 0 && cell <= layout::kMaxExtent;
  };
  if (section.count < 1 || !isInTemplate(section.first) ||
      !isInTemplate(section.first +
                    layout::Wide{section.stride} * (section.count - 1)))
    return std::nullopt;
  return section;
}
