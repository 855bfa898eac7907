//===- Instruments.h - Clocks and gauges for benchmark hosts ----*- C++ -*-===//

#ifndef HPF_BENCHMARKS_HOST_INSTRUMENTS_H
#define HPF_BENCHMARKS_HOST_INSTRUMENTS_H

#include "Kernel.h"
#include "hpf-c/Runtime.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <thread>

namespace hpf::host {

class Stopwatch {
public:
  double getSeconds() const {
    return std::chrono::duration<double>(Clock::now() - start).count();
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start = Clock::now();
};

class Samples {
public:
  void add(double value) { values.push_back(value); }

  double getMedian() {
    auto middle = values.begin() + (std::ssize(values) - 1) / 2;
    std::ranges::nth_element(values, middle);
    return *middle;
  }

  /// A slow method gets three samples, and any other at least seven.
  bool suffice(double spent, double budget) const {
    return (values.size() >= 7 && spent >= budget) ||
           (values.size() >= 3 && spent >= 4 * budget);
  }

private:
  std::vector<double> values;
};

/// The current context, for as long as this lives.
class Context {
public:
  explicit Context(HpfContext *context) : context(context) {
    hpfContextMakeCurrent(context);
    hpfContextSetErrorHandler(context, failOnError, nullptr);
  }
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context() { hpfContextDestroy(context); }

  operator HpfContext *() const { return context; }

private:
  HpfContext *context;
};

inline int getWorldRank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

inline double reduce(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

/// The seconds that the slowest rank takes for `work`, which all start
/// together.
template <typename Work>
double timeTogether(const Work &work) {
  MPI_Barrier(MPI_COMM_WORLD);
  Stopwatch stopwatch;
  work();
  return reduce(stopwatch.getSeconds(), MPI_MAX);
}

/// This process's proportional set size, in which a page that two processes
/// map counts half.
inline double readPSS() {
  std::ifstream rollup("/proc/self/smaps_rollup");
  double kibibytes = 0;
  for (std::string word; rollup >> word;)
    if (word == "Pss:" && rollup >> kibibytes)
      return kibibytes * 1024;
  fail("/proc/self/smaps_rollup gives no Pss");
}

/// The greatest PSS while `work` runs. Buffers may be freed before a statement
/// ends, so a thread watches.
template <typename Work>
double watchPSS(const Work &work) {
  double peak = readPSS();
  {
    std::jthread watcher([&](const std::stop_token &token) {
      while (!token.stop_requested())
        peak = std::max(peak, readPSS());
    });
    work();
  }
  return peak;
}

} // namespace hpf::host

#endif // HPF_BENCHMARKS_HOST_INSTRUMENTS_H
