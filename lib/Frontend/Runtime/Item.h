//===- Item.h - Descriptors of the runtime's own data -----------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_RUNTIME_ITEM_H
#define HPF_LIB_FRONTEND_RUNTIME_ITEM_H

#include "Ranks.h"
#include "flang/ISO_Fortran_binding.h"

#include <cstdint>
#include <span>

namespace hpf::fortran {

/// `CFI_establish` would not do: a program that links a library of gfortran's
/// may get that runtime's function, which numbers the types differently.
struct Item : CFI_cdesc_t {
  /// A scalar. The bytes of a character are never swapped.
  Item(void *data, size_t bytes, CFI_type_t type = CFI_type_char)
      : CFI_cdesc_t{data, bytes, CFI_VERSION, 0, type, CFI_attribute_other,
                    0,    {}} {}

  explicit Item(std::span<int64_t> vector)
      : Item(vector.data(), sizeof(int64_t), CFI_type_int64_t) {
    rank = 1;
    dim[0] = {1, std::ssize(vector), sizeof(int64_t)};
  }

  const Descriptor *get() const {
    return reinterpret_cast<const Descriptor *>(this);
  }
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_RUNTIME_ITEM_H
