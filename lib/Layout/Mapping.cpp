//===- Mapping.cpp - Mappings and subscripts as users state them ----------===//

#include "hpf/Layout/Mapping.h"
#include "hpf/Layout/Message.h"

#include <algorithm>
#include <vector>

using namespace hpf;
using namespace hpf::layout;

template <typename... Values>
static bool areKnown(Stage stage, Values... values) {
  return stage == Stage::RunTime || ((values != kUnknown) && ...);
}

static bool isKnown(const Subscript &subscript, Stage stage) {
  return stage == Stage::RunTime || subscript.isKnown();
}

//===----------------------------------------------------------------------===//
// Mappings
//===----------------------------------------------------------------------===//

int64_t TemplateAxis::effectiveBlockSize() const {
  if (format == Format::SizedBlock || format == Format::Cyclic)
    return blockSize;
  int64_t parts = format == Format::Block ? processors : 1;
  if (extent == kUnknown || parts == kUnknown)
    return kUnknown;
  return std::max<int64_t>(ceilDiv(extent, parts), 1);
}

Dimension TemplateAxis::layOut(int64_t arrayExtent) const {
  if (format == Format::Undistributed)
    return Dimension::undistributed(arrayExtent);
  return {arrayExtent, effectiveBlockSize(), processors,
          0,           alignStride,          alignOffset};
}

/// Writes `product` as descending factors up to `limit`, the first of them as
/// small as possible.
static bool factorize(int64_t product, int64_t limit,
                      std::span<int64_t *> factors) {
  if (factors.empty())
    return product == 1;
  for (int64_t factor = factors.size() == 1 ? product : 1;
       factor <= std::min(product, limit); ++factor) {
    if (product % factor == 0 &&
        factorize(product / factor, factor, factors.subspan(1))) {
      *factors[0] = factor;
      return true;
    }
  }
  return false;
}

void layout::balanceGrid(std::span<TemplateAxis> axes, int64_t ranks) {
  std::vector<int64_t *> factors;
  for (TemplateAxis &axis : axes) {
    axis.processors = 1;
    if (axis.format != Format::Undistributed)
      factors.push_back(&axis.processors);
  }
  factorize(ranks, ranks, factors);
}

static Problem checkRange(const char *what, size_t position, int64_t value,
                          int64_t least, int64_t most, Stage stage) {
  if (!areKnown(stage, value) || (value >= least && value <= most))
    return std::nullopt;
  return message(what, " ", position, " is ", value, ", but must be at ",
                 value < least ? "least " : "most ",
                 value < least ? least : most);
}

static Problem checkDistribution(const TemplateAxis &axis, size_t position,
                                 Stage stage) {
  if (auto problem = checkRange("the extent of template axis", position,
                                axis.extent, 0, kMaxExtent, stage))
    return problem;
  if (auto problem = checkRange("the number of processors on axis", position,
                                axis.processors, 1, kMaxProcessors, stage))
    return problem;
  if (axis.format != Format::SizedBlock && axis.format != Format::Cyclic)
    return std::nullopt;
  if (auto problem = checkRange("the block size on axis", position,
                                axis.blockSize, 1, kMaxCourseSize, stage))
    return problem;
  if (!areKnown(stage, axis.blockSize, axis.processors))
    return std::nullopt;

  int64_t courseSize = saturatingMul(axis.blockSize, axis.processors);
  if (courseSize > kMaxCourseSize)
    return message("on axis ", position, ", blocks of ", axis.blockSize, " on ",
                   axis.processors, " processors span more than ",
                   kMaxCourseSize, " cells");
  if (axis.format == Format::SizedBlock && areKnown(stage, axis.extent) &&
      courseSize < axis.extent)
    return message("on axis ", position, ", block(", axis.blockSize, ") on ",
                   axis.processors, " processors holds only ", courseSize,
                   " of ", axis.extent, " elements");
  return std::nullopt;
}

static Problem checkAlignment(const TemplateAxis &axis, size_t position,
                              std::span<const int64_t> extents, Stage stage) {
  if (axis.dimension == TemplateAxis::kReplicated) {
    if (axis.extent == 0)
      return message("the array is replicated along template axis ", position,
                     ", which has no cells");
    return std::nullopt;
  }
  if (auto problem =
          checkRange("the alignment offset on axis", position, axis.alignOffset,
                     -kMaxExtent, kMaxExtent, stage))
    return problem;
  if (axis.dimension == TemplateAxis::kFixedCell) {
    if (areKnown(stage, axis.alignOffset, axis.extent) &&
        (axis.alignOffset < 0 || axis.alignOffset >= axis.extent))
      return message("the array is aligned with cell ", axis.alignOffset,
                     " of template axis ", position,
                     ", which has the cells 0:", axis.extent - 1);
    return std::nullopt;
  }

  if (axis.dimension < 0 || axis.dimension >= std::ssize(extents))
    return message("template axis ", position, " names dimension ",
                   axis.dimension, " of an array of rank ", extents.size());
  if (axis.alignStride == 0)
    return message("the alignment stride on axis ", position, " is 0");
  if (auto problem =
          checkRange("the alignment stride on axis", position, axis.alignStride,
                     -kMaxExtent, kMaxExtent, stage))
    return problem;

  int64_t extent = extents[axis.dimension];
  if (extent == 0 ||
      !areKnown(stage, extent, axis.extent, axis.alignStride, axis.alignOffset))
    return std::nullopt;
  Wide last = Wide{axis.alignStride} * (extent - 1) + axis.alignOffset;
  auto [low, high] = std::minmax<Wide>({axis.alignOffset, last});
  if (low >= 0 && high < axis.extent)
    return std::nullopt;
  return message(
      "the alignment leaves its template: dimension ", axis.dimension,
      " needs the cells ", static_cast<int64_t>(std::max<Wide>(low, -kNever)),
      ":", static_cast<int64_t>(std::min<Wide>(high, kNever)),
      ", but template axis ", position, " has the cells 0:", axis.extent - 1);
}

Problem layout::checkMapping(std::span<const int64_t> extents,
                             std::span<const TemplateAxis> axes, Stage stage) {
  if (extents.empty() || std::ssize(extents) > kMaxRank)
    return message("the array has rank ", extents.size(),
                   ", but must have 1 to ", kMaxRank, " dimensions");
  if (std::ssize(axes) > kMaxRank)
    return message("the template has rank ", axes.size(),
                   ", but may have at most ", kMaxRank, " axes");

  int64_t elements = 1;
  for (size_t position = 0; position < extents.size(); ++position) {
    if (auto problem = checkRange("the extent of dimension", position,
                                  extents[position], 0, kMaxExtent, stage))
      return problem;
    if (areKnown(stage, extents[position]))
      elements = saturatingMul(elements, extents[position]);
  }
  if (elements > kMaxElements)
    return message("the array has more than ", kMaxElements, " elements");

  int64_t processors = 1;
  for (size_t position = 0; position < axes.size(); ++position) {
    const TemplateAxis &axis = axes[position];
    if (auto problem = checkDistribution(axis, position, stage))
      return problem;
    if (auto problem = checkAlignment(axis, position, extents, stage))
      return problem;
    for (size_t earlier = 0; earlier < position; ++earlier)
      if (axis.dimension >= 0 && axes[earlier].dimension == axis.dimension)
        return message("dimension ", axis.dimension,
                       " is aligned with both template axes ", earlier, " and ",
                       position);
    if (areKnown(stage, axis.processors))
      processors = saturatingMul(processors, axis.processors);
  }
  if (processors > kMaxProcessors)
    return message("the grid has more than ", kMaxProcessors, " processors");
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Subscripts
//===----------------------------------------------------------------------===//

bool Subscript::isKnown() const {
  return isScalar ? lower != kUnknown
                  : areKnown(Stage::CompileTime, lower, upper, stride);
}

int64_t Subscript::count() const {
  if (isScalar)
    return 1;
  if (stride > 0 ? upper < lower : upper > lower)
    return 0;
  // Unsigned, because the distance between two bounds may take all 64 bits.
  auto [low, high] = std::minmax(lower, upper);
  uint64_t distance = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  auto step = static_cast<uint64_t>(stride);
  uint64_t steps = distance / (stride > 0 ? step : 0 - step);
  return static_cast<int64_t>(std::min<uint64_t>(steps, kNever - 1)) + 1;
}

Section Subscript::select(const Dimension &dimension) const {
  int64_t selected = count();
  return {dimension, selected == 0 ? 0 : lower, selected < 2 ? 1 : stride,
          selected};
}

static std::string toString(const Subscript &subscript) {
  if (subscript.isScalar)
    return message(subscript.lower);
  return message(subscript.lower, ":", subscript.upper, ":", subscript.stride);
}

/// The first selected element that is out of bounds, if there is one.
static std::optional<int64_t> findOutOfBounds(const Subscript &subscript,
                                              int64_t extent) {
  if (subscript.lower < 0 || subscript.lower >= extent)
    return subscript.lower;
  if (subscript.isScalar)
    return std::nullopt;
  int64_t inBounds =
      Subscript{subscript.lower, subscript.stride > 0 ? extent - 1 : 0,
                subscript.stride}
          .count();
  if (subscript.count() <= inBounds)
    return std::nullopt;
  return subscript.lower + subscript.stride * inBounds;
}

Problem layout::checkSection(const char *role, std::span<const int64_t> extents,
                             std::span<const Subscript> subscripts,
                             Stage stage) {
  bool mayBeEmpty = false;
  for (size_t position = 0; position < subscripts.size(); ++position) {
    const Subscript &subscript = subscripts[position];
    if (subscript.isScalar)
      continue;
    if (subscript.stride == 0)
      return message("the ", role, " has stride 0 in dimension ", position);
    mayBeEmpty |= !isKnown(subscript, stage) || subscript.count() == 0;
  }
  if (mayBeEmpty)
    return std::nullopt;

  for (size_t position = 0; position < subscripts.size(); ++position) {
    const Subscript &subscript = subscripts[position];
    int64_t extent = extents[position];
    if (!isKnown(subscript, stage) || !areKnown(stage, extent))
      continue;
    if (std::optional<int64_t> index = findOutOfBounds(subscript, extent))
      return message("the ", role, " is out of bounds in dimension ", position,
                     ": ", toString(subscript), " selects element ", *index,
                     ", but the extent is ", extent);
  }
  return std::nullopt;
}

Problem layout::checkConformance(std::span<const Subscript> target,
                                 std::span<const Subscript> source, Stage stage,
                                 std::span<const int64_t> permutation) {
  auto isTriplet = [](const Subscript &subscript) {
    return subscript.isScalar == 0;
  };
  auto targetRank = std::ranges::count_if(target, isTriplet);
  auto sourceRank = std::ranges::count_if(source, isTriplet);
  if (targetRank != sourceRank)
    return message("sections do not conform: target has rank ", targetRank,
                   ", source has rank ", sourceRank);

  auto tripletAt = [&](std::span<const Subscript> subscripts, int64_t skipped) {
    return *std::ranges::find_if(subscripts, [&](const Subscript &subscript) {
      return isTriplet(subscript) && skipped-- == 0;
    });
  };
  for (int64_t position = 0; position < targetRank; ++position) {
    Subscript left = tripletAt(target, position);
    Subscript right = tripletAt(
        source, permutation.empty() ? position : permutation[position]);
    if (isKnown(left, stage) && isKnown(right, stage) &&
        left.count() != right.count())
      return message("sections do not conform in dimension ", position,
                     ": target has ", left.count(), " elements, source has ",
                     right.count());
  }
  return std::nullopt;
}
