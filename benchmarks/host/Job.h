//===- Job.h - One method on one statement, to be measured ------*- C++ -*-===//

#ifndef HPF_BENCHMARKS_HOST_JOB_H
#define HPF_BENCHMARKS_HOST_JOB_H

#include "Kernel.h"

namespace hpf::host {

/// One dimension of an operand, on the grid axis of the same number.
struct Axis {
  int64_t extent = 1;
  int64_t blockSize = 1;
  int64_t processors = 1;
  int64_t alignStride = 1;
  int64_t alignOffset = 0;
  /// The section; its stride is positive.
  int64_t first = 0;
  int64_t stride = 1;
  int64_t count = 1;

  /// The indices that lie on one processor, in ascending order. The benchmark
  /// does not ask the code that it checks.
  std::vector<int64_t> getIndices(int64_t coordinate) const;
};

using Operand = std::vector<Axis>;

int64_t getNumRanks(const Operand &operand);
int64_t getCoordinate(const Operand &operand, int64_t rank, size_t dimension);

/// One line of the file that harness/jobs.py writes.
struct Job {
  std::string measure;
  std::string method;
  std::string transport;
  /// How long to go on repeating.
  double seconds = 0;
  int64_t elementBytes = 0;
  Operand target;
  /// Empty for a fill.
  Operand source;
  /// Whether the statement swaps the two dimensions of a matrix.
  bool transposes = false;
  std::string library;
  /// The statement, then what creates its target and its source.
  std::vector<Kernel> kernels;

  bool isFill() const { return source.empty(); }
};

std::istream &operator>>(std::istream &input, Axis &axis);
std::istream &operator>>(std::istream &input, Job &job);

} // namespace hpf::host

#endif // HPF_BENCHMARKS_HOST_JOB_H
