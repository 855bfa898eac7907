//===- Variables.cpp - The life of a distributed variable -----------------===//

#include "../Context.h"
#include "Instance.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <unordered_map>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;
using namespace hpf::runtime::fortran;

namespace {
struct Variables {
  std::unordered_map<const char *, std::unique_ptr<Instance>> byImage;
  /// The locals and dummies of all open scopes.
  std::vector<Instance *> scoped;
  /// By rank and element size.
  std::map<std::pair<int64_t, int64_t>, Descriptor *> emptyArrays;
  /// The constructs that the ranks run on their own.
  std::vector<const char *> divergentSites;
};
} // namespace

/// Never destroyed, as the arrays must not outlive their context.
static Variables &getVariables() {
  static auto *variables = new Variables;
  return *variables;
}

void fortran::fail(const char *site, const std::string &problem) {
  Context::getCurrent().raise(site, problem);
  die(problem);
}

Box fortran::copyBox(const Box &box) {
  Box result = {};
  std::memcpy(&result, &box,
              offsetof(Box, dimensions) + box.rank * sizeof(Box::Dimension));
  return result;
}

Instance::Instance(const char *site, const char *name, CopyFunction copy,
                   const Box &box)
    : site(site), name(name), copy(copy), image(copyBox(box)) {
  int64_t bytes = image.elementBytes;
  for (int64_t index = 0; index < image.rank; ++index) {
    extents[index] = std::max<int64_t>(image.dimensions[index].extent, 0);
    image.dimensions[index].byteStride = bytes;
    bytes = saturatingMul(bytes, extents[index]);
  }
}

Instance::~Instance() = default;

Instance *Instance::find(const char *image) {
  auto entry = getVariables().byImage.find(image);
  return entry == getVariables().byImage.end() ? nullptr : entry->second.get();
}

//===----------------------------------------------------------------------===//
// Lifetime
//===----------------------------------------------------------------------===//

void fortran::hpfFortranAdopt(const char *site, const char *name,
                              CopyFunction copy, const Box *box,
                              int64_t hasValues) {
  if (!box->data)
    return;
  QuietArithmetic quiet;
  std::unique_ptr<Instance> &instance = getVariables().byImage[box->data];
  if (instance)
    return;
  instance = std::make_unique<Instance>(site, name, copy, *box);
  instance->hasValues = hasValues != 0;
}

void fortran::hpfFortranRelease(char *image) {
  getVariables().byImage.erase(image);
}

void fortran::hpfFortranEvict(char *image) {
  if (Instance *instance = Instance::find(image); instance && instance->array)
    instance->use(/*writes=*/false).gather(instance->selectAll());
  hpfFortranRelease(image);
}

int64_t fortran::hpfFortranOpenScope() {
  return std::ssize(getVariables().scoped);
}

static Instance &addScoped(const char *site, const char *name,
                           CopyFunction copy, const Box &box) {
  QuietArithmetic quiet;
  auto instance = std::make_unique<Instance>(site, name, copy, box);
  int64_t bytes = instance->countBytes(instance->selectAll());
  instance->ownImage.reset(new (std::nothrow) char[bytes]);
  if (!instance->ownImage)
    fail(site, message("'", name, "' is too large: it has ", bytes, " bytes"));
  char *image = instance->image.data = instance->ownImage.get();
  getVariables().scoped.push_back(instance.get());
  return *(getVariables().byImage[image] = std::move(instance));
}

char *fortran::hpfFortranCreateLocal(const char *site, const char *name,
                                     CopyFunction copy, const Box *box,
                                     int64_t scope) {
  // The variable of a BLOCK construct replaces that of its last execution.
  std::vector<Instance *> &scoped = getVariables().scoped;
  auto former = std::find_if(
      scoped.begin() + scope, scoped.end(), [&](const Instance *instance) {
        return instance->site == site && instance->name == name;
      });
  if (former != scoped.end()) {
    hpfFortranRelease((*former)->image.data);
    scoped.erase(former);
  }
  return addScoped(site, name, copy, *box).image.data;
}

char *fortran::hpfFortranCreateDummy(const char *site, const char *name,
                                     CopyFunction copy, const Box *box,
                                     const int64_t *dummy) {
  Instance &instance = addScoped(site, name, copy, *box);
  instance.argument = Argument::create(instance, *box, takeOffer(dummy));
  return instance.image.data;
}

int64_t fortran::hpfFortranTakeOffer(const int64_t *dummy) {
  return takeOffer(dummy) != nullptr;
}

void fortran::hpfFortranCloseScope(int64_t scope) {
  for (std::vector<Instance *> &scoped = getVariables().scoped;
       std::ssize(scoped) > scope; scoped.pop_back()) {
    Instance &instance = *scoped.back();
    if (instance.argument && instance.isWritten)
      instance.argument->copyOut(instance);
    hpfFortranRelease(instance.image.data);
  }
}

//===----------------------------------------------------------------------===//
// Mappings
//===----------------------------------------------------------------------===//

SharedArray fortran::createArray(const char *site, int64_t elementBytes,
                                 std::span<const int64_t> extents,
                                 const Axes &axes) {
  Axes blocks = {{.extent = extents.back(),
                  .format = Format::Block,
                  .processors = hpfNumRanks(),
                  .dimension = std::ssize(extents) - 1}};
  const Axes &chosen = axes.empty() ? blocks : axes;
  return {static_cast<Array *>(hpfArrayCreate(
              site, elementBytes, std::ssize(extents), extents.data(),
              std::ssize(chosen), chosen.data(), /*balanced=*/0)),
          hpfArrayFree};
}

static TemplateAxis resolve(const StatedAxis &stated,
                            const Instance &instance) {
  TemplateAxis axis{.format = stated.format,
                    .blockSize = stated.blockSize,
                    .processors = stated.processors,
                    .dimension = stated.dimension,
                    .alignStride = stated.stride};
  int64_t firstCell = stated.offset;
  int64_t lastCell = firstCell;
  bool occupiesCells = axis.dimension == TemplateAxis::kFixedCell;
  if (axis.dimension >= 0) {
    int64_t extent = instance.extents[axis.dimension];
    firstCell +=
        stated.stride * instance.image.dimensions[axis.dimension].lower;
    lastCell = firstCell + stated.stride * (extent - 1);
    occupiesCells = extent > 0;
  }
  // The array that gives a template its bounds may have shrunk since.
  int64_t lower = stated.lower;
  int64_t upper = stated.upper;
  if (occupiesCells) {
    lower = std::min({lower, firstCell, lastCell});
    upper = std::max({upper, firstCell, lastCell});
    axis.alignOffset = firstCell - lower;
  }
  axis.extent = std::max<int64_t>(upper - lower + 1, axis.dimension < 0);
  return axis;
}

void fortran::hpfFortranMap(const char *site, char *image,
                            const StatedAxis *axes, int64_t numAxes,
                            int64_t remaps) {
  Instance *instance = Instance::find(image);
  if (!instance || (!remaps && !instance->axes.empty()))
    return;
  Axes resolved;
  int64_t gridSize = 1;
  for (const StatedAxis &stated : std::span(axes, numAxes)) {
    resolved.push_back(resolve(stated, *instance));
    gridSize = saturatingMul(gridSize, std::max<int64_t>(stated.processors, 0));
  }
  if (gridSize == 0 || gridSize > hpfNumRanks())
    balanceGrid(resolved, hpfNumRanks());
  if (Problem problem =
          checkMapping(instance->getExtents(), resolved, Stage::RunTime))
    fail(site, message("cannot map '", instance->name, "': ", *problem));
  instance->remap(site, std::move(resolved));
}

void Instance::assign(const char *place, Descriptor *target,
                      const Subscripts &to, Descriptor *source,
                      const Subscripts &from) const {
  Context &context = Context::getCurrent();
  context.beginStatement();
  ++context.nesting;
  copy(target, to.data(), source, from.data());
  --context.nesting;
  context.endStatement(place);
}

void Instance::remap(const char *place, Axes newAxes) {
  axes = std::move(newAxes);
  if (!array || !loans.empty() || hasMapping(*array, axes))
    return;
  SharedArray old = std::exchange(
      array, createArray(site, image.elementBytes, getExtents(), axes));
  Subscripts all = selectAll();
  assign(place, array.get(), all, old.get(), all);
}

bool fortran::hasMapping(const Array &array, const Axes &axes) {
  auto describe = [](const TemplateAxis &axis) {
    return std::tuple(axis.extent, axis.format == Format::Undistributed,
                      axis.effectiveBlockSize(), axis.processors,
                      axis.dimension, axis.alignStride, axis.alignOffset);
  };
  // One rank stores the elements alike under any mapping.
  return hpfNumRanks() == 1 ||
         std::ranges::equal(array.axes, axes, {}, describe, describe);
}

//===----------------------------------------------------------------------===//
// Use
//===----------------------------------------------------------------------===//

Instance &Instance::use(bool writes) {
  if (!getVariables().divergentSites.empty())
    fail(getVariables().divergentSites.back(),
         message("a procedure that is called here, by each rank on its own, "
                 "uses the distributed array '",
                 name, "'"));
  isWritten |= writes;
  if (!array && argument) {
    argument->copyIn(*this);
  } else if (!array) {
    array = createArray(site, image.elementBytes, getExtents(), axes);
    if (hasValues)
      scatter(selectAll());
    trimImage();
  }
  if (!loans.empty() && !suspended)
    moveIntoImage();
  return *this;
}

Instance &Instance::use(const char *site, const char *image, bool isWritten) {
  Instance *instance = find(image);
  if (!instance)
    fail(site, "the distributed array is not allocated or not present");
  return instance->use(isWritten);
}

Descriptor *fortran::hpfFortranUse(char *image, int64_t rank,
                                   int64_t elementBytes, int64_t isWritten) {
  if (Instance *instance = Instance::find(image))
    return instance->use(isWritten != 0).array.get();
  Descriptor *&empty = getVariables().emptyArrays[{rank, elementBytes}];
  PerDimension<int64_t> zeros = {};
  if (!empty)
    empty = hpfArrayWrap("", elementBytes, rank, zeros.data(), zeros.data(),
                         nullptr, /*hasRoot=*/0, /*root=*/0, /*fastest=*/0);
  return empty;
}

int64_t fortran::hpfFortranGetAxisField(Descriptor *array, int64_t dimension,
                                        int64_t offset) {
  const LocalDimension &local = array->dimensions[dimension];
  TemplateAxis axis{.extent = local.layout.extent,
                    .blockSize = local.layout.blockSize,
                    .processors = local.layout.processors,
                    .alignStride = local.layout.alignStride,
                    .alignOffset = local.layout.alignOffset};
  if (local.gridAxis != LocalDimension::kNoAxis)
    axis.extent = static_cast<Array *>(array)->axes[local.gridAxis].extent;
  int64_t field = 0;
  std::memcpy(&field, reinterpret_cast<char *>(&axis) + offset, sizeof field);
  return field;
}

int64_t fortran::hpfFortranGetStride(const char *site, const Box *box,
                                     int64_t dimension) {
  int64_t bytes = box->dimensions[dimension].byteStride;
  if (box->data && bytes % box->elementBytes != 0)
    fail(site, message("an array whose elements of ", box->elementBytes,
                       " bytes lie ", bytes,
                       " bytes apart cannot meet a distributed array; declare "
                       "it CONTIGUOUS"));
  return box->data ? bytes / box->elementBytes : 0;
}

void fortran::hpfFortranDiverge(const char *site) {
  getVariables().divergentSites.push_back(site);
}

void fortran::hpfFortranConverge() { getVariables().divergentSites.pop_back(); }

Box *fortran::hpfFortranViewLocalPart(char *image) {
  Instance *instance = Instance::find(image);
  const Array &array = *instance->use(/*writes=*/true).array;
  Box &box = instance->localPart = instance->image;
  // An empty part must not look like an absent argument.
  box.data = array.data ? array.data : image;
  for (int64_t index = 0; index < array.rank; ++index) {
    const LocalDimension &local = array.dimensions[index];
    box.dimensions[index] = {1, local.localExtent,
                             local.localStride * array.elementBytes};
  }
  return &box;
}
