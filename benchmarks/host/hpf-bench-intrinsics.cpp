//===- hpf-bench-intrinsics.cpp - GUPS and LU against their peers ---------===//
//
// Runs the functions of examples/gups.mlir or examples/lu.mlir in turn with
// their peers, compares the results, and prints the median times in seconds.
//
//===----------------------------------------------------------------------===//

#include "Instruments.h"
#include "Matrix.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <print>
#include <span>
#include <sys/mman.h>

using namespace hpf::host;
using hpf::runtime::Descriptor;

// ScaLAPACK installs no header.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void pdgetrf_(const int *rows, const int *columns, double *matrix,
                         const int *firstRow, const int *firstColumn,
                         const int *descriptor, int *pivots, int *status);
// NOLINTEND(readability-identifier-naming)

template <typename Result = void, typename... Arguments>
static Result call(const char *library, const char *name,
                   Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(findSymbol(library, name))(
      arguments...);
}

static void compare(int64_t repeats, const std::function<void()> &prepare,
                    const std::vector<std::function<void()>> &methods) {
  std::vector<Samples> times(methods.size());
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    prepare();
    for (size_t method = 0; method < methods.size(); ++method)
      times[method].add(timeTogether(methods[method]));
  }
  if (hpfRank() == 0)
    for (Samples &samples : times)
      std::println("{}", samples.getMedian());
}

namespace {
/// GUPS as it is written by hand, for a power of 2 of ranks.
struct BucketedGups {
  BucketedGups(std::span<uint64_t> words, std::span<uint64_t> seeds,
               bool usesHugePages)
      : table(static_cast<uint64_t *>(mmap(nullptr, words.size_bytes(),
                                           PROT_READ | PROT_WRITE,
                                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
              words.size()),
        random(seeds.begin(), seeds.end()) {
    if (table.data() == MAP_FAILED)
      fail("no memory for the table");
    if (usesHugePages)
      madvise(table.data(), table.size_bytes(), MADV_HUGEPAGE);
    std::ranges::copy(words, table.begin());
  }

  void update(int64_t steps);

  std::span<uint64_t> table;
  std::vector<uint64_t> random;
};
} // namespace

void BucketedGups::update(int64_t steps) {
  int ranks = static_cast<int>(hpfNumRanks());
  int streams = static_cast<int>(random.size());
  int shift = std::countr_zero(table.size());
  uint64_t mask = table.size() - 1;
  std::vector<uint64_t> outgoing(random.size() * ranks);
  std::vector<uint64_t> incoming(outgoing.size());
  std::vector<int> sent(ranks);
  std::vector<int> received(ranks);
  std::vector<int> starts(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    starts[rank] = rank * streams;

  for (int64_t step = 0; step < steps; ++step) {
    for (uint64_t &x : random)
      x = x << 1 ^ (x >> 63 ? 7 : 0);
    std::ranges::fill(sent, 0);
    for (uint64_t x : random) {
      uint64_t owner = x >> shift & (ranks - 1);
      outgoing[owner * streams + sent[owner]++] = x;
    }
    MPI_Alltoall(sent.data(), 1, MPI_INT, received.data(), 1, MPI_INT,
                 MPI_COMM_WORLD);
    MPI_Alltoallv(outgoing.data(), sent.data(), starts.data(), MPI_UINT64_T,
                  incoming.data(), received.data(), starts.data(), MPI_UINT64_T,
                  MPI_COMM_WORLD);
    for (int rank = 0; rank < ranks; ++rank)
      for (uint64_t x :
           std::span(incoming).subspan(starts[rank], received[rank]))
        table[x & mask] ^= x;
  }
}

static void measureGups(const char *library, int64_t repeats, int64_t size,
                        int64_t streams, int64_t steps) {
  constexpr int64_t kSeed = 6364136223846793005;
  auto *table =
      call<Descriptor *>(library, "make_words", size, int64_t{1}, int64_t{0});
  auto *random =
      call<Descriptor *>(library, "make_words", streams, kSeed, kSeed);
  auto words = viewLocalPart<uint64_t>(table);
  BucketedGups plain(words, viewLocalPart<uint64_t>(random), false);
  BucketedGups huge(words, viewLocalPart<uint64_t>(random), true);
  compare(
      repeats, [] {},
      {[&] { call(library, "update", table, size, random, streams, steps); },
       [&] { plain.update(steps); }, [&] { huge.update(steps); }});
  if (!std::ranges::equal(words, plain.table) ||
      !std::ranges::equal(words, huge.table))
    fail("the tables differ");
}

static void measureLU(const char *library, int64_t repeats, int64_t n,
                      int64_t block, int64_t gridRows) {
  int64_t gridColumns = hpfNumRanks() / gridRows;
  auto makeMatrix = [&](int64_t rows) {
    return call<Descriptor *>(library, "make_matrix", rows, n, block, gridRows,
                              gridColumns);
  };
  Descriptor *matrix = makeMatrix(n);
  Descriptor *spare = makeMatrix(1);
  auto own = viewLocalPart<double>(matrix);
  const std::vector<double> original(own.begin(), own.end());
  std::vector<double> peers(own.size());
  std::vector<int64_t> pivots(n);
  std::vector<int> peersPivots(n + block);

  Grid grid({static_cast<int>(gridRows), static_cast<int>(gridColumns)},
            "Column");
  int order = n;
  int side = block;
  int height = matrix->dimensions[0].localExtent;
  int descriptor[] = {1, grid.context, order, order, side, side, 0, 0, height};
  int one = 1;
  int status = 0;
  constexpr int64_t kZero = 0;
  compare(repeats,
          [&] {
            std::ranges::copy(original, own.begin());
            std::ranges::copy(original, peers.begin());
          },
          {[&] {
             call(library, "factor", matrix, spare, kZero, n - 1, n - 1,
                  pivots.data(), pivots.data(), kZero, n, int64_t{1});
           },
           [&] {
             pdgetrf_(&order, &order, peers.data(), &one, &one, descriptor,
                      peersPivots.data(), &status);
           }});
  // Another pivot would change whole rows by about 1.
  auto isClose = [](double x, double y) { return std::abs(x - y) < 1e-6; };
  if (status != 0 || !std::ranges::equal(own, peers, isClose))
    fail("the factors differ");
}

int main(int argc, char **argv) {
  if (argc != 7)
    fail("usage: hpf-bench-intrinsics gups LIBRARY REPEATS SIZE STREAMS STEPS\n"
         "       hpf-bench-intrinsics lu LIBRARY REPEATS N BLOCK GRID-ROWS");
  MPI_Init(&argc, &argv);
  {
    Context context(hpfContextCreate(MPI_COMM_WORLD));
    auto *measure =
        std::string_view(argv[1]) == "gups" ? measureGups : measureLU;
    measure(argv[2], std::stoll(argv[3]), std::stoll(argv[4]),
            std::stoll(argv[5]), std::stoll(argv[6]));
  }
  MPI_Finalize();
}
