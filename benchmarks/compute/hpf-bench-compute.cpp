//===- hpf-bench-compute.cpp - Times statements on vectors a, b and c -----===//
//
// rows/compute.py writes the jobs, and reads a line of figures for each: the
// seconds of the statement and of each peer, or else its extra bytes.
//
//===----------------------------------------------------------------------===//

#include "Instruments.h"

#include <array>
#include <functional>
#include <print>
#include <span>

using namespace hpf;
using namespace hpf::host;
using runtime::Descriptor;

namespace {

constexpr double kFactor = 3;

struct Job {
  /// "time" or "memory".
  std::string measure;
  double seconds = 0;
  /// The symbol of the peers.
  std::string name;
  /// How the peers' results combine: "sum", "max" or "none".
  std::string combination;
  Kernel statement;
  std::vector<Kernel> creators;
};

/// A loop over the local elements, and then `MPI_Allreduce`.
class Peer {
public:
  Peer(const std::string &library, const Job &job)
      : loop(reinterpret_cast<Loop *>(findSymbol(library, job.name))),
        combines(job.combination != "none" && hpfNumRanks() > 1),
        operation(job.combination == "max" ? MPI_MAX : MPI_SUM) {}

  double run(std::span<double> a, const double *b, const double *c) const {
    double result = loop(std::ssize(a), kFactor, a.data(), b, c);
    return combines ? reduce(result, operation) : result;
  }

private:
  using Loop = double(int64_t, double, double *, const double *,
                      const double *);
  Loop *loop;
  bool combines;
  MPI_Op operation;
};

class Trial {
public:
  Trial(Job &job, const std::string &library);
  Trial(const Trial &) = delete;
  Trial &operator=(const Trial &) = delete;
  ~Trial() { std::ranges::for_each(arrays, hpfArrayFree); }

  double run() {
    job.statement.call(scalars.data(), arrays[0], arrays[1], arrays[2]);
    return scalars[1];
  }
  double run(const Peer &peer) const {
    return peer.run(partOf(0), partOf(1).data(), partOf(2).data());
  }

  std::span<double> partOf(size_t array) const {
    return viewLocalPart<double>(arrays[array]);
  }

  /// Compares the statement with each peer, on inputs that are in place.
  void check(std::span<const Peer> peers);

private:
  /// Writes the initial values of `array` at the indices that `owner` holds.
  void initialize(size_t array, size_t owner, std::span<double> part) const;

  Job &job;
  std::array<Descriptor *, 3> arrays = {};
  /// The factor and the result.
  std::array<double, 2> scalars = {kFactor, 0};
};

} // namespace

static std::istream &operator>>(std::istream &input, Job &job) {
  return input >> job.measure >> job.seconds >> job.name >> job.combination >>
         job.statement >> job.creators;
}

Trial::Trial(Job &job, const std::string &library) : job(job) {
  job.statement.bind(library);
  for (size_t array = 0; array < arrays.size(); ++array) {
    job.creators[array].bind(library);
    arrays[array] = job.creators[array].create();
    initialize(array, array, partOf(array));
  }
}

void Trial::initialize(size_t array, size_t owner,
                       std::span<double> part) const {
  const runtime::LocalDimension &local = arrays[owner]->dimensions[0];
  int64_t block = local.layout.blockSize;
  int64_t index = local.coordinate * block;
  int64_t left = block;
  for (double &element : part) {
    // Small integers, whose sums are exact in any order.
    element = static_cast<double>(
        (index * 3 + static_cast<int64_t>(array)) * 0x9E3779B97F4A7C15U >> 52);
    ++index;
    if (--left == 0) {
      index += local.layout.courseSize() - block;
      left = block;
    }
  }
}

void Trial::check(std::span<const Peer> peers) {
  initialize(0, 0, partOf(0));
  double result = run();
  std::array<std::vector<double>, 3> copies;
  for (size_t array = 0; array < copies.size(); ++array) {
    copies[array].resize(partOf(0).size());
    initialize(array, 0, copies[array]);
  }
  for (const Peer &peer : peers) {
    initialize(0, 0, copies[0]);
    if (peer.run(copies[0], copies[1].data(), copies[2].data()) != result ||
        !std::ranges::equal(copies[0], partOf(0)))
      fail("the statement '" + job.name + "' differs from a peer");
  }
}

/// The methods take turns, so that a change in the machine's speed hits all.
static std::vector<double>
measureTimes(Trial &trial, std::span<const Peer> peers, double budget) {
  constexpr double kBatchElements = 4e5;
  constexpr double kCallElements = 1000;
  double elements =
      reduce(static_cast<double>(trial.partOf(0).size()), MPI_MAX);
  int batch = 1 + static_cast<int>(kBatchElements / (elements + kCallElements));
  auto time = [&](auto run) {
    // It leaves the cache as a repeated statement finds it.
    run();
    double seconds = timeTogether([&] {
      for (int repeat = 0; repeat < batch; ++repeat)
        run();
    });
    return seconds / batch;
  };

  std::vector<Samples> samples(1 + peers.size());
  Stopwatch total;
  while (!samples[0].suffice(reduce(total.getSeconds(), MPI_MAX), budget)) {
    samples[0].add(time([&] { trial.run(); }));
    for (size_t peer = 0; peer < peers.size(); ++peer)
      samples[1 + peer].add(time([&] { trial.run(peers[peer]); }));
  }
  std::vector<double> medians(samples.size());
  std::ranges::transform(samples, medians.begin(), &Samples::getMedian);
  return medians;
}

/// `libraries` has the statements, and then each compiler's peers.
static std::vector<double> measure(Job &job, std::span<char *> libraries) {
  MPI_Barrier(MPI_COMM_WORLD);
  double baseline = readPSS();
  Context context(hpfContextCreate(MPI_COMM_WORLD));
  Trial trial(job, libraries[0]);
  std::vector<Peer> peers;
  for (const char *library : libraries.subspan(1))
    peers.emplace_back(library, job);

  std::vector<double> figures;
  if (job.measure == "time") {
    figures = measureTimes(trial, peers, job.seconds);
  } else {
    for (size_t array = 0; array < job.creators.size(); ++array)
      baseline += static_cast<double>(trial.partOf(array).size_bytes());
    // A rank's share of a page is settled once its partners have read the page.
    trial.run();
    MPI_Barrier(MPI_COMM_WORLD);
    hpfContextClearPlans(context);
    double extra = watchPSS([&] { trial.run(); }) - baseline;
    figures = {reduce(extra, MPI_SUM) / static_cast<double>(hpfNumRanks())};
  }
  trial.check(peers);
  return figures;
}

int main(int argc, char **argv) {
  if (argc < 4)
    fail("usage: hpf-bench-compute JOBS STATEMENTS PEERS...");
  std::ifstream file(argv[1]);
  size_t count = 0;
  file >> count;
  std::vector<Job> jobs(count);
  for (Job &job : jobs)
    file >> job;
  if (!file)
    fail(std::string("cannot read jobs from ") + argv[1]);

  MPI_Init(&argc, &argv);
  for (Job &job : jobs) {
    std::vector<double> figures = measure(job, std::span(argv + 2, argc - 2));
    // No figure is printed before every rank has checked its result.
    MPI_Barrier(MPI_COMM_WORLD);
    if (getWorldRank() != 0)
      continue;
    for (double figure : figures)
      std::print("{} ", figure);
    std::println();
  }
  MPI_Finalize();
}
