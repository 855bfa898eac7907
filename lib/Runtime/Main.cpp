//===- Main.cpp - The main function of a compiled program -----------------===//

#include "Main.h"

#include "Context.h"

#include <cstdlib>
#include <print>
#include <thread>

using namespace hpf;
using namespace hpf::runtime;

namespace {
struct Job {
  int (*program)();
  int status = 0;
  HpfContext *context = nullptr;
  /// Meets only when a rank fails.
  MPI_Comm failures = MPI_COMM_NULL;
};
} // namespace

/// The one that `hpfRunMain` runs under MPI.
static Job *runningJob = nullptr;

/// Whether all ranks call this within a moment.
static bool doAllRanksFail(MPI_Comm failures) {
  constexpr double kPatienceSeconds = 1;
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(failures, &barrier);
  int haveAllFailed = 0;
  for (double start = MPI_Wtime();
       !haveAllFailed && MPI_Wtime() - start < kPatienceSeconds;
       std::this_thread::yield())
    MPI_Test(&barrier, &haveAllFailed, MPI_STATUS_IGNORE);
  return haveAllFailed;
}

/// Most errors strike all ranks alike. These then print one message and leave
/// in order; a rank that finds itself alone aborts the others.
[[noreturn]] static void endAllRanks(const char *message, void *job) {
  MPI_Comm failures = static_cast<Job *>(job)->failures;
  std::fflush(stdout);
  bool haveAllFailed = doAllRanksFail(failures);

  int rank = 0;
  MPI_Comm_rank(failures, &rank);
  if (rank == 0 || !haveAllFailed)
    std::println(stderr, "{}", message);
  if (!haveAllFailed)
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  MPI_Finalize();
  std::exit(EXIT_FAILURE);
}

static void runProgram(HpfContext *context, HpfErrorHandler handler, Job &job) {
  if (const char *error = hpfContextTakeError(context))
    handler(error, &job);
  hpfContextSetErrorHandler(context, handler, &job);
  hpfContextMakeCurrent(context);
  if (int status = job.program(); job.status == 0)
    job.status = status;
}

static void playRank(HpfContext *context, void *job) {
  runProgram(
      context, [](const char *message, void *) { die(message); },
      *static_cast<Job *>(job));
}

bool runtime::endMain(bool isCertain) {
  if (!runningJob || (!isCertain && !doAllRanksFail(runningJob->failures)))
    return false;
  std::fflush(stdout);
  bool hasReported = runningJob->context->report();
  hpfContextDestroy(runningJob->context);
  MPI_Comm_free(&std::exchange(runningJob, nullptr)->failures);
  MPI_Finalize();
  if (!hasReported)
    std::exit(EXIT_FAILURE);
  return true;
}

int hpfRunMain(int argc, char **argv, int (*program)()) {
  Job job = {program};
  Settings settings;
  // The context reports what is wrong with them.
  (void)settings.readEnvironment();
  if (settings.playedRanks != 0) {
    hpfPlay(settings.playedRanks, playRank, &job);
    return job.status;
  }

  MPI_Init(&argc, &argv);
  MPI_Comm_dup(MPI_COMM_WORLD, &job.failures);
  job.context = hpfContextCreate(MPI_COMM_WORLD);
  runningJob = &job;
  runProgram(job.context, endAllRanks, job);
  endMain(/*isCertain=*/true);
  return job.status;
}
