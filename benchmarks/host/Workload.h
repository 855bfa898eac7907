//===- Workload.h - One rank's inputs and expected results ------*- C++ -*-===//

#ifndef HPF_BENCHMARKS_HOST_WORKLOAD_H
#define HPF_BENCHMARKS_HOST_WORKLOAD_H

#include "Job.h"

#include <span>

namespace hpf::host {

/// The local storage of one operand.
using Storage = std::span<char>;

/// An element of the source holds, as an integer, its place in the whole array
/// plus the number of rewrites. So a stale or misplaced one is seen.
class Workload {
public:
  static constexpr uint64_t kFillValue = 0x4049'0fdb'4049'0fdb;

  Workload(const Job &job, int64_t rank);

  size_t getTargetBytes() const;
  size_t getSourceBytes() const;

  void initialize(Storage target, Storage source) const;

  /// Changes every element, as the computation between two statements would.
  void rewrite(Storage source);

  /// Fails unless the target's section holds what it should and the rest is
  /// untouched. Returns the number of elements of the section.
  int64_t check(Storage target) const;

private:
  /// For each dimension and local address, what it adds to an element's value.
  using Terms = std::vector<std::vector<int64_t>>;

  size_t getBytes(const Terms &terms) const;

  /// Calls `visit(element, value)` on each element in turn. The value is
  /// negative outside the section.
  template <typename Visit>
  void forEachElement(Storage storage, const Terms &terms, Visit visit) const;

  const Job &job;
  int64_t rank;
  Terms targetTerms;
  Terms sourceTerms;
  uint64_t rewrites = 0;
};

} // namespace hpf::host

#endif // HPF_BENCHMARKS_HOST_WORKLOAD_H
