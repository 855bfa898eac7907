//===- Kernels.h - The statements that the build compiled -------*- C++ -*-===//

#ifndef HPF_LIB_SCALAPACK_KERNELS_H
#define HPF_LIB_SCALAPACK_KERNELS_H

#include "hpf/Runtime/ABI.h"

#include <complex>

namespace hpf::scalapack {

/// Each assigns to `c[0:m, 0:n]`, whose bounds are included. A factor comes as
/// its two parts.
template <typename Real>
struct Kernels {
  using Matrix = runtime::Descriptor *;

  /// c = a
  using Copy = void(Matrix c, Matrix a, int64_t m, int64_t n);
  /// c = 0
  using Clear = void(Matrix c, int64_t m, int64_t n);
  /// c = alpha * a
  using Scale = void(Matrix c, Matrix a, int64_t m, int64_t n, bool conjugates,
                     Real alphaRe, Real alphaIm);
  /// c = beta * c + alpha * a
  using Add = void(Matrix c, Matrix a, int64_t m, int64_t n, bool conjugates,
                   Real alphaRe, Real alphaIm, Real betaRe, Real betaIm);

  Copy *copy;
  Clear *clear;
  Scale *scale;
  Add *add;
};

template <typename Element>
using KernelsFor = Kernels<decltype(std::real(Element()))>;

/// Those for the widest vectors that this processor has. `Element` is `float`,
/// `double`, or the complex type of either.
template <typename Element>
const KernelsFor<Element> &getKernels();

} // namespace hpf::scalapack

#endif // HPF_LIB_SCALAPACK_KERNELS_H
