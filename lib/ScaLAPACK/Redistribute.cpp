//===- Redistribute.cpp - p?gemr2d ----------------------------------------===//

#include "Call.h"
#include "Host.h"
#include "Kernels.h"
#include "Submatrix.h"
#include "hpf/Layout/Message.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <print>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::scalapack;

namespace {
/// What all processes have to agree on, along the rows or the columns.
enum Fact { Count, Processes, First, Block, Source, kFacts };

/// A or B, as the calling process was told.
struct Operand {
  Problem check(const int (&counts)[2]) const;

  Submatrix::Deal getDeal(int dimension) const {
    int block = descriptor.blocks[dimension];
    return {firsts[dimension] - int64_t{1},
            block,
            block,
            descriptor.sources[dimension],
            grid.shape[dimension],
            grid.place[dimension]};
  }

  char name;
  void *data;
  /// They count from 1.
  int firsts[2];
  const ShortDescriptor &descriptor;
  ProcessGrid grid{descriptor.context};
};

/// Tells each process of the call about the grids that it is not in. Each word
/// ends as the least that any process gave.
class Census {
public:
  explicit Census(int processes)
      : processes(processes), words(kRanks + 2 * processes, kAbsent) {}

  void describe(int operand, const Operand &own, const int (&counts)[2],
                int rank);
  void complain(int rank) { words[kComplainer] = rank; }

  void take(MPI_Comm communicator) {
    MPI_Allreduce(MPI_IN_PLACE, words.data(), static_cast<int>(words.size()),
                  MPI_INT, MPI_MIN, communicator);
  }

  std::optional<int> getComplainer() const {
    return words[kComplainer] == kAbsent ? std::nullopt
                                         : std::optional(words[kComplainer]);
  }
  Problem checkAgreement(int operand, char name) const;
  Submatrix complete(int operand, const Operand &own) const;

private:
  static constexpr int kAbsent = INT_MAX;
  /// First come the facts, each followed by its negative. Last come the ranks
  /// of each grid's processes.
  static constexpr int kComplainer = 2 * 2 * 2 * kFacts;
  static constexpr int kRanks = kComplainer + 1;

  static int locate(int operand, int dimension, int fact) {
    return 2 * ((operand * 2 + dimension) * kFacts + fact);
  }
  int get(int operand, int dimension, Fact fact) const {
    return words[locate(operand, dimension, fact)];
  }
  std::span<const int> getRanks(int operand) const {
    return {&words[kRanks + operand * processes],
            static_cast<size_t>(get(operand, 0, Processes)) *
                get(operand, 1, Processes)};
  }

  int processes;
  std::vector<int> words;
};
} // namespace

/// The messages start with the words of ScaLAPACK's own.
Problem Operand::check(const int (&counts)[2]) const {
  for (int dimension : {0, 1}) {
    Submatrix::Deal deal = getDeal(dimension);
    char count = "MN"[dimension];
    if (deal.block < 1)
      return message("something wrong in the parameters: DESC", name, "(",
                     count, "B_) = ", deal.block, ", but must be at least 1");
    if (deal.source < 0 || deal.source >= deal.processes)
      return message("Bad first processor coordinates: DESC", name, "(",
                     "RC"[dimension], "SRC_) = ", deal.source,
                     ", but the grid is ", grid.shape[0], " by ",
                     grid.shape[1]);
    if (deal.first < 0 || counts[dimension] < 0 ||
        deal.first + counts[dimension] > descriptor.extents[dimension])
      return message("Bad submatrix: ", "IJ"[dimension], name, " = ",
                     firsts[dimension], " and ", count, " = ",
                     counts[dimension], ", but DESC", name, "(", count,
                     "_) = ", descriptor.extents[dimension]);
  }
  int64_t rows = getDeal(0).heldBefore(descriptor.extents[0]);
  if (descriptor.leadingDimension < rows)
    return message(
        "bad lda arg: DESC", name, "(LLD_) = ", descriptor.leadingDimension,
        ", but process row ", grid.place[0], " holds ", rows, " rows");
  return std::nullopt;
}

void Census::describe(int operand, const Operand &own, const int (&counts)[2],
                      int rank) {
  for (int dimension : {0, 1}) {
    int facts[kFacts] = {
        counts[dimension], own.grid.shape[dimension], own.firsts[dimension],
        own.descriptor.blocks[dimension], own.descriptor.sources[dimension]};
    for (int fact = 0; fact < kFacts; ++fact) {
      words[locate(operand, dimension, fact)] = facts[fact];
      words[locate(operand, dimension, fact) + 1] = -facts[fact];
    }
  }
  if (own.grid.getOwnNumber() < processes)
    words[kRanks + operand * processes + own.grid.getOwnNumber()] = rank;
}

Problem Census::checkAgreement(int operand, char name) const {
  constexpr const char *kFactNames[kFacts] = {
      "number", "process count", "first index", "block size", "first process"};
  constexpr char kPrefix[] = "something wrong in the parameters: ";
  if (get(operand, 0, Processes) == kAbsent)
    return message(kPrefix, "no process is in the context of ", name);
  for (int dimension : {0, 1})
    for (int fact = 0; fact < kFacts; ++fact) {
      const int *bounds = &words[locate(operand, dimension, fact)];
      if (bounds[0] != -bounds[1])
        return message(kPrefix, "the ", kFactNames[fact], " of the ",
                       dimension == 0 ? "rows" : "columns", " of ", name,
                       " is ", bounds[0], " on one process and ", -bounds[1],
                       " on another");
    }
  if (std::ssize(getRanks(operand)) > processes ||
      std::ranges::contains(getRanks(operand), kAbsent))
    return message(kPrefix, "ICTXT lacks a process of the grid of ", name);
  return std::nullopt;
}

Submatrix Census::complete(int operand, const Operand &own) const {
  bool isMember = own.grid.hasCaller();
  Submatrix matrix = {
      own.data, isMember ? own.descriptor.leadingDimension : 1, {}};
  for (int dimension : {0, 1})
    matrix.deals[dimension] = {get(operand, dimension, First) - 1,
                               get(operand, dimension, Block),
                               get(operand, dimension, Block),
                               get(operand, dimension, Source),
                               get(operand, dimension, Processes),
                               isMember ? own.grid.place[dimension] : -1};
  matrix.ranks.assign(getRanks(operand).begin(), getRanks(operand).end());
  return matrix;
}

[[noreturn]] static void stop(const char *routine, const Problem &problem,
                              MPI_Comm communicator) {
  if (problem)
    std::println(stderr, "{}:{}", routine, *problem);
  // The first process to leave has the others killed.
  if (communicator != MPI_COMM_NULL)
    MPI_Barrier(communicator);
  std::exit(EXIT_FAILURE);
}

static void redistribute(const char *routine, Kernels<float>::Copy *copy,
                         int64_t elementBytes, const int (&counts)[2],
                         const Operand (&operands)[2], int context) {
  if (counts[0] == 0 || counts[1] == 0)
    return;
  ProcessGrid everyone(context);
  if (!everyone.hasCaller())
    stop(routine,
         message("something wrong in the parameters: ICTXT = ", context,
                 " is no context of this process"),
         MPI_COMM_NULL);
  Call call(routine, context);

  int rank = everyone.getOwnNumber();
  Census census(everyone.size());
  Problem problem;
  for (int operand : {0, 1})
    if (!problem && operands[operand].grid.hasCaller()) {
      problem = operands[operand].check(counts);
      if (problem)
        census.complain(rank);
      else
        census.describe(operand, operands[operand], counts, rank);
    }
  census.take(call.getCommunicator());
  if (std::optional<int> complainer = census.getComplainer())
    stop(routine, rank == complainer ? problem : std::nullopt,
         call.getCommunicator());
  for (int operand : {0, 1})
    if (Problem dispute =
            census.checkAgreement(operand, operands[operand].name))
      stop(routine, rank == 0 ? dispute : std::nullopt, call.getCommunicator());

  auto wrap = [&](int operand) {
    return census.complete(operand, operands[operand])
        .wrap(routine, elementBytes, {{{0, counts[0]}, {0, counts[1]}}});
  };
  copy(wrap(1).get(), wrap(0).get(), counts[0] - 1, counts[1] - 1);
}

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define DEFINE(LETTER, CAPITAL, ELEMENT)                                       \
  extern "C" void Cp##LETTER##gemr2d(                                          \
      int m, int n, void *a, int ia, int ja, const ShortDescriptor *descA,     \
      void *b, int ib, int jb, const ShortDescriptor *descB, int context) {    \
    redistribute("P" #CAPITAL "GEMR2D", getKernels<ELEMENT>().copy,            \
                 sizeof(ELEMENT), {m, n},                                      \
                 {{'A', a, {ia, ja}, *descA}, {'B', b, {ib, jb}, *descB}},     \
                 context);                                                     \
  }                                                                            \
  extern "C" void p##LETTER##gemr2d_(                                          \
      const int *m, const int *n, void *a, const int *ia, const int *ja,       \
      const ShortDescriptor *descA, void *b, const int *ib, const int *jb,     \
      const ShortDescriptor *descB, const int *context) {                      \
    Cp##LETTER##gemr2d(*m, *n, a, *ia, *ja, descA, b, *ib, *jb, descB,         \
                       *context);                                              \
  }

// A copy moves bits, so any type of the same size serves.
DEFINE(i, I, float)
DEFINE(s, S, float)
DEFINE(d, D, double)
DEFINE(c, C, std::complex<float>)
DEFINE(z, Z, std::complex<double>)
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
