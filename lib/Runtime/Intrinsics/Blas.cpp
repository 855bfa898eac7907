//===- Blas.cpp - Local products by BLAS ----------------------------------===//

#include "hpf/Runtime/Intrinsics.h"

#include <algorithm>
#include <cblas.h>
#include <complex>

using namespace hpf::layout;
using namespace hpf::runtime;

constexpr int64_t kMaxInt = std::numeric_limits<int>::max();

namespace {
/// How a matrix lies in memory, in the terms of column-major BLAS.
struct Storage {
  CBLAS_TRANSPOSE transpose;
  int leadingDimension;
};

/// The ranks use all cores already, so BLAS must not spread over them.
class SingleThread {
public:
  SingleThread() { openblas_set_num_threads(1); }
  SingleThread(const SingleThread &) = delete;
  SingleThread &operator=(const SingleThread &) = delete;
  ~SingleThread() { openblas_set_num_threads(threads); }

private:
  int threads = openblas_get_num_threads();
};
} // namespace

static std::optional<Storage> describe(const LocalMatrix &matrix,
                                       const PerLoop &sizes, int64_t rows,
                                       int64_t columns) {
  for (CBLAS_TRANSPOSE transpose : {CblasNoTrans, CblasTrans}) {
    // A dimension of one element has any stride that we like.
    int64_t leading =
        sizes[columns] == 1 ? sizes[rows] : matrix.strides[columns];
    if ((sizes[rows] == 1 || matrix.strides[rows] == 1) &&
        leading >= sizes[rows] && leading <= kMaxInt)
      return Storage{transpose, static_cast<int>(leading)};
    std::swap(rows, columns);
  }
  return std::nullopt;
}

/// The same product with the target transposed.
static LocalProduct transposed(LocalProduct product) {
  std::swap(product.sizes[RowLoop], product.sizes[ColumnLoop]);
  std::swap(product.matrices[1], product.matrices[2]);
  for (LocalMatrix &matrix : product.matrices)
    std::swap(matrix.strides[RowLoop], matrix.strides[ColumnLoop]);
  return product;
}

template <typename Element, auto Gemm, auto Gemv>
static bool multiply(LocalProduct product) {
  if (std::ranges::min(product.sizes) == 0 ||
      std::ranges::max(product.sizes) > kMaxInt)
    return false;
  if (product.sizes[RowLoop] == 1 ||
      (product.sizes[ColumnLoop] != 1 &&
       product.matrices[0].strides[RowLoop] != 1))
    product = transposed(product);

  auto &[target, left, right] = product.matrices;
  auto m = static_cast<int>(product.sizes[RowLoop]);
  auto n = static_cast<int>(product.sizes[ColumnLoop]);
  auto k = static_cast<int>(product.sizes[InnerLoop]);
  Element alpha = product.update == LocalProduct::Update::Subtract ? -1 : 1;
  Element beta = product.update == LocalProduct::Update::Assign ? 0 : 1;
  auto elements = [](const LocalMatrix &matrix) {
    return reinterpret_cast<Element *>(matrix.data);
  };
  // CBLAS takes real scalars by value and complex ones by address.
  auto pass = [](const Element &scalar) {
    if constexpr (std::is_floating_point_v<Element>)
      return scalar;
    else
      return &scalar;
  };

  auto a = describe(left, product.sizes, RowLoop, InnerLoop);
  auto b = describe(right, product.sizes, InnerLoop, ColumnLoop);
  auto c = describe(target, product.sizes, RowLoop, ColumnLoop);
  if (!a || !b || !c)
    return false;
  SingleThread scope;
  if (n == 1) {
    auto increment = [](const Storage &vector) {
      return vector.transpose == CblasTrans ? vector.leadingDimension : 1;
    };
    // OpenBLAS may scale the target of gemv by a beta of 0, which keeps a NaN.
    if (product.update == LocalProduct::Update::Assign)
      for (int64_t row = 0; row < m; ++row)
        elements(target)[row * increment(*c)] = 0;
    beta = 1;
    if (a->transpose == CblasTrans)
      std::swap(m, k);
    Gemv(CblasColMajor, a->transpose, m, k, pass(alpha), elements(left),
         a->leadingDimension, elements(right), increment(*b), pass(beta),
         elements(target), increment(*c));
    return true;
  }
  if (c->transpose == CblasTrans)
    return false;
  Gemm(CblasColMajor, a->transpose, b->transpose, m, n, k, pass(alpha),
       elements(left), a->leadingDimension, elements(right),
       b->leadingDimension, pass(beta), elements(target), c->leadingDimension);
  return true;
}

bool hpfBlasF32(const LocalProduct *product) {
  return multiply<float, cblas_sgemm, cblas_sgemv>(*product);
}

bool hpfBlasF64(const LocalProduct *product) {
  return multiply<double, cblas_dgemm, cblas_dgemv>(*product);
}

bool hpfBlasComplexF32(const LocalProduct *product) {
  return multiply<std::complex<float>, cblas_cgemm, cblas_cgemv>(*product);
}

bool hpfBlasComplexF64(const LocalProduct *product) {
  return multiply<std::complex<double>, cblas_zgemm, cblas_zgemv>(*product);
}
