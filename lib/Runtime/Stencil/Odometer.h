//===- Odometer.h - The points of a box, one after another ------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_STENCIL_ODOMETER_H
#define HPF_LIB_RUNTIME_STENCIL_ODOMETER_H

#include "hpf/Runtime/ABI.h"

#include <algorithm>

namespace hpf::runtime {

/// Counts through a box in column-major order, and is false once it is through.
class Odometer {
public:
  Odometer(const PerDimension<int64_t> &counts, int64_t rank)
      : counts(counts), rank(rank),
        isValid(std::all_of(counts.begin(), counts.begin() + rank,
                            [](int64_t count) { return count > 0; })) {}

  explicit operator bool() const { return isValid; }
  int64_t operator[](int64_t dimension) const { return digits[dimension]; }

  int64_t dot(const PerDimension<int64_t> &strides) const {
    int64_t sum = 0;
    for (int64_t dimension = 0; dimension < rank; ++dimension)
      sum += digits[dimension] * strides[dimension];
    return sum;
  }

  void operator++() {
    for (int64_t dimension = 0; dimension < rank; ++dimension) {
      if (++digits[dimension] < counts[dimension])
        return;
      digits[dimension] = 0;
    }
    isValid = false;
  }

private:
  PerDimension<int64_t> counts;
  PerDimension<int64_t> digits = {};
  int64_t rank;
  bool isValid;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STENCIL_ODOMETER_H
