//===- Measure.cpp - What the benchmark measures of a job -----------------===//

#include "Measure.h"
#include "Instruments.h"
#include "Method.h"

using namespace hpf;
using namespace hpf::host;

namespace {

/// One rank's part in a job, ready to be timed. A plan is final after two
/// executions, whose results must not hide those of the later ones.
struct Trial {
  Trial(const Job &job, int64_t rank, Workload &workload)
      : workload(workload), method(createMethod(job, rank, workload)) {
    method->run();
    method->run();
    workload.initialize(method->getTarget(), method->getSource());
  }

  void rewrite() { workload.rewrite(method->getSource()); }
  int64_t check() const { return workload.check(method->getTarget()); }

  Workload &workload;
  std::unique_ptr<Method> method;
};

} // namespace

/// The median, over the repeats, of what `time` gives on the slowest rank.
template <typename Time>
static Figures measureOnAllRanks(const Job &job, Time time) {
  Context context(hpfContextCreate(MPI_COMM_WORLD));
  Workload workload(job, getWorldRank());
  Trial trial(job, getWorldRank(), workload);
  Samples samples;
  Stopwatch total;
  while (!samples.suffice(reduce(total.getSeconds(), MPI_MAX), job.seconds)) {
    trial.rewrite();
    MPI_Barrier(MPI_COMM_WORLD);
    samples.add(reduce(time(context, *trial.method), MPI_MAX));
  }
  return {{"seconds", samples.getMedian()},
          {"elements", reduce(static_cast<double>(trial.check()), MPI_SUM)}};
}

static double timeStatement(HpfContext *, Method &method) {
  Stopwatch stopwatch;
  method.run();
  return stopwatch.getSeconds();
}

static HpfCosts countCosts(HpfContext *context, Method &method) {
  hpfContextTakeCosts(context);
  method.run();
  return hpfContextTakeCosts(context);
}

static double timeCommunication(HpfContext *context, Method &method) {
  return countCosts(context, method).communication;
}

/// The median of what `sample` returns, repeated for about `budget` seconds.
template <typename Sample>
static double takeMedian(double budget, Sample sample) {
  Samples samples;
  Stopwatch total;
  while (!samples.suffice(total.getSeconds(), budget))
    samples.add(sample());
  return samples.getMedian();
}

/// The time of a statement whose plan is cached. Short ones run in batches, so
/// that reading the clock does not count.
static Figures timeWhole(HpfContext *context, Method &method, double budget) {
  constexpr double kBatchSeconds = 1e-5;
  int batch = 1 + static_cast<int>(kBatchSeconds /
                                   (timeStatement(context, method) + 1e-9));
  return {{"seconds", takeMedian(budget, [&] {
             Stopwatch stopwatch;
             for (int repeat = 0; repeat < batch; ++repeat)
               method.run();
             return stopwatch.getSeconds() / batch;
           })}};
}

/// The study's times: packing and unpacking with a cached plan, and on a first
/// execution the plan alone and all computation.
static Figures timePhases(HpfContext *context, Method &method, double budget) {
  double nonSharable = takeMedian(
      budget / 2, [&] { return countCosts(context, method).nonSharable; });
  Samples sharable;
  double first = takeMedian(budget / 2, [&] {
    hpfContextClearPlans(context);
    HpfCosts costs = countCosts(context, method);
    sharable.add(costs.sharable);
    return costs.sharable + costs.nonSharable;
  });
  return {{"nonsharable", nonSharable},
          {"sharable", sharable.getMedian()},
          {"first", first}};
}

/// Runs the job once more, on played ranks that exchange real data. Returns the
/// number of elements that it assigns.
static int64_t checkOnPlayedRanks(const Job &job) {
  struct Play {
    const Job &job;
    int64_t elements = 0;
  } play{job};
  hpfPlay(
      getNumRanks(job.target),
      [](HpfContext *context, void *userData) {
        auto &[job, elements] = *static_cast<Play *>(userData);
        hpfContextSetErrorHandler(context, failOnError, nullptr);
        int64_t rank = hpfRank();
        Workload workload(job, rank);
        Trial trial(job, rank, workload);
        trial.method->run();
        elements += trial.check();
      },
      &play);
  return play.elements;
}

/// The sums and maxima of what `time` gives when this process plays each rank
/// in turn.
template <typename Time>
static Figures measureInTurn(const Job &job, Time time) {
  int64_t numRanks = getNumRanks(job.target);
  int64_t elements = 0;
  Figures figures;
  for (int64_t rank = 0; rank < numRanks; ++rank) {
    Context context(hpfContextCreateSolo(rank, numRanks));
    Workload workload(job, rank);
    Trial trial(job, rank, workload);
    double budget = job.seconds / static_cast<double>(numRanks);
    for (const auto &[name, value] : time(context, *trial.method, budget)) {
      figures[name] += value;
      figures["most_" + name] = std::max(figures["most_" + name], value);
    }
    if (job.isFill())
      elements += trial.check();
  }
  // A rank on its own receives arbitrary data.
  if (!job.isFill())
    elements = checkOnPlayedRanks(job);
  figures["elements"] = static_cast<double>(elements);
  return figures;
}

/// The most memory that the context and the statement take beyond the arrays,
/// in the mean over the ranks.
static Figures measureMemory(const Job &job) {
  Workload workload(job, getWorldRank());
  MPI_Barrier(MPI_COMM_WORLD);
  double baseline = readPSS() + static_cast<double>(workload.getTargetBytes() +
                                                    workload.getSourceBytes());
  Context context(hpfContextCreate(MPI_COMM_WORLD));
  Trial trial(job, getWorldRank(), workload);
  trial.method->run();
  // A rank's share of a page is settled once its partners have read the page.
  MPI_Barrier(MPI_COMM_WORLD);

  double peak = watchPSS([&] {
    for (int repeat = 0; repeat < 3; ++repeat) {
      trial.rewrite();
      hpfContextClearPlans(context);
      trial.method->run();
      trial.method->run();
    }
  });
  trial.check();
  auto numRanks = static_cast<double>(getNumRanks(job.target));
  return {{"bytes", reduce(peak - baseline, MPI_SUM) / numRanks}};
}

/// The plan of one rank of a job that is too large for this machine. All that
/// can be checked is that the rank writes each of its elements.
static Figures measurePlan(const Job &job) {
  int64_t numRanks = getNumRanks(job.target);
  Context context(hpfContextCreateSolo(numRanks / 3, numRanks));
  std::unique_ptr<Method> method = createCompiled(job);
  HpfCosts costs = countCosts(context, *method);
  int64_t held = std::ssize(method->getTarget()) / job.elementBytes;
  if (costs.elements != held)
    fail("wrote " + std::to_string(costs.elements) + " elements of " +
         std::to_string(held));
  return {{"seconds", costs.sharable},
          {"bytes", static_cast<double>(hpfContextGetPlanBytes(context))}};
}

Figures host::measure(const Job &job) {
  if (job.transport == "default")
    unsetenv("HPF_TRANSPORT");
  else
    setenv("HPF_TRANSPORT", job.transport.c_str(), /*replace=*/1);

  if (job.measure == "parallel")
    return measureOnAllRanks(job, timeStatement);
  if (job.measure == "communication")
    return measureOnAllRanks(job, timeCommunication);
  if (job.measure == "in-turn")
    return measureInTurn(job, timeWhole);
  if (job.measure == "phases")
    return measureInTurn(job, timePhases);
  if (job.measure == "memory")
    return measureMemory(job);
  if (job.measure == "plan")
    return measurePlan(job);
  fail("unknown measure '" + job.measure + "'");
}
