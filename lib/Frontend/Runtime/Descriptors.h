//===- Descriptors.h - Flang's descriptors ----------------------*- C++ -*-===//
//
// The header that lays them out is valid in no standard after C++17, so only
// Descriptors.cpp includes it.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_FRONTEND_RUNTIME_DESCRIPTORS_H
#define HPF_LIB_FRONTEND_RUNTIME_DESCRIPTORS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace Fortran::runtime {
class Descriptor;
} // namespace Fortran::runtime

namespace hpf::fortran {

using Descriptor = Fortran::runtime::Descriptor;

/// Where the elements of a descriptor lie.
struct Elements {
  explicit Elements(const Descriptor &descriptor);

  struct Dimension {
    int64_t extent;
    int64_t strideBytes;
  };

  /// Null if there is no storage.
  char *first;
  int64_t bytesOfEach;
  std::vector<Dimension> dimensions;
};

/// A descriptor of the runtime's own data.
class Item {
public:
  /// The bytes of characters are never swapped.
  Item(char *characters, size_t count);
  explicit Item(char &scalar) : Item(&scalar, 1) {}
  explicit Item(uint32_t &scalar);
  explicit Item(int64_t &scalar);
  explicit Item(std::vector<int64_t> &vector);

  const Descriptor *get() const {
    return reinterpret_cast<const Descriptor *>(words);
  }

private:
  int64_t words[6] = {};
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_RUNTIME_DESCRIPTORS_H
