//===- hpf-call-scalapack.cpp - Calls the drop-in beside ScaLAPACK --------===//
//
// usage: hpf-call-scalapack LIBRARY random SEED CALLS
//        hpf-call-scalapack LIBRARY copy M N IA MB RSRC PADDING
//
// `random` makes each call to both libraries, and compares all that they leave
// in memory or report. `copy` redistributes one matrix and checks each element.
//
//===----------------------------------------------------------------------===//

#include "Matrix.h"

#include <bit>
#include <cmath>
#include <mpi.h>
#include <numeric>
#include <random>

using namespace hpf::host;

/// What PBLAS has reported.
static std::string complaints;

// NOLINTBEGIN(*-identifier-naming, *-avoid-variadic-functions)
extern "C" void PB_Cwarn(int, int, const char *routine, const char *format,
                         ...) {
  complaints += std::string(routine) + ": " + format + "\n";
}

extern "C" void PB_Cabort(int, const char *routine, int info) {
  complaints += std::string(routine) + ": " + std::to_string(info) + "\n";
}
// NOLINTEND(*-identifier-naming, *-avoid-variadic-functions)

namespace {

/// All ranks draw the same numbers.
class RandomCalls {
public:
  RandomCalls(std::string library, int seed)
      : library(std::move(library)), generator(seed) {
    MPI_Comm_size(MPI_COMM_WORLD, &numRanks);
  }

  void makeOne();

private:
  /// A matrix, and where its submatrix starts.
  template <typename Element>
  struct Operand {
    Matrix<Element> matrix;
    std::array<int, 2> firsts;
  };

  int between(int least, int most) {
    return std::uniform_int_distribution(least, most)(generator);
  }
  bool oneIn(int cases) { return between(1, cases) == 1; }
  /// Each order of magnitude is as likely as any other.
  int upTo(int most) {
    return static_cast<int>(
        std::pow(most + 1, std::uniform_real_distribution()(generator)));
  }

  int drawCount() { return oneIn(30) ? 0 : upTo(oneIn(12) ? 900 : 150); }
  Grid drawGrid(int processes);
  template <typename Element>
  Operand<Element> drawOperand(const Grid &grid, std::array<int, 2> counts,
                               bool isForPBLAS);
  template <typename Element>
  Element drawFactor();

  template <typename Element>
  void redistribute(char letter);
  template <typename Element>
  void add(char letter);

  /// Calls `call(routine, target)` with both libraries' routines.
  template <typename Routine, typename Element, typename Call>
  void compare(const std::string &name, const std::vector<Element> &initial,
               bool isExact, Call call);

  std::string library;
  std::mt19937 generator;
  int numRanks = 0;
  int calls = 0;
};

} // namespace

Grid RandomCalls::drawGrid(int processes) {
  int rows = between(1, processes);
  while (processes % rows != 0)
    --rows;
  std::vector<int> ranks;
  if (oneIn(2)) {
    ranks.resize(numRanks);
    std::iota(ranks.begin(), ranks.end(), 0);
    std::ranges::shuffle(ranks, generator);
  }
  return {{rows, processes / rows}, oneIn(2) ? "Row" : "Column", ranks};
}

template <typename Element>
RandomCalls::Operand<Element>
RandomCalls::drawOperand(const Grid &grid, std::array<int, 2> counts,
                         bool isForPBLAS) {
  bool isLong = isForPBLAS && oneIn(2);
  std::array<int, 2> firsts = {};
  std::array<Deal, 2> deals;
  for (int axis : {0, 1}) {
    firsts[axis] = oneIn(3) ? 1 : upTo(70);
    deals[axis] = {firsts[axis] + counts[axis] + between(0, 1) * upTo(20) - 1,
                   upTo(oneIn(8) ? 1000 : 64),
                   isForPBLAS && oneIn(5) ? -1
                                          : between(0, grid.shape[axis] - 1)};
    if (isLong)
      deals[axis].firstBlock = upTo(100);
  }
  Matrix<Element> matrix(grid, deals[0], deals[1], oneIn(2) ? 0 : upTo(9),
                         isLong);
  std::ranges::fill(matrix.elements, Element(-7));
  int salt = between(0, 1000);
  matrix.forEach([&](Element &element, int row, int column) {
    element = valueAt<Element>(row + salt, column) / Element(3);
  });
  // Outside the grid only the context is looked at.
  if (!grid.hasCaller())
    std::fill(matrix.descriptor.begin() + 2, matrix.descriptor.end(), -99);
  return {std::move(matrix), firsts};
}

template <typename Element>
Element RandomCalls::drawFactor() {
  if (!oneIn(3))
    return oneIn(3) ? 0 : 1;
  return valueAt<Element>(between(0, 200), between(0, 200)) / Element(400000);
}

template <typename Routine, typename Element, typename Call>
void RandomCalls::compare(const std::string &name,
                          const std::vector<Element> &initial, bool isExact,
                          Call call) {
  std::vector<Element> expected = initial;
  call(findRoutine<Routine>("", name), expected.data());
  std::string expectedComplaints = std::exchange(complaints, "");
  auto isClose = [&](Element left, Element right) {
    constexpr double kLargestResult = 1e6;
    using Real = decltype(std::abs(left));
    using Bits = std::array<char, sizeof(Element)>;
    return std::bit_cast<Bits>(left) == std::bit_cast<Bits>(right) ||
           (!isExact &&
            std::abs(left - right) <=
                kLargestResult * std::numeric_limits<Real>::epsilon());
  };
  std::string label = "call " + std::to_string(calls) + ", of " + name;
  // The second call has a plan.
  for (int repeat = 0; repeat < 2; ++repeat) {
    std::vector<Element> found = initial;
    call(findRoutine<Routine>(library, name), found.data());
    if (complaints != expectedComplaints)
      fail(label.append(", reports\n" + complaints)
               .append("instead of\n" + expectedComplaints));
    complaints.clear();
    auto wrong = std::ranges::mismatch(found, expected, isClose).in1;
    if (wrong != found.end())
      fail(label + ", differs at local element " +
           std::to_string(wrong - found.begin()));
  }
}

template <typename Element>
void RandomCalls::redistribute(char letter) {
  Grid all = drawGrid(numRanks);
  Grid from = drawGrid(between(1, numRanks));
  Grid to = drawGrid(between(1, numRanks));
  std::array counts = {drawCount(), drawCount()};
  auto a = drawOperand<Element>(from, counts, false);
  auto b = drawOperand<Element>(to, counts, false);
  // Two parts of one matrix may overlap.
  bool isOneMatrix = oneIn(6);
  if (isOneMatrix) {
    b = a;
    for (int &first : b.firsts)
      first = between(1, first);
    if (oneIn(2))
      counts[0] = std::min(counts[0], a.firsts[0] - b.firsts[0]);
  }
  const Element *source = a.matrix.elements.data();
  std::string name = std::string("p") + letter + "gemr2d_";
  compare<Gemr2d>(name, b.matrix.elements,
                  /*isExact=*/true, [&](Gemr2d *routine, Element *target) {
                    // ScaLAPACK's own would read what it has overwritten.
                    bool isOurs = routine != findRoutine<Gemr2d>("", name);
                    routine(counts.data(), &counts[1],
                            isOneMatrix && isOurs ? target : source,
                            a.firsts.data(), &a.firsts[1],
                            a.matrix.descriptor.data(), target, b.firsts.data(),
                            &b.firsts[1], b.matrix.descriptor.data(),
                            &all.context);
                  });
}

template <typename Element>
void RandomCalls::add(char letter) {
  Grid grid = drawGrid(oneIn(2) ? numRanks : between(1, numRanks));
  char form = "NnTtCc"[between(0, 5)];
  bool transposes = std::toupper(form) != 'N';
  std::array counts = {drawCount(), drawCount()};
  auto a = drawOperand<Element>(
      grid, transposes ? std::array{counts[1], counts[0]} : counts, true);
  auto c = drawOperand<Element>(grid, counts, true);
  auto alpha = drawFactor<Element>();
  auto beta = drawFactor<Element>();
  // What a factor of 0 multiplies must not be read.
  for (auto [operand, factor] : {std::pair(&a, alpha), {&c, beta}})
    if (factor == Element(0))
      std::ranges::fill(operand->matrix.elements, Element(NAN));

  bool isGeadd = !transposes || oneIn(2);
  if (oneIn(8)) {
    // Spoil an argument on all ranks alike.
    std::vector<int *> numbers = {counts.data(), &counts[1]};
    for (auto *operand : {&a, &c}) {
      numbers.insert(numbers.end(),
                     {operand->firsts.data(), &operand->firsts[1]});
      for (int &entry : operand->matrix.descriptor)
        numbers.push_back(&entry);
    }
    *numbers[between(0, static_cast<int>(numbers.size()) - 1)] = -2;
    form = isGeadd && oneIn(8) ? '?' : form;
  }

  auto call = [&](auto *routine, Element *target, auto... first) {
    routine(first..., counts.data(), &counts[1], &alpha,
            a.matrix.elements.data(), a.firsts.data(), &a.firsts[1],
            a.matrix.descriptor.data(), &beta, target, c.firsts.data(),
            &c.firsts[1], c.matrix.descriptor.data());
  };
  bool isExact = alpha == Element(1) && beta == Element(0);
  std::string prefix = std::string("p") + letter;
  if (isGeadd)
    return compare<Geadd>(
        prefix + "geadd_", c.matrix.elements, isExact,
        [&](Geadd *routine, Element *target) { call(routine, target, &form); });
  const char *complexName = std::toupper(form) == 'C' ? "tranc_" : "tranu_";
  compare<Tran>(prefix +
                    (std::is_arithmetic_v<Element> ? "tran_" : complexName),
                c.matrix.elements, isExact, call);
}

void RandomCalls::makeOne() {
  switch (calls % 9) {
  case 0:
    redistribute<int>('i');
    break;
  case 1:
    redistribute<float>('s');
    break;
  case 2:
    redistribute<double>('d');
    break;
  case 3:
    redistribute<std::complex<float>>('c');
    break;
  case 4:
    redistribute<std::complex<double>>('z');
    break;
  case 5:
    add<float>('s');
    break;
  case 6:
    add<double>('d');
    break;
  case 7:
    add<std::complex<float>>('c');
    break;
  default:
    add<std::complex<double>>('z');
  }
  ++calls;
}

/// From a column of processes to a row of them, through the C name.
static void copy(const std::string &library, const std::vector<int> &numbers) {
  auto [m, n, ia, block, source, padding] =
      std::array{numbers.at(0), numbers.at(1), numbers.at(2),
                 numbers.at(3), numbers.at(4), numbers.at(5)};
  int numRanks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &numRanks);
  Grid column({numRanks, 1}, "Row");
  Grid row({1, numRanks}, "Row");
  Matrix<float> a(column, {m, 64}, {n, 64}, padding);
  Matrix<float> b(row, {m, 100}, {n, 100});
  a.forEach([](float &to, int i, int j) { to = valueAt<float>(i, j); });
  a.descriptor[4] = block;
  a.descriptor[6] = source;
  using CName =
      void(int, int, float *, int, int, int *, float *, int, int, int *, int);
  findRoutine<CName>(library, "Cpsgemr2d")(
      m, n, a.elements.data(), ia, 1, a.descriptor.data(), b.elements.data(), 1,
      1, b.descriptor.data(), row.context);
  b.forEach([](float found, int i, int j) {
    if (found != valueAt<float>(i, j))
      fail("B(" + std::to_string(i + 1) + ", " + std::to_string(j + 1) +
           ") is wrong");
  });
}

int main(int argc, char **argv) {
  if (argc < 5)
    fail("see the head of hpf-call-scalapack.cpp for its arguments");
  MPI_Init(&argc, &argv);
  std::vector<int> numbers(argc - 3);
  std::transform(argv + 3, argv + argc, numbers.begin(),
                 [](const char *text) { return std::stoi(text); });
  if (std::string(argv[2]) == "copy") {
    copy(argv[1], numbers);
  } else {
    RandomCalls calls(argv[1], numbers[0]);
    for (int call = 0; call < numbers[1]; ++call)
      calls.makeOne();
  }
  MPI_Finalize();
}
