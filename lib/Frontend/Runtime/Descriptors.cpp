//===- Descriptors.cpp - Flang's descriptors ------------------------------===//

#include "Descriptors.h"

#include "flang/ISO_Fortran_binding.h"

#include <new>

using namespace hpf::fortran;

Elements::Elements(const Descriptor &descriptor) {
  // A descriptor starts with the standard's.
  const auto &array = reinterpret_cast<const CFI_cdesc_t &>(descriptor);
  first = static_cast<char *>(array.base_addr);
  bytesOfEach = array.elem_len;
  for (int index = 0; index < array.rank; ++index)
    dimensions.push_back({array.dim[index].extent, array.dim[index].sm});
}

/// `CFI_establish` would not do: a program that links a library of gfortran's
/// may get that runtime's function, which numbers the types differently.
static CFI_cdesc_t &describe(void *place, void *data, size_t bytes,
                             CFI_type_t type) {
  static_assert(sizeof(CFI_cdesc_t) == sizeof(Item));
  return *new (place) CFI_cdesc_t{
      data, bytes, CFI_VERSION, 0, type, CFI_attribute_other, 0, {}};
}

Item::Item(char *characters, size_t count) {
  describe(words, characters, count, CFI_type_char);
}

Item::Item(uint32_t &scalar) {
  describe(words, &scalar, sizeof scalar, CFI_type_int32_t);
}

Item::Item(int64_t &scalar) {
  describe(words, &scalar, sizeof scalar, CFI_type_int64_t);
}

Item::Item(std::vector<int64_t> &vector) {
  CFI_cdesc_t &array =
      describe(words, vector.data(), sizeof(int64_t), CFI_type_int64_t);
  array.rank = 1;
  array.dim[0] = {1, static_cast<CFI_index_t>(vector.size()), sizeof(int64_t)};
}
