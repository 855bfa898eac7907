//===- Method.h - The ways to execute a statement ---------------*- C++ -*-===//

#ifndef HPF_BENCHMARKS_HOST_METHOD_H
#define HPF_BENCHMARKS_HOST_METHOD_H

#include "Workload.h"

#include <memory>

namespace hpf::host {

/// One rank's arrays, and code that is ready to assign one to the other.
class Method {
public:
  virtual ~Method() = default;

  virtual Storage getTarget() = 0;
  virtual Storage getSource() = 0;
  virtual void run() = 0;
};

/// A method other than ours. Its arrays lie on huge pages where there are any.
class Peer : public Method {
public:
  Peer(size_t targetBytes, size_t sourceBytes);
  explicit Peer(const Workload &workload)
      : Peer(workload.getTargetBytes(), workload.getSourceBytes()) {}
  Peer(const Peer &) = delete;
  Peer &operator=(const Peer &) = delete;
  ~Peer() override;

  Storage getTarget() override { return target; }
  Storage getSource() override { return source; }

protected:
  Storage target;
  Storage source;
};

/// The functions that `hpfc` compiled, in the current context.
std::unique_ptr<Method> createCompiled(const Job &job);

/// `MPI_Alltoallw` with datatypes that list every run, or, if `usePeriod`,
/// repeat the runs of one period.
std::unique_ptr<Method> createDatatypes(const Job &job, int64_t rank,
                                        const Workload &workload,
                                        bool usePeriod);

/// Periodic datatypes, and then a local transposition by squares of this side.
std::unique_ptr<Method> createTransposition(const Job &job, int64_t rank,
                                            const Workload &workload,
                                            size_t side);

std::unique_ptr<Method> createPdgemr2d(const Job &job, int64_t rank,
                                       const Workload &workload);

/// Creates the method that the job names.
std::unique_ptr<Method> createMethod(const Job &job, int64_t rank,
                                     const Workload &workload);

} // namespace hpf::host

#endif // HPF_BENCHMARKS_HOST_METHOD_H
