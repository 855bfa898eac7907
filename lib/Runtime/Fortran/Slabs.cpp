//===- Slabs.cpp - Streaming a section through I/O ------------------------===//

#include "Instance.h"

#include <algorithm>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;
using namespace hpf::runtime::fortran;

/// How many elements of each dimension a slab spans.
static PerDimension<int64_t> getSlabShape(const Instance &instance,
                                          const Subscripts &section) {
  PerDimension<int64_t> shape = countElements(section);
  int64_t room = kSlabBytes / instance.image.elementBytes;
  for (int64_t &count : shape) {
    bool fits = count <= room;
    count = std::clamp<int64_t>(count, 1, room);
    room = fits ? room / count : 1;
  }
  return shape;
}

static Subscripts selectSlab(const Instance &instance,
                             const Subscript *subscripts, int64_t slab) {
  Subscripts section = instance.readSection(subscripts);
  if (instance.countBytes(section) == 0)
    return section;
  PerDimension<int64_t> shape = getSlabShape(instance, section);
  for (int64_t index = 0; index < instance.image.rank; ++index) {
    Subscript &subscript = section[index];
    int64_t count = subscript.count();
    int64_t numSlabs = ceilDiv(count, shape[index]);
    int64_t begin = slab % numSlabs * shape[index];
    int64_t last = std::min(begin + shape[index], count) - 1;
    subscript = {subscript.lower + begin * subscript.stride,
                 subscript.lower + last * subscript.stride, subscript.stride,
                 subscript.isScalar};
    slab /= numSlabs;
  }
  return section;
}

static char *getSlabBuffer() {
  static const auto buffer = std::make_unique_for_overwrite<char[]>(kSlabBytes);
  return buffer.get();
}

int64_t fortran::hpfFortranCountSlabs(const char *site, char *image,
                                      const Subscript *section) {
  Instance &instance = Instance::use(site, image, /*isWritten=*/false);
  Subscripts selected = instance.readSection(section);
  instance.check(site, selected);
  PerDimension<int64_t> counts = countElements(selected);
  PerDimension<int64_t> shape = getSlabShape(instance, selected);
  int64_t numSlabs = 1;
  for (int64_t index = 0; index < kMaxRank; ++index)
    numSlabs *= ceilDiv(counts[index], shape[index]);
  return std::max<int64_t>(numSlabs, 1);
}

Box *fortran::hpfFortranFetchSlab(char *image, const Subscript *section,
                                  int64_t slab) {
  Instance &instance = Instance::find(image)->use(/*writes=*/false);
  Subscripts part = selectSlab(instance, section, slab);
  instance.pack(part, getSlabBuffer());

  static Box box;
  box = instance.image;
  box.data = getSlabBuffer();
  box.rank = 1;
  box.attribute = 0;
  box.extra = 0;
  box.dimensions[0] = {1, instance.countBytes(part) / box.elementBytes,
                       box.elementBytes};
  return &box;
}

void fortran::hpfFortranStoreSlab(char *image, const Subscript *section,
                                  int64_t slab) {
  Instance &instance = Instance::find(image)->use(/*writes=*/true);
  instance.unpack(selectSlab(instance, section, slab), getSlabBuffer());
}
