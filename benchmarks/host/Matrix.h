//===- Matrix.h - ScaLAPACK's matrices, for tests and benchmarks *- C++ -*-===//
//
// Finds each element by the definition of the descriptor, and shares no code
// with the library.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_BENCHMARKS_HOST_MATRIX_H
#define HPF_BENCHMARKS_HOST_MATRIX_H

#include "Kernel.h"

#include <algorithm>
#include <array>
#include <complex>

// ScaLAPACK installs no header.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridmap(int *context, const int *ranks, int leadingDimension,
                    int rows, int columns);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row,
                     int *column);
void Cblacs_gridexit(int context);
}
// NOLINTEND(readability-identifier-naming)

namespace hpf::host {

using Gemr2d = void(const int *m, const int *n, const void *a, const int *ia,
                    const int *ja, const int *descA, void *b, const int *ib,
                    const int *jb, const int *descB, const int *context);
using Tran = void(const int *m, const int *n, const void *alpha, const void *a,
                  const int *ia, const int *ja, const int *descA,
                  const void *beta, void *c, const int *ic, const int *jc,
                  const int *descC);
using Geadd = void(const char *form, const int *m, const int *n,
                   const void *alpha, const void *a, const int *ia,
                   const int *ja, const int *descA, const void *beta, void *c,
                   const int *ic, const int *jc, const int *descC);

/// Finds a routine in `library` or, if that is empty, in ScaLAPACK.
template <typename Routine>
Routine *findRoutine(const std::string &library, const std::string &name) {
  return reinterpret_cast<Routine *>(findSymbol(library, name));
}

/// A BLACS context, for as long as this lives. Collective over all ranks.
struct Grid {
  /// `ranks` lists the processes by columns. Without it, `order` places the
  /// first ones.
  Grid(std::array<int, 2> shape, const char *order,
       const std::vector<int> &ranks = {})
      : shape(shape) {
    Cblacs_get(0, 0, &context);
    if (ranks.empty())
      Cblacs_gridinit(&context, order, shape[0], shape[1]);
    else
      Cblacs_gridmap(&context, ranks.data(), shape[0], shape[0], shape[1]);
    std::array<int, 2> unused = {};
    Cblacs_gridinfo(context, unused.data(), &unused[1], place.data(),
                    &place[1]);
  }
  Grid(const Grid &) = delete;
  Grid &operator=(const Grid &) = delete;
  ~Grid() {
    if (hasCaller())
      Cblacs_gridexit(context);
  }

  bool hasCaller() const { return context >= 0; }

  int context = 0;
  std::array<int, 2> shape;
  std::array<int, 2> place = {};
};

/// The rows or the columns of a matrix.
struct Deal {
  int extent = 0;
  int block = 1;
  /// -1 replicates them.
  int source = 0;
  int firstBlock = block;
};

template <typename Element>
struct Matrix {
  /// A long descriptor is one of PBLAS, with the sizes of the first blocks.
  Matrix(const Grid &grid, Deal rows, Deal columns, int padding = 0,
         bool isLong = false)
      : held{listHeld(grid, 0, rows), listHeld(grid, 1, columns)},
        leadingDimension(
            std::max(static_cast<int>(held[0].size()) + padding, 1)),
        descriptor{isLong ? 2 : 1, grid.context, rows.extent, columns.extent},
        elements(leadingDimension * held[1].size()) {
    if (isLong)
      descriptor.insert(descriptor.end(),
                        {rows.firstBlock, columns.firstBlock});
    descriptor.insert(descriptor.end(), {rows.block, columns.block, rows.source,
                                         columns.source, leadingDimension});
  }

  static std::vector<int> listHeld(const Grid &grid, int axis, Deal deal) {
    std::vector<int> indices;
    for (int index = 0; grid.hasCaller() && index < deal.extent; ++index) {
      int block = index < deal.firstBlock
                      ? 0
                      : (index - deal.firstBlock) / deal.block + 1;
      if (deal.source < 0 ||
          (deal.source + block) % grid.shape[axis] == grid.place[axis])
        indices.push_back(index);
    }
    return indices;
  }

  /// Calls `visit(element, row, column)`, with indices from 0.
  template <typename Visit>
  void forEach(Visit visit) {
    for (size_t column = 0; column < held[1].size(); ++column)
      for (size_t row = 0; row < held[0].size(); ++row)
        visit(elements[row + column * leadingDimension], held[0][row],
              held[1][column]);
  }

  std::array<std::vector<int>, 2> held;
  int leadingDimension;
  std::vector<int> descriptor;
  std::vector<Element> elements;
};

/// A value that few other places share, and that `float` holds exactly.
template <typename Element>
Element valueAt(int64_t row, int64_t column) {
  auto real = static_cast<float>((row * 4099 + column * 17) % 1000003 - 500000);
  if constexpr (std::is_arithmetic_v<Element>)
    return static_cast<Element>(real);
  else
    return {real, static_cast<float>((row * 31 + column) % 4093)};
}

} // namespace hpf::host

#endif // HPF_BENCHMARKS_HOST_MATRIX_H
