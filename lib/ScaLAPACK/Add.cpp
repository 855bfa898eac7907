//===- Add.cpp - p?geadd and the transpositions ---------------------------===//

#include "Call.h"
#include "Host.h"
#include "Kernels.h"
#include "Submatrix.h"

#include <algorithm>
#include <cctype>

using namespace hpf;
using namespace hpf::scalapack;
using layout::Range;

namespace {
/// A or C.
struct Operand {
  Operand(void *data, const int *row, const int *column, const int *given)
      : data(data) {
    PB_CargFtoC(*row, *column, given, &firsts[0], &firsts[1], &descriptor);
  }

  Submatrix select(const ProcessGrid &grid, bool isTransposed) const {
    Submatrix matrix = {data, descriptor.leadingDimension, {}, isTransposed};
    for (int dimension : {0, 1})
      matrix.deals[dimension] = {firsts[dimension],
                                 descriptor.firstBlocks[dimension],
                                 descriptor.blocks[dimension],
                                 descriptor.sources[dimension],
                                 grid.shape[dimension],
                                 grid.place[dimension]};
    return matrix;
  }

  void *data;
  int firsts[2] = {};
  LongDescriptor descriptor = {};
};

/// C = beta * C + alpha * op(A), without the factors.
struct Request {
  /// Returns false after the host has been told of a wrong argument.
  bool check(const ProcessGrid &grid) const;

  const char *routine;
  /// How many arguments come before M.
  int skipped;
  /// 'N', 'T' or 'C'.
  int form;
  int counts[2];
  Operand a;
  Operand c;
};
} // namespace

bool Request::check(const ProcessGrid &grid) const {
  int context = a.descriptor.context;
  int positionOfA = skipped + 7;
  int info = 0;
  if (grid.shape[0] == -1) {
    // The second entry of DESCA.
    info = -(100 * positionOfA + 2);
  } else {
    if (form != 'N' && form != 'T' && form != 'C') {
      PB_Cwarn(context, -1, routine, "Illegal TRANS = %c\n", form);
      info = -1;
    }
    auto checkMatrix = [&](const char *name, const Operand &operand, int down,
                           int position) {
      PB_Cchkmat(context, routine, name, counts[down], skipped + 1 + down,
                 counts[1 - down], skipped + 2 - down, operand.firsts[0],
                 operand.firsts[1], &operand.descriptor, position, &info);
    };
    checkMatrix("A", a, form == 'N' ? 0 : 1, positionOfA);
    checkMatrix("C", c, 0, positionOfA + 5);
  }
  if (info != 0)
    PB_Cabort(context, routine, info);
  return info == 0;
}

/// Cuts a dimension where the blocks of either matrix become regular.
static std::vector<Range> cut(int64_t count, const Submatrix::Deal &first,
                              const Submatrix::Deal &second) {
  auto [near, far] =
      std::minmax({first.countIrregular(), second.countIrregular()});
  std::vector<Range> parts;
  int64_t begin = 0;
  for (int64_t end : {std::min(near, count), std::min(far, count), count})
    if (begin < end)
      parts.push_back({std::exchange(begin, end), end});
  return parts;
}

template <typename Element>
static void add(const Request &request, Element alpha, Element beta) {
  constexpr Element kZero = 0;
  constexpr Element kOne = 1;
  ProcessGrid grid(request.a.descriptor.context);
  if (!request.check(grid) || request.counts[0] == 0 ||
      request.counts[1] == 0 || (alpha == kZero && beta == kOne))
    return;

  Call call(request.routine, request.a.descriptor.context);
  const KernelsFor<Element> &kernels = getKernels<Element>();
  bool conjugates = request.form == 'C' && !std::is_floating_point_v<Element>;
  Submatrix target = request.c.select(grid, false);
  Submatrix source = request.a.select(grid, request.form != 'N');
  auto addPart = [&](const std::array<Range, 2> &part) {
    int64_t m = part[0].size() - 1;
    int64_t n = part[1].size() - 1;
    Array c = target.wrap(request.routine, sizeof(Element), part);
    if (alpha == kZero && beta == kZero)
      return kernels.clear(c.get(), m, n);
    if (alpha == kZero)
      return kernels.scale(c.get(), c.get(), m, n, false, std::real(beta),
                           std::imag(beta));
    Array a = source.wrap(request.routine, sizeof(Element), part);
    if (beta != kZero)
      return kernels.add(c.get(), a.get(), m, n, conjugates, std::real(alpha),
                         std::imag(alpha), std::real(beta), std::imag(beta));
    if (alpha != kOne || conjugates)
      return kernels.scale(c.get(), a.get(), m, n, conjugates, std::real(alpha),
                           std::imag(alpha));
    kernels.copy(c.get(), a.get(), m, n);
  };
  for (Range columns : cut(request.counts[1], target.along(1), source.along(1)))
    for (Range rows : cut(request.counts[0], target.along(0), source.along(0)))
      addPart({rows, columns});
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define PARAMETERS(ELEMENT)                                                    \
  const int *m, const int *n, const ELEMENT *alpha, void *a, const int *ia,    \
      const int *ja, const int *descA, const ELEMENT *beta, void *c,           \
      const int *ic, const int *jc, const int *descC

#define ADD(ROUTINE, SKIPPED, FORM)                                            \
  add({ROUTINE,                                                                \
       SKIPPED,                                                                \
       FORM,                                                                   \
       {*m, *n},                                                               \
       {a, ia, ja, descA},                                                     \
       {c, ic, jc, descC}},                                                    \
      *alpha, *beta)

#define DEFINE_GEADD(NAME, ROUTINE, ELEMENT)                                   \
  extern "C" void NAME(const unsigned char *trans, PARAMETERS(ELEMENT)) {      \
    ADD(ROUTINE, 1, std::toupper(*trans));                                     \
  }

#define DEFINE_TRAN(NAME, ROUTINE, ELEMENT, FORM)                              \
  extern "C" void NAME(PARAMETERS(ELEMENT)) { ADD(ROUTINE, 0, FORM); }

DEFINE_GEADD(psgeadd_, "PSGEADD", float)
DEFINE_GEADD(pdgeadd_, "PDGEADD", double)
DEFINE_GEADD(pcgeadd_, "PCGEADD", std::complex<float>)
DEFINE_GEADD(pzgeadd_, "PZGEADD", std::complex<double>)
DEFINE_TRAN(pstran_, "PSTRAN", float, 'T')
DEFINE_TRAN(pdtran_, "PDTRAN", double, 'T')
DEFINE_TRAN(pctranu_, "PCTRANU", std::complex<float>, 'T')
DEFINE_TRAN(pztranu_, "PZTRANU", std::complex<double>, 'T')
DEFINE_TRAN(pctranc_, "PCTRANC", std::complex<float>, 'C')
DEFINE_TRAN(pztranc_, "PZTRANC", std::complex<double>, 'C')
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
