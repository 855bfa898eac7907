//===- Arguments.cpp - The actual arguments of mapped dummies -------------===//

#include "Instance.h"

#include <algorithm>
#include <cstring>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;
using namespace hpf::runtime::fortran;

static void createArrayOf(Instance &dummy) {
  dummy.array = createArray(dummy.site, dummy.image.elementBytes,
                            dummy.getExtents(), dummy.axes);
}

/// The positions of the triplets of a section of `instance`.
static std::vector<int64_t> findTriplets(const Instance &instance,
                                         const Subscripts &section) {
  std::vector<int64_t> triplets;
  for (int64_t index = 0; index < instance.image.rank; ++index)
    if (!section[index].isScalar)
      triplets.push_back(index);
  return triplets;
}

namespace {
/// An array that every rank has.
class OrdinaryArgument final : public Argument {
public:
  explicit OrdinaryArgument(const Box &box) : box(copyBox(box)) {}

  void copyIn(Instance &dummy) override {
    std::vector<char> values(dummy.countBytes(dummy.selectAll()));
    forEachRun(values, [](char *place, char *value, size_t bytes) {
      std::memcpy(value, place, bytes);
    });
    createArrayOf(dummy);
    dummy.unpack(dummy.selectAll(), values.data());
  }

  void copyOut(Instance &dummy) override {
    std::vector<char> values(dummy.countBytes(dummy.selectAll()));
    dummy.pack(dummy.selectAll(), values.data());
    // A constant is read-only.
    forEachRun(values, [](char *place, char *value, size_t bytes) {
      if (std::memcmp(place, value, bytes) != 0)
        std::memcpy(place, value, bytes);
    });
  }

private:
  /// Pairs the contiguous parts of the array with their places in `packed`.
  void forEachRun(std::span<char> packed,
                  void (*visit)(char *, char *, size_t)) const {
    std::span dimensions = std::span(box.dimensions).first(box.rank);
    int64_t bytes = box.elementBytes;
    for (; !dimensions.empty() && dimensions.front().byteStride == bytes;
         dimensions = dimensions.subspan(1))
      bytes *= dimensions.front().extent;
    for (int64_t run = 0; run * bytes < std::ssize(packed); ++run) {
      char *place = box.data;
      for (int64_t rest = run; const Box::Dimension &dimension : dimensions) {
        place += rest % dimension.extent * dimension.byteStride;
        rest /= dimension.extent;
      }
      visit(place, &packed[run * bytes], bytes);
    }
  }

  Box box;
};

/// A distributed section of the dummy's shape.
class SectionArgument final : public Argument {
public:
  SectionArgument(Instance &actual, const Subscripts &section)
      : actual(actual), section(section) {}

  void copyIn(Instance &dummy) override {
    actual.use(/*writes=*/false);
    if (section == actual.selectAll() && !actual.suspended &&
        (dummy.axes.empty() || hasMapping(*actual.array, dummy.axes))) {
      dummy.array = actual.array;
      return;
    }
    dummy.array =
        createArray(dummy.site, dummy.image.elementBytes, dummy.getExtents(),
                    dummy.axes.empty() ? inheritAxes() : dummy.axes);
    copy(dummy, /*isReturn=*/false);
  }

  void copyOut(Instance &dummy) override {
    if (actual.use(/*writes=*/true).array != dummy.array)
      copy(dummy, /*isReturn=*/true);
  }

private:
  Axes inheritAxes() const;
  void copy(Instance &dummy, bool isReturn) const;

  Instance &actual;
  Subscripts section;
};

/// Distributed elements that the dummy takes in array element order alone.
class SequenceArgument final : public Argument {
public:
  /// The dummy starts `offset` bytes into the section.
  SequenceArgument(Instance &actual, const Subscripts &section, int64_t offset)
      : actual(actual), section(section), offset(offset) {}

  void copyIn(Instance &dummy) override {
    createArrayOf(dummy);
    dummy.unpack(dummy.selectAll(), fetch(dummy).data() + offset);
  }

  void copyOut(Instance &dummy) override {
    std::vector<char> values = fetch(dummy);
    dummy.pack(dummy.selectAll(), values.data() + offset);
    actual.use(/*writes=*/true).unpack(section, values.data());
  }

private:
  std::vector<char> fetch(const Instance &dummy) const {
    std::vector<char> values(
        std::max(actual.countBytes(section),
                 offset + dummy.countBytes(dummy.selectAll())));
    actual.use(/*writes=*/false).pack(section, values.data());
    return values;
  }

  Instance &actual;
  Subscripts section;
  int64_t offset;
};
} // namespace

Axes SectionArgument::inheritAxes() const {
  std::vector<int64_t> triplets = findTriplets(actual, section);
  if (actual.countBytes(section) == 0)
    return {};
  Axes axes = actual.array->axes;
  for (TemplateAxis &axis : axes) {
    if (axis.dimension < 0)
      continue;
    const Subscript &subscript = section[axis.dimension];
    axis.alignOffset += axis.alignStride * subscript.lower;
    if (subscript.count() > 1)
      axis.alignStride *= subscript.stride;
    axis.dimension =
        subscript.isScalar
            ? TemplateAxis::kFixedCell
            : std::ranges::find(triplets, axis.dimension) - triplets.begin();
  }
  return axes;
}

void SectionArgument::copy(Instance &dummy, bool isReturn) const {
  // The copy function keeps the rank, so a dummy of lower rank goes through an
  // array with the same local storage and further dimensions of one element.
  PerDimension<int64_t> counts = countElements(section);
  SharedArray padded = dummy.array;
  int64_t bytes = 0;
  if (actual.image.rank != dummy.image.rank) {
    std::vector<int64_t> triplets = findTriplets(actual, section);
    Axes axes = dummy.array->axes;
    for (TemplateAxis &axis : axes)
      if (axis.dimension >= 0)
        axis.dimension = triplets[axis.dimension];
    padded = createArray(dummy.site, actual.image.elementBytes,
                         std::span(counts).first(actual.image.rank), axes);
    const LocalDimension &last = padded->dimensions[padded->rank - 1];
    bytes = last.localStride * last.localExtent * padded->elementBytes;
  }
  Subscripts all = selectAll(counts);
  Subscripts part = toTriplets(section);
  if (isReturn) {
    std::copy_n(dummy.array->data, bytes, padded->data);
    actual.assign(dummy.site, actual.array.get(), part, padded.get(), all);
  } else {
    actual.assign(dummy.site, padded.get(), all, actual.array.get(), part);
    std::copy_n(padded->data, bytes, dummy.array->data);
  }
}

/// The section of the dummy's shape that starts at `start` and skips nothing.
static std::optional<Subscripts>
fitSequence(const Instance &dummy, const Instance &actual, Subscripts start) {
  int64_t rank = dummy.image.rank;
  if (rank > actual.image.rank)
    return std::nullopt;
  for (int64_t index = 0; index < actual.image.rank; ++index) {
    int64_t first = start[index].lower;
    int64_t end = first + (index < rank ? dummy.extents[index] : 1);
    if (first < 0 || end > actual.extents[index] ||
        (index < rank - 1 && (first != 0 || end != actual.extents[index])))
      return std::nullopt;
    start[index] = {first, end - 1, 1, index >= rank};
  }
  return start;
}

std::unique_ptr<Argument>
Argument::create(const Instance &dummy, const Box &box, const Exposure *offer) {
  if (!offer || !offer->instance)
    return std::make_unique<OrdinaryArgument>(box);
  Instance &actual = *offer->instance;
  const Subscripts &section = offer->section;
  auto countOf = [&](int64_t index) { return section[index].count(); };
  if (dummy.image.elementBytes == actual.image.elementBytes) {
    if (std::ranges::equal(findTriplets(actual, section), dummy.getExtents(),
                           {}, countOf))
      return std::make_unique<SectionArgument>(actual, section);
    if (actual.isElement(section) || section == actual.selectAll())
      if (auto fitted = fitSequence(dummy, actual, section))
        return std::make_unique<SectionArgument>(actual, *fitted);
  }
  if (!actual.isElement(section))
    return std::make_unique<SequenceArgument>(actual, section, 0);
  int64_t offset = 0;
  for (int64_t index = 0; index + 1 < actual.image.rank; ++index)
    offset += section[index].lower * actual.image.dimensions[index].byteStride;
  return std::make_unique<SequenceArgument>(actual, actual.selectFrom(section),
                                            offset);
}
