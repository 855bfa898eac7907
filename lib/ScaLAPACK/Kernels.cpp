//===- Kernels.cpp - The statements that the build compiled ---------------===//

#include "Kernels.h"

using namespace hpf::scalapack;

/// Counts from baseline x86-64 over AVX2 to AVX-512.
static int findLevel() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4"))
    return 2;
  return __builtin_cpu_supports("x86-64-v3") ? 1 : 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define DECLARE(ELEMENT, SUFFIX)                                               \
  extern "C" KernelsFor<ELEMENT>::Copy hpf_copy_##SUFFIX;                      \
  extern "C" KernelsFor<ELEMENT>::Clear hpf_clear_##SUFFIX;                    \
  extern "C" KernelsFor<ELEMENT>::Scale hpf_scale_##SUFFIX;                    \
  extern "C" KernelsFor<ELEMENT>::Add hpf_add_##SUFFIX;

#define LIST(SUFFIX)                                                           \
  {hpf_copy_##SUFFIX, hpf_clear_##SUFFIX, hpf_scale_##SUFFIX, hpf_add_##SUFFIX}

#define DEFINE(ELEMENT, LETTER)                                                \
  DECLARE(ELEMENT, LETTER##0)                                                  \
  DECLARE(ELEMENT, LETTER##1)                                                  \
  DECLARE(ELEMENT, LETTER##2)                                                  \
  template <>                                                                  \
  const KernelsFor<ELEMENT> &hpf::scalapack::getKernels<ELEMENT>() {           \
    static constexpr KernelsFor<ELEMENT> kLevels[] = {                         \
        LIST(LETTER##0), LIST(LETTER##1), LIST(LETTER##2)};                    \
    static const int level = findLevel();                                      \
    return kLevels[level];                                                     \
  }

DEFINE(float, s)
DEFINE(double, d)
DEFINE(std::complex<float>, c)
DEFINE(std::complex<double>, z)
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
