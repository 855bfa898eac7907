//===- Elements.cpp - Reading and writing one element ---------------------===//

#include "Array.h"
#include "Context.h"

#include <cstring>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

namespace {
struct Element {
  /// Null unless this rank holds the element.
  char *address = nullptr;
  int64_t firstHolder = 0;
};
} // namespace

static std::optional<Element> locate(const char *site, const Array &array,
                                     const int64_t *indices) {
  int64_t rank = array.context->getRank();
  int64_t owner = 0;
  int64_t offset = 0;
  for (int64_t position = 0; position < array.rank; ++position) {
    const LocalDimension &local = array.dimensions[position];
    int64_t index = indices[position];
    if (index < 0 || index >= local.layout.extent) {
      array.context->raise(site, message("the element is out of bounds in "
                                         "dimension ",
                                         position, ": the index is ", index,
                                         ", but the extent is ",
                                         local.layout.extent));
      return std::nullopt;
    }
    if (local.gridAxis != LocalDimension::kNoAxis)
      owner += local.layout.owner(index) * array.grid[local.gridAxis].stride;
    offset += local.layout.address(index) * local.localStride;
  }
  bool isHeld = owner + array.grid.replicaFor(rank) == rank;
  return Element{isHeld ? array.data + offset * array.elementBytes : nullptr,
                 owner + array.grid.replicaFor(0)};
}

void hpfArrayGet(const char *site, Descriptor *descriptor,
                 const int64_t *indices, void *value) {
  Array *array = Array::from(site, descriptor);
  if (!array)
    return;
  std::optional<Element> element = locate(site, *array, indices);
  if (!element)
    return;
  if (element->address)
    std::memcpy(value, element->address, array->elementBytes);
  Transport &transport = *array->context->transport;
  if (array->grid.countReplicas() != transport.size)
    transport.broadcast(element->firstHolder, value, array->elementBytes);
}

void hpfArraySet(const char *site, Descriptor *descriptor,
                 const int64_t *indices, const void *value) {
  Array *array = Array::from(site, descriptor);
  if (!array)
    return;
  std::optional<Element> element = locate(site, *array, indices);
  if (element && element->address)
    std::memcpy(element->address, value, array->elementBytes);
}
