//===- Measure.h - What the benchmark measures of a job ---------*- C++ -*-===//

#ifndef HPF_BENCHMARKS_HOST_MEASURE_H
#define HPF_BENCHMARKS_HOST_MEASURE_H

#include "Job.h"

#include <map>

namespace hpf::host {

/// Times are in seconds, and sizes in bytes.
using Figures = std::map<std::string, double>;

/// Runs the job, checks its result and returns its figures; collective.
Figures measure(const Job &job);

} // namespace hpf::host

#endif // HPF_BENCHMARKS_HOST_MEASURE_H
