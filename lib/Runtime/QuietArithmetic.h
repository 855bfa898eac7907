//===- QuietArithmetic.h - Hides the runtime's exceptions -------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_QUIETARITHMETIC_H
#define HPF_LIB_RUNTIME_QUIETARITHMETIC_H

#include <cfenv>

namespace hpf::runtime {

/// Clears the floating-point exceptions that are raised in its lifetime. Those
/// of estimates, hash tables and MPI are not the program's.
class QuietArithmetic {
public:
  QuietArithmetic() = default;
  QuietArithmetic(const QuietArithmetic &) = delete;
  QuietArithmetic &operator=(const QuietArithmetic &) = delete;
  ~QuietArithmetic() {
    if (int raised = std::fetestexcept(FE_ALL_EXCEPT) & ~signalling)
      std::feclearexcept(raised);
  }

private:
  int signalling = std::fetestexcept(FE_ALL_EXCEPT);
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_QUIETARITHMETIC_H
