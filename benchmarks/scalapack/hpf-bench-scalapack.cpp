//===- hpf-bench-scalapack.cpp - The drop-in against its peers ------------===//
//
// usage: hpf-bench-scalapack LIBRARY SECONDS CASES
//
// A case is a routine, the extents of its target, and then the block sizes and
// the grid of its source and of its target. For each, one line gives
// the median seconds of each library. They take turns, so that all meet the
// same machine.
//
//===----------------------------------------------------------------------===//

#include "Instruments.h"
#include "Matrix.h"

#include <functional>
#include <map>

#ifdef HPF_HAS_COSTA
#include <costa/grid2grid/transform.hpp>
#include <costa/layout.hpp>
#include <print>
#endif

using namespace hpf::host;

namespace {

struct Layout {
  std::array<int, 2> blocks;
  std::array<int, 2> grid;
};

struct Case {
  bool read(std::istream &input) {
    input >> routine >> m >> n;
    for (Layout *layout : {&from, &to})
      input >> layout->blocks[0] >> layout->blocks[1] >> layout->grid[0] >>
          layout->grid[1];
    return !input.fail();
  }

  bool copies() const { return routine == "pdgemr2d"; }
  bool adds() const { return routine == "pdgeadd"; }
  bool transposes() const { return !copies() && !adds(); }

  std::string routine;
  int m = 0;
  int n = 0;
  Layout from = {};
  Layout to = {};
};

/// `pdgeadd` computes C = A / 2 - C, and the others copy.
template <typename Element>
class Contest {
public:
  Contest(const Case &it, std::string library)
      : it(it), library(std::move(library)), fromGrid(it.from.grid, "Row"),
        toGrid(it.to.grid, "Row"),
        a(it.copies() ? fromGrid : toGrid,
          {it.transposes() ? it.n : it.m, it.from.blocks[0]},
          {it.transposes() ? it.m : it.n, it.from.blocks[1]}),
        c(toGrid, {it.m, it.to.blocks[0]}, {it.n, it.to.blocks[1]}),
        alpha(it.adds() ? 0.5 : 1), beta(it.adds() ? -1 : 0) {}

  std::map<std::string, double> run(double seconds);

private:
  using Method = std::function<void()>;

  /// A call on the first `rows` rows.
  Method bind(const std::string &from, int rows);
  Method bindCosta();
  double time(const Method &method);
  void check(const std::string &name, const Method &method);

  const Case &it;
  std::string library;
  Grid fromGrid;
  Grid toGrid;
  Matrix<Element> a;
  Matrix<Element> c;
  Element alpha;
  Element beta;
};

} // namespace

template <typename Element>
Contest<Element>::Method Contest<Element>::bind(const std::string &from,
                                                int rows) {
  void *routine = findSymbol(from, it.routine + "_");
  return [=, this] {
    const int one = 1;
    auto add = [&](auto *function, auto... first) {
      function(first..., &rows, &it.n, &alpha, a.elements.data(), &one, &one,
               a.descriptor.data(), &beta, c.elements.data(), &one, &one,
               c.descriptor.data());
    };
    if (it.copies())
      reinterpret_cast<Gemr2d *>(routine)(
          &rows, &it.n, a.elements.data(), &one, &one, a.descriptor.data(),
          c.elements.data(), &one, &one, c.descriptor.data(),
          it.to.grid[0] == 1 ? &toGrid.context : &fromGrid.context);
    else if (it.adds())
      add(reinterpret_cast<Geadd *>(routine), "N");
    else
      add(reinterpret_cast<Tran *>(routine));
  };
}

template <typename Element>
Contest<Element>::Method Contest<Element>::bindCosta() {
#ifdef HPF_HAS_COSTA
  auto describe = [](Matrix<Element> &matrix, const Layout &layout) {
    int rows = matrix.descriptor[2];
    int columns = matrix.descriptor[3];
    return costa::block_cyclic_layout(
        rows, columns, layout.blocks[0], layout.blocks[1], 1, 1, rows, columns,
        layout.grid[0], layout.grid[1], 'R', 0, 0, matrix.elements.data(),
        matrix.leadingDimension, 'C', getWorldRank());
  };
  // Like COSTA's own wrappers, it describes the matrices on each call.
  return [=, this] {
    auto source = describe(a, it.from);
    auto target = describe(c, it.to);
    char transposed = std::is_arithmetic_v<Element> ? 'T' : 'C';
    costa::transform(source, target, it.transposes() ? transposed : 'N', alpha,
                     beta, MPI_COMM_WORLD);
  };
#else
  return nullptr;
#endif
}

template <typename Element>
double Contest<Element>::time(const Method &method) {
  // As the computation between two calls would.
  for (Element &element : a.elements)
    element = -element;
  return timeTogether(method);
}

template <typename Element>
void Contest<Element>::check(const std::string &name, const Method &method) {
  a.forEach([](Element &to, int i, int j) { to = valueAt<Element>(i, j); });
  std::ranges::fill(c.elements, Element(3));
  method();
  c.forEach([&](Element found, int i, int j) {
    auto source =
        it.transposes() ? valueAt<Element>(j, i) : valueAt<Element>(i, j);
    if constexpr (!std::is_arithmetic_v<Element>)
      source = std::conj(source);
    if (found != alpha * source + beta * Element(3))
      fail(name + " gives a wrong result for " + it.routine);
  });
}

template <typename Element>
std::map<std::string, double> Contest<Element>::run(double seconds) {
  std::map<std::string, Method> methods = {{"ours", bind(library, it.m)},
                                           {"scalapack", bind("", it.m)}};
  if (Method costa = bindCosta())
    methods["costa"] = costa;
  for (const auto &[name, method] : methods)
    check(name, method);

  // A slow method gets one sample a turn.
  constexpr int kTurns = 3;
  std::map<std::string, Samples> samples;
  for (int turn = 1; turn <= kTurns; ++turn) {
    for (const auto &[name, method] : methods) {
      Stopwatch total;
      do
        samples[name].add(time(method));
      while (reduce(total.getSeconds(), MPI_MAX) < seconds / kTurns);
    }
    // With fewer rows the call finds no plan.
    samples["first"].add(time(bind(library, it.m - turn)));
  }
  check("ours", methods["ours"]);

  std::map<std::string, double> figures;
  for (auto &[name, times] : samples)
    figures[name] = times.getMedian();
  return figures;
}

int main(int argc, char **argv) {
  if (argc != 4)
    fail("usage: hpf-bench-scalapack LIBRARY SECONDS CASES");
  MPI_Init(&argc, &argv);
  std::ifstream cases(argv[3]);
  double seconds = std::stod(argv[2]);
  for (Case it; it.read(cases);) {
    auto figures = it.routine == "pztranc"
                       ? Contest<std::complex<double>>(it, argv[1]).run(seconds)
                       : Contest<double>(it, argv[1]).run(seconds);
    if (getWorldRank() != 0)
      continue;
    for (const auto &[name, median] : figures)
      std::print("{}={} ", name, median);
    std::println();
  }
  MPI_Finalize();
}
