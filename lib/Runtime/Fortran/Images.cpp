//===- Images.cpp - Distributed elements in sequential code ---------------===//

#include "Instance.h"
#include "hpf/Layout/Message.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <sys/mman.h>
#include <unistd.h>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;
using namespace hpf::runtime::fortran;

//===----------------------------------------------------------------------===//
// Sections
//===----------------------------------------------------------------------===//

Subscripts fortran::selectAll(std::span<const int64_t> extents) {
  Subscripts section = {};
  for (size_t index = 0; index < extents.size(); ++index)
    section[index].upper = extents[index] - 1;
  return section;
}

PerDimension<int64_t> fortran::countElements(const Subscripts &section) {
  PerDimension<int64_t> counts;
  std::ranges::transform(section, counts.begin(), &Subscript::count);
  return counts;
}

Subscripts fortran::toTriplets(Subscripts section) {
  for (Subscript &subscript : section)
    if (subscript.isScalar)
      subscript = {subscript.lower, subscript.lower};
  return section;
}

int64_t Instance::countBytes(const Subscripts &section) const {
  PerDimension<int64_t> counts = countElements(section);
  return std::accumulate(counts.begin(), counts.end(), image.elementBytes,
                         saturatingMul);
}

bool Instance::isElement(const Subscripts &section) const {
  return std::all_of(section.begin(), section.begin() + image.rank,
                     std::mem_fn(&Subscript::isScalar));
}

Subscripts Instance::selectFrom(const Subscripts &element) const {
  Subscripts section = selectAll();
  section[image.rank - 1].lower = element[image.rank - 1].lower;
  return section;
}

Subscripts Instance::readSection(const Subscript *section) const {
  Subscripts result = {};
  std::copy_n(section, image.rank, result.begin());
  return result;
}

void Instance::check(const char *place, const Subscripts &section) const {
  auto refuse = [&](int64_t index, const std::string &problem) {
    fail(place, message("subscript ", index + 1, " of '", name, "' ", problem));
  };
  for (int64_t index = 0; index < image.rank; ++index)
    if (section[index].stride == 0)
      refuse(index, "has the stride 0");
  PerDimension<int64_t> counts = countElements(section);
  if (std::ranges::contains(counts, 0))
    return;
  for (int64_t index = 0; index < image.rank; ++index) {
    int64_t first = section[index].lower;
    int64_t lower = image.dimensions[index].lower;
    for (int64_t end :
         {first, first + (counts[index] - 1) * section[index].stride})
      if (end < 0 || end >= extents[index])
        refuse(index, message("is out of bounds: it selects ", end + lower,
                              ", but the bounds are ", lower, ":",
                              lower + extents[index] - 1));
  }
}

void fortran::hpfFortranCheckBounds(const char *site, char *image,
                                    const Subscript *section) {
  const Instance *instance = Instance::find(image);
  if (!instance)
    fail(site, "a distributed array is not allocated or not present");
  instance->check(site, instance->readSection(section));
}

void fortran::hpfFortranRefuseIteration(const char *site) {
  fail(site,
       "a subscript is out of bounds in an iteration that the mask selects");
}

void fortran::hpfFortranRefuseShapes(const char *site, int64_t dimension,
                                     int64_t targetExtent,
                                     int64_t operandExtent) {
  fail(site, message("the sections do not conform: dimension ", dimension + 1,
                     " has ", targetExtent, " elements on the left and ",
                     operandExtent, " on the right"));
}

//===----------------------------------------------------------------------===//
// Copies
//===----------------------------------------------------------------------===//

/// Copies between a section and memory with the given strides, in elements.
static void transfer(const Instance &instance, const Subscripts &section,
                     char *memory, const PerDimension<int64_t> &strides,
                     bool toMemory) {
  Array *array = instance.array.get();
  if (instance.isElement(section)) {
    PerDimension<int64_t> indices;
    std::ranges::transform(section, indices.begin(), &Subscript::lower);
    return toMemory ? hpfArrayGet(instance.site, array, indices.data(), memory)
                    : hpfArraySet(instance.site, array, indices.data(), memory);
  }
  if (instance.countBytes(section) == 0)
    return;
  PerDimension<int64_t> counts = countElements(section);
  Descriptor *wrapped =
      hpfArrayWrap(instance.site, instance.image.elementBytes,
                   instance.image.rank, counts.data(), strides.data(), memory,
                   /*hasRoot=*/0, /*root=*/0, /*fastest=*/0);
  Subscripts all = selectAll(counts);
  Subscripts part = toTriplets(section);
  if (toMemory)
    instance.assign(instance.site, wrapped, all, array, part);
  else
    instance.assign(instance.site, array, part, wrapped, all);
  hpfArrayFree(wrapped);
}

static PerDimension<int64_t> getPackedStrides(PerDimension<int64_t> counts) {
  std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), int64_t{1},
                      std::multiplies());
  return counts;
}

void Instance::pack(const Subscripts &section, char *buffer) const {
  transfer(*this, section, buffer, getPackedStrides(countElements(section)),
           /*toMemory=*/true);
}

void Instance::unpack(const Subscripts &section, const char *buffer) const {
  transfer(*this, section, const_cast<char *>(buffer),
           getPackedStrides(countElements(section)), /*toMemory=*/false);
}

static void transferInPlace(Instance &instance, const Subscripts &section,
                            bool toImage) {
  if (instance.suspended)
    return;
  instance.imageBytesInUse +=
      std::max<int64_t>(instance.countBytes(section), getpagesize());
  char *first = instance.image.data;
  PerDimension<int64_t> strides = getPackedStrides(instance.extents);
  for (int64_t index = 0; index < instance.image.rank; ++index) {
    first += section[index].lower * instance.image.dimensions[index].byteStride;
    if (section[index].count() > 1)
      strides[index] *= section[index].stride;
  }
  transfer(instance, section, first, strides, toImage);
}

void Instance::gather(const Subscripts &section) {
  transferInPlace(*this, section, /*toImage=*/true);
}

void Instance::scatter(const Subscripts &section) {
  transferInPlace(*this, section, /*toImage=*/false);
}

void Instance::trimImage() {
  if (numExposures != 0 || imageBytesInUse < kSlabBytes)
    return;
  imageBytesInUse = 0;
  int64_t page = getpagesize();
  int64_t head = floorMod(-std::bit_cast<int64_t>(image.data), page);
  if (int64_t pages = (countBytes(selectAll()) - head) / page; pages > 0)
    madvise(image.data + head, pages * page, MADV_DONTNEED);
}

void Instance::moveIntoImage() {
  for (const Exposure *loan : loans)
    scatter(loan->section);
  gather(selectAll());
  PerDimension<int64_t> strides = getPackedStrides(extents);
  Descriptor *wrapped = hpfArrayWrap(site, image.elementBytes, image.rank,
                                     extents.data(), strides.data(), image.data,
                                     /*hasRoot=*/0, /*root=*/0, /*fastest=*/0);
  suspended = std::exchange(
      array, SharedArray(static_cast<Array *>(wrapped), hpfArrayFree));
}

void fortran::hpfFortranGet(const char *site, char *image,
                            const Subscript *element, void *value) {
  Instance &instance = Instance::use(site, image, /*isWritten=*/false);
  Subscripts section = instance.readSection(element);
  instance.check(site, section);
  instance.pack(section, static_cast<char *>(value));
}

void fortran::hpfFortranSet(const char *site, char *image,
                            const Subscript *element, const void *value) {
  Instance &instance = Instance::use(site, image, /*isWritten=*/true);
  Subscripts section = instance.readSection(element);
  instance.check(site, section);
  instance.unpack(section, static_cast<const char *>(value));
}

//===----------------------------------------------------------------------===//
// Exposure
//===----------------------------------------------------------------------===//

static std::vector<Exposure *> &getOffers() {
  static std::vector<Exposure *> offers;
  return offers;
}

Exposure *fortran::hpfFortranExpose(const char *site, char *image,
                                    const Subscript *section, int64_t usage,
                                    const int64_t *dummy) {
  Instance *instance = Instance::find(image);
  auto *exposure = new Exposure{instance, {}, usage, dummy};
  if (usage & kMaps)
    getOffers().push_back(exposure);
  if (!instance)
    return exposure;
  Subscripts selected = exposure->section = instance->readSection(section);
  // A dummy array without elements may start just past the end.
  if ((usage & kTakesSequence) && instance->isElement(selected))
    selected = instance->selectFrom(selected);
  instance->check(site, selected);
  if (usage & kMaps)
    return exposure;
  exposure->section = selected;
  instance->use((usage & kWrites) != 0).gather(selected);
  ++instance->numExposures;
  return exposure;
}

const Exposure *fortran::takeOffer(const int64_t *dummy) {
  auto offer = std::ranges::find(getOffers(), dummy, &Exposure::dummy);
  if (offer == getOffers().end())
    return nullptr;
  (*offer)->dummy = nullptr;
  return *offer;
}

void fortran::hpfFortranLend(Exposure *exposure) {
  if (exposure->instance && (exposure->usage & (kWrites | kMaps)) == kWrites)
    exposure->instance->loans.push_back(exposure);
}

void fortran::hpfFortranConceal(Exposure *exposure) {
  std::unique_ptr<Exposure> owner(exposure);
  Instance *instance = exposure->instance;
  if (std::erase(getOffers(), exposure) != 0 || !instance)
    return;
  if (std::erase(instance->loans, exposure) != 0)
    instance->scatter(exposure->section);
  if (instance->suspended && instance->loans.empty()) {
    instance->array = std::exchange(instance->suspended, nullptr);
    instance->scatter(instance->selectAll());
  }
  --instance->numExposures;
  instance->trimImage();
}
