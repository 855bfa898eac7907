//===- Array.cpp - A distributed array and its storage --------------------===//

#include "Array.h"

#include "Context.h"
#include "Node.h"
#include "hpf/Runtime/Parts.h"

#include <numeric>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

static Array *getInvalidArray() {
  static Array invalid;
  return &invalid;
}

Array *Array::refuse(const char *site) {
  Context::getCurrent().raise(site, "the array does not exist, because of an "
                                    "earlier error");
  return nullptr;
}

PerDimension<int64_t> Array::getExtents() const {
  PerDimension<int64_t> extents = {};
  for (int64_t index = 0; index < rank; ++index)
    extents[index] = dimensions[index].layout.extent;
  return extents;
}

PerDimension<LocalDimension> Array::dimensionsOn(int64_t holder) const {
  PerDimension<LocalDimension> result = dimensions;
  int64_t place = grid.placeOf(holder);
  bool holdsCopy = grid.holdsCopy(place);
  int64_t stride = 1;
  for (LocalDimension &local : std::span(result).first(rank)) {
    local.coordinate = holdsCopy && local.gridAxis != LocalDimension::kNoAxis
                           ? grid[local.gridAxis].coordinateOf(place)
                           : 0;
    local.localExtent =
        holdsCopy ? local.layout.localExtent(local.coordinate) : 0;
    local.localStride = stride;
    stride *= local.localExtent;
  }
  return result;
}

Range Array::getSpan() const {
  auto start = reinterpret_cast<intptr_t>(data);
  Range span = {start, start + elementBytes};
  for (const LocalDimension &local : std::span(dimensions).first(rank)) {
    if (local.localExtent == 0)
      return {};
    int64_t reach = (local.localExtent - 1) * local.localStride * elementBytes;
    (reach < 0 ? span.begin : span.end) += reach;
  }
  return span;
}

char *Array::copySpan(char *buffer) const {
  Range span = getSpan();
  int64_t lead = reinterpret_cast<intptr_t>(data) - span.begin;
  std::copy_n(data - lead, span.size(), buffer);
  return buffer + lead;
}

/// Whether the lines of the two local parts lie side by side, as those of two
/// bands of one matrix do.
static bool interleaves(const Array &left, const Array &right) {
  int64_t pitch = 0;
  for (const Array *array : {&left, &right})
    for (int64_t index = 0; index < array->rank; ++index)
      if (index != array->fastest)
        pitch = std::gcd(pitch, array->dimensions[index].localStride *
                                    array->elementBytes);
  auto endsBefore = [&](const Array &first, const Array &second) {
    const LocalDimension &line = first.dimensions[first.fastest];
    return line.localStride == 1 &&
           line.localExtent * first.elementBytes <=
               floorMod(reinterpret_cast<intptr_t>(second.data) -
                            reinterpret_cast<intptr_t>(first.data),
                        pitch);
  };
  return pitch != 0 && endsBefore(left, right) && endsBefore(right, left);
}

bool Array::mayAlias(const Array &other) const {
  if (storage != Storage::Callers && other.storage != Storage::Callers)
    return this == &other;
  Range own = getSpan();
  Range others = other.getSpan();
  return own.begin < others.end && others.begin < own.end &&
         !interleaves(*this, other);
}

//===----------------------------------------------------------------------===//
// Creation
//===----------------------------------------------------------------------===//

namespace {
struct LayoutName final : Plan {
  int64_t id = 0;
};
} // namespace

static void nameLayout(Array &array, Range holders,
                       std::span<const int64_t> gridRanks = {}) {
  std::vector<int64_t> key;
  key.reserve(6 + 2 * array.rank + 7 * array.axes.size() + gridRanks.size());
  key.insert(key.end(), {array.elementBytes, array.rank, array.fastest,
                         holders.begin, holders.end, std::ssize(gridRanks)});
  key.insert(key.end(), gridRanks.begin(), gridRanks.end());
  for (const LocalDimension &local :
       std::span(array.dimensions).first(array.rank))
    key.insert(key.end(), {local.layout.extent, local.localStride});
  for (const TemplateAxis &axis : array.axes)
    key.insert(key.end(), {axis.extent, static_cast<int64_t>(axis.format),
                           axis.effectiveBlockSize(), axis.processors,
                           axis.dimension, axis.alignStride, axis.alignOffset});
  Context &context = *array.context;
  array.layoutId = context.plans
                       .get<LayoutName>(key,
                                        [&] {
                                          auto name =
                                              std::make_unique<LayoutName>();
                                          name->id = ++context.layoutCount;
                                          return name;
                                        })
                       ->id;
  context.plans.trim();
}

/// Returns an array without storage, or null after an error.
static std::unique_ptr<Array> layOut(const char *site, int64_t elementBytes,
                                     std::span<const int64_t> extents,
                                     std::vector<TemplateAxis> axes,
                                     Range holders) {
  Context &context = Context::getCurrent();
  if (context.raiseIf(site, checkMapping(extents, axes, Stage::RunTime)))
    return nullptr;

  auto array = std::make_unique<Array>();
  array->context = &context;
  array->rank = std::ssize(extents);
  array->elementBytes = elementBytes;
  array->grid = Grid(axes, holders);
  if (array->grid.size() > context.getNumRanks()) {
    context.raise(site,
                  message("the array's grid needs ", array->grid.size(),
                          " ranks, but the job has ", context.getNumRanks(),
                          "; run it with mpirun -n ", array->grid.size()));
    return nullptr;
  }

  for (int64_t index = 0; index < array->rank; ++index)
    array->dimensions[index].layout = Dimension::undistributed(extents[index]);
  for (int64_t index = 0; index < std::ssize(axes); ++index) {
    const TemplateAxis &axis = axes[index];
    if (axis.dimension >= 0 && axis.format != Format::Undistributed)
      array->dimensions[axis.dimension] = {axis.layOut(extents[axis.dimension]),
                                           index};
  }
  array->axes = std::move(axes);
  array->dimensions = array->dimensionsOn(context.getRank());
  return array;
}

bool Array::allocatePrivately(int64_t bytes) {
  storage = Storage::Private;
  block.bytes = bytes;
  data = context->privatePool.allocate(bytes);
  return data != nullptr;
}

static bool allocate(const char *site, Array &array) {
  // More than any machine has, yet small enough to add up over a node.
  constexpr int64_t kMaxBytes = int64_t{1} << 56;
  const LocalDimension &last = array.dimensions[array.rank - 1];
  int64_t elements = last.localStride * last.localExtent;
  int64_t bytes =
      std::min(saturatingMul(elements, array.elementBytes), kMaxBytes);

  Context &context = *array.context;
  Node *node = context.transport->getNode();
  if (node && array.grid.countReplicas() != context.getNumRanks())
    if (auto block = node->getPool().allocate(bytes)) {
      array.storage = Array::Storage::Pooled;
      array.block = *block;
      array.data = node->addressOf(*block);
      return true;
    }

  if (!array.allocatePrivately(bytes))
    context.raise(site, message("rank ", context.getRank(),
                                " cannot allocate its ", elements,
                                " elements of ", array.elementBytes, " bytes"));
  return array.data != nullptr;
}

Descriptor *hpfArrayCreate(const char *site, int64_t elementBytes, int64_t rank,
                           const int64_t *extents, int64_t axisCount,
                           const TemplateAxis *axes, int64_t balanced) {
  Range everyone = {0, hpfNumRanks()};
  std::vector<TemplateAxis> resolved(axes, axes + axisCount);
  if (balanced)
    balanceGrid(resolved, everyone.size());
  auto array = layOut(site, elementBytes, std::span(extents, rank),
                      std::move(resolved), everyone);
  if (!array || !allocate(site, *array))
    return getInvalidArray();
  nameLayout(*array, everyone);
  return array.release();
}

static Descriptor *adopt(std::unique_ptr<Array> array, const LocalPart &part,
                         Range holders, std::span<const int64_t> gridRanks) {
  if (!array)
    return getInvalidArray();
  if (!gridRanks.empty()) {
    array->grid.assignRanks(gridRanks, array->context->getNumRanks());
    array->dimensions = array->dimensionsOn(array->context->getRank());
  }
  array->data = static_cast<char *>(part.data);
  array->fastest = part.fastest;
  for (int64_t index = 0; index < array->rank; ++index)
    array->dimensions[index].localStride = part.strides[index];
  nameLayout(*array, holders, gridRanks);
  return array.release();
}

Descriptor *runtime::wrapParts(const char *site, int64_t elementBytes,
                               std::span<const int64_t> extents,
                               std::vector<TemplateAxis> axes,
                               const LocalPart &part,
                               std::span<const int64_t> gridRanks) {
  Range everyone = {0, hpfNumRanks()};
  return adopt(layOut(site, elementBytes, extents, std::move(axes), everyone),
               part, everyone, gridRanks);
}

Descriptor *hpfArrayWrap(const char *site, int64_t elementBytes, int64_t rank,
                         const int64_t *extents, const int64_t *strides,
                         void *data, int64_t hasRoot, int64_t root,
                         int64_t fastest) {
  Range holders = {0, hpfNumRanks()};
  if (hasRoot) {
    if (root < 0 || root >= holders.end) {
      Context::getCurrent().raise(
          site, message("the root is rank ", root,
                        ", but the job has the ranks 0:", holders.end - 1));
      return getInvalidArray();
    }
    holders = {root, root + 1};
  }
  std::vector<TemplateAxis> axes(rank);
  for (int64_t index = 0; index < rank; ++index)
    axes[index] = {.extent = extents[index], .dimension = index};
  return adopt(layOut(site, elementBytes, std::span(extents, rank),
                      std::move(axes), holders),
               {data, std::span(strides, rank), fastest}, holders, {});
}

void hpfArrayFree(Descriptor *descriptor) {
  auto *array = static_cast<Array *>(descriptor);
  if (array == getInvalidArray())
    return;
  if (array->storage == Array::Storage::Pooled)
    array->context->transport->getNode()->getPool().free(array->block);
  else if (array->storage == Array::Storage::Private)
    array->context->privatePool.free(array->data, array->block.bytes);
  delete array;
}

//===----------------------------------------------------------------------===//
// Parts that generated code holds
//===----------------------------------------------------------------------===//

static Problem checkPart(const Array &array, int64_t holder,
                         const PerDimension<int64_t> &extents) {
  PerDimension<LocalDimension> dimensions = array.dimensionsOn(holder);
  std::span part = std::span(dimensions).first(array.rank);
  if (std::ranges::contains(part, 0, &LocalDimension::localExtent))
    return std::nullopt;
  for (int64_t index = 0; index < array.rank; ++index)
    if (extents[index] != part[index].localExtent)
      return message("the part of rank ", holder, " has the extent ",
                     extents[index], " in dimension ", index,
                     ", but must have ", part[index].localExtent);
  return std::nullopt;
}

/// A rank that failed alone would leave the others waiting for it.
static Problem checkAllParts(const Array &array, const int64_t *ownExtents) {
  Transport &transport = *array.context->transport;
  PerDimension<int64_t> extents = {};
  std::copy_n(ownExtents, array.rank, extents.begin());
  uint64_t afterCulprit =
      checkPart(array, transport.rank, extents) ? transport.rank + 1 : 0;
  transport.agreeOnLargest(std::span(&afterCulprit, 1));
  if (afterCulprit == 0)
    return std::nullopt;
  transport.broadcast(afterCulprit - 1, &extents, sizeof(extents));
  return checkPart(array, afterCulprit - 1, extents);
}

Descriptor *hpfArrayWrapPart(const char *site, int64_t elementBytes,
                             int64_t rank, const int64_t *extents,
                             int64_t axisCount, const TemplateAxis *axes,
                             int64_t balanced, const int64_t *partExtents,
                             const int64_t *strides, void *data,
                             int64_t fastest) {
  std::vector<TemplateAxis> resolved(axes, axes + axisCount);
  if (balanced)
    balanceGrid(resolved, hpfNumRanks());
  auto *array = static_cast<Array *>(wrapParts(
      site, elementBytes, std::span(extents, rank), std::move(resolved),
      {data, std::span(strides, rank), fastest}));
  if (array == getInvalidArray())
    return array;
  Problem problem = checkAllParts(*array, partExtents);
  if (!problem)
    return array;
  hpfArrayFree(array);
  Context::getCurrent().raise(site, *problem);
  return getInvalidArray();
}

//===----------------------------------------------------------------------===//
// Casts
//===----------------------------------------------------------------------===//

/// The layout that `axis` claims for a dimension, given that whatever it leaves
/// open is as in `actual`, which lies on `cells` template cells.
static Dimension resolveClaim(TemplateAxis axis, const Dimension &actual,
                              int64_t cells) {
  for (auto [claimed, value] : {std::pair(&axis.extent, cells),
                                {&axis.blockSize, actual.blockSize},
                                {&axis.processors, actual.processors},
                                {&axis.alignStride, actual.alignStride},
                                {&axis.alignOffset, actual.alignOffset}})
    if (*claimed == kUnknown)
      *claimed = value;
  if (axis.format == Format::SizedBlock)
    axis.blockSize = std::max(axis.blockSize, ceilDiv(cells, axis.processors));
  return axis.layOut(actual.extent);
}

static Problem checkClaims(const Array &array, const int64_t *extents,
                           std::span<const TemplateAxis> axes) {
  for (int64_t index = 0; index < array.rank; ++index) {
    const LocalDimension &local = array.dimensions[index];
    const Dimension &actual = local.layout;
    Dimension claimed =
        axes.empty() ? actual : Dimension::undistributed(actual.extent);
    auto axis = std::ranges::find(axes, index, &TemplateAxis::dimension);
    if (axis != axes.end())
      claimed = resolveClaim(*axis, actual,
                             local.gridAxis == LocalDimension::kNoAxis
                                 ? actual.extent
                                 : array.axes[local.gridAxis].extent);
    if (extents[index] != kUnknown)
      claimed.extent = extents[index];

    for (auto [name, field] : kDimensionFields)
      if (claimed.*field != actual.*field)
        return message("the cast claims that the ", name, " of dimension ",
                       index, " is ", claimed.*field, ", but it is ",
                       actual.*field);
  }
  return std::nullopt;
}

Descriptor *hpfArrayCast(const char *site, Descriptor *descriptor,
                         const int64_t *extents, int64_t axisCount,
                         const TemplateAxis *axes) {
  Array *array = Array::from(site, descriptor);
  if (!array ||
      array->context->raiseIf(
          site, checkClaims(*array, extents, std::span(axes, axisCount))))
    return getInvalidArray();
  return array;
}
