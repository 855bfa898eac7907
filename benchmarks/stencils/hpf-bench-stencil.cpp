//===- hpf-bench-stencil.cpp - Times a stencil and its peers --------------===//
//
// Prints the seconds that the sweeps take in each library: the one that hpfc
// compiled, and then the peers. All start from the same values and must end
// with the same. The last dimension is distributed in blocks. After the first
// time come the bytes that a rank needed beyond its arrays.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "hpf-c/Runtime.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <print>
#include <span>
#include <sstream>
#include <sys/mman.h>
#include <sys/resource.h>

using namespace hpf;
using namespace hpf::host;
using runtime::Descriptor;

namespace {
constexpr int64_t kMaxArrays = 3;

struct Problem {
  std::string name;
  int64_t repeats = 0;
  int64_t sweeps = 0;
  int64_t arrayCount = 0;
  /// How many planes a sweep reads on either side.
  int64_t radius = 0;
  std::vector<int64_t> extents;

  int64_t planeSize = 1;
  /// The planes that this rank owns.
  layout::Range planes;
  int rank = 0;
  int size = 0;

  void initialize(double *own) const {
    for (int64_t index = 0; index < planes.size() * planeSize; ++index)
      own[index] =
          1 + static_cast<double>((planes.begin * planeSize + index) % 97) / 97;
  }
};

/// The stencil as a careful MPI programmer writes it.
class Peer {
public:
  Peer(const Problem &problem, const std::string &library);

  std::vector<double *> getOwnParts() const;

  /// Returns the own part of the result.
  const double *run();

private:
  using Sweep = void(long, long, long, long, long, double *, double *,
                     double *);

  void exchange(double *array) const;

  const Problem &problem;
  Sweep *sweep;
  /// The own planes and those of the neighbours.
  layout::Range slab;
  std::vector<std::shared_ptr<double>> storage;
};
} // namespace

Peer::Peer(const Problem &problem, const std::string &library)
    : problem(problem),
      sweep(reinterpret_cast<Sweep *>(findSymbol(library, problem.name))),
      slab{std::max<int64_t>(problem.planes.begin - problem.radius, 0),
           std::min(problem.planes.end + problem.radius,
                    problem.extents.back())} {
  constexpr int64_t kHugePageBytes = int64_t{2} << 20;
  int64_t bytes = layout::roundUp(slab.size() * problem.planeSize * 8 + 4096,
                                  kHugePageBytes);
  for (int64_t number = 0; number < problem.arrayCount; ++number) {
    auto *data =
        static_cast<double *>(std::aligned_alloc(kHugePageBytes, bytes));
    madvise(data, bytes, MADV_HUGEPAGE);
    // Arrays that start at one place in a page would compete for cache sets.
    storage.emplace_back(data + number * 136,
                         [data](double *) { std::free(data); });
  }
}

std::vector<double *> Peer::getOwnParts() const {
  std::vector<double *> parts;
  parts.reserve(storage.size());
  for (const auto &array : storage)
    parts.push_back(array.get() +
                    (problem.planes.begin - slab.begin) * problem.planeSize);
  return parts;
}

void Peer::exchange(double *array) const {
  auto count = static_cast<int>(problem.radius * problem.planeSize);
  std::array<MPI_Request, 4> requests = {};
  int started = 0;
  auto swap = [&](int neighbour, double *own, double *ghosts) {
    MPI_Irecv(ghosts, count, MPI_DOUBLE, neighbour, 0, MPI_COMM_WORLD,
              &requests[started++]);
    MPI_Isend(own, count, MPI_DOUBLE, neighbour, 0, MPI_COMM_WORLD,
              &requests[started++]);
  };
  double *upper = array + slab.size() * problem.planeSize - count;
  if (problem.rank > 0)
    swap(problem.rank - 1, array + count, array);
  if (problem.rank + 1 < problem.size)
    swap(problem.rank + 1, upper - count, upper);
  MPI_Waitall(started, requests.data(), MPI_STATUSES_IGNORE);
}

const double *Peer::run() {
  std::array<int64_t, 3> extents = {1, 1, 1};
  std::ranges::copy(problem.extents, extents.begin());
  extents[problem.extents.size() - 1] = slab.size();
  std::array<double *, kMaxArrays> arrays = {};
  std::ranges::transform(storage, arrays.begin(),
                         [](const auto &array) { return array.get(); });
  for (int64_t number = 0; number < problem.sweeps; ++number) {
    if (problem.size > 1)
      exchange(arrays[0]);
    sweep(extents[0], extents[1], extents[2], slab.begin, number, arrays[0],
          arrays[1], arrays[2]);
    if (problem.arrayCount > 1)
      std::swap(arrays[0], arrays[1]);
  }
  return arrays[0] + (problem.planes.begin - slab.begin) * problem.planeSize;
}

static Descriptor *createArray(const Problem &problem) {
  int64_t rank = std::ssize(problem.extents);
  std::vector<layout::TemplateAxis> axes(rank);
  for (int64_t index = 0; index < rank; ++index)
    axes[index] = {.extent = problem.extents[index], .dimension = index};
  axes.back().format = layout::Format::Block;
  return hpfArrayCreate("benchmark", sizeof(double), rank,
                        problem.extents.data(), rank, axes.data(), 1);
}

static void printMost(double own) {
  double most = 0;
  int rank = 0;
  MPI_Reduce(&own, &most, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    std::println("{}", most);
}

static int64_t getPeakBytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

/// Prints the least time of the slower rank, and returns the result.
template <typename Run>
static const double *measure(const Problem &problem,
                             const std::vector<double *> &parts, Run run) {
  const double *result = nullptr;
  double least = INFINITY;
  for (int64_t repeat = 0; repeat < problem.repeats; ++repeat) {
    for (double *part : parts)
      problem.initialize(part);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    result = run();
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX,
                  MPI_COMM_WORLD);
    least = std::min(least, seconds);
  }
  printMost(least);
  return result;
}

static void compare(const Problem &problem, std::span<char *> libraries) {
  int64_t expectedBytes =
      getPeakBytes() + problem.arrayCount * problem.planes.size() *
                           problem.planeSize * int64_t{sizeof(double)};
  HpfContext *context = hpfContextCreate(MPI_COMM_WORLD);
  hpfContextMakeCurrent(context);
  hpfContextSetErrorHandler(context, failOnError, nullptr);

  std::array<Descriptor *, kMaxArrays> arrays = {};
  std::vector<double *> parts;
  for (Descriptor *&array : std::span(arrays).first(problem.arrayCount)) {
    array = createArray(problem);
    parts.push_back(reinterpret_cast<double *>(array->data));
  }
  using Steps = Descriptor *(int64_t, Descriptor *, Descriptor *, Descriptor *);
  auto *steps =
      reinterpret_cast<Steps *>(findSymbol(libraries[0], problem.name));
  const double *ours = measure(problem, parts, [&] {
    return reinterpret_cast<double *>(
        steps(problem.sweeps, arrays[0], arrays[1], arrays[2])->data);
  });
  printMost(static_cast<double>(getPeakBytes() - expectedBytes));

  for (const char *library : libraries.subspan(1)) {
    Peer peer(problem, library);
    const double *theirs =
        measure(problem, peer.getOwnParts(), [&] { return peer.run(); });
    // Compilers differ in which multiplies they fuse with adds.
    if (!std::equal(ours, ours + problem.planes.size() * problem.planeSize,
                    theirs, [](double left, double right) {
                      return std::abs(left - right) < 1e-9;
                    }))
      fail(problem.name + " has another result in " + library);
  }
  for (Descriptor *array : std::span(arrays).first(problem.arrayCount))
    hpfArrayFree(array);
  hpfContextDestroy(context);
}

int main(int argc, char **argv) {
  Problem problem;
  std::istringstream words(argc > 2 ? argv[1] : "");
  if (!(words >> problem.name >> problem.repeats >> problem.sweeps >>
        problem.arrayCount >> problem.radius >> problem.extents))
    fail("usage: hpf-bench-stencil 'NAME REPEATS SWEEPS ARRAYS RADIUS RANK "
         "EXTENT...' LIBRARY PEER...");

  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &problem.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &problem.size);
  for (size_t index = 0; index + 1 < problem.extents.size(); ++index)
    problem.planeSize *= problem.extents[index];
  int64_t block = layout::ceilDiv(problem.extents.back(), problem.size);
  problem.planes = {problem.rank * block, std::min((problem.rank + 1) * block,
                                                   problem.extents.back())};

  compare(problem, std::span(argv + 2, argv + argc));
  MPI_Finalize();
}
