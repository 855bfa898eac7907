//===- Transposition.cpp - Datatypes, then a local transposition ----------===//

#include "Method.h"

#include <algorithm>

using namespace hpf;
using namespace hpf::host;

/// The job that brings each element to its rank. One axis of each grid has all
/// the ranks, so their order does not matter.
static Job withoutTransposition(Job job) {
  std::ranges::reverse(job.target);
  job.transposes = false;
  return job;
}

namespace {
class Transposition : public Peer {
public:
  Transposition(const Job &job, int64_t rank, const Workload &workload,
                size_t side)
      : Peer(workload.getTargetBytes(), 0), plain(withoutTransposition(job)),
        exchange(createDatatypes(plain, rank, Workload(plain, rank),
                                 /*usePeriod=*/true)),
        rows(job.target[0]
                 .getIndices(getCoordinate(job.target, rank, 0))
                 .size()),
        columns(target.size() / sizeof(double) / rows), side(side) {}

  Storage getSource() override { return exchange->getSource(); }

  void run() override {
    exchange->run();
    const auto *from = reinterpret_cast<double *>(exchange->getTarget().data());
    auto *to = reinterpret_cast<double *>(target.data());
    for (size_t left = 0; left < columns; left += side)
      for (size_t top = 0; top < rows; top += side)
        for (size_t j = left; j < std::min(left + side, columns); ++j)
          for (size_t i = top; i < std::min(top + side, rows); ++i)
            to[i + j * rows] = from[j + i * columns];
  }

private:
  Job plain;
  std::unique_ptr<Method> exchange;
  size_t rows;
  size_t columns;
  size_t side;
};
} // namespace

std::unique_ptr<Method> host::createTransposition(const Job &job, int64_t rank,
                                                  const Workload &workload,
                                                  size_t side) {
  return std::make_unique<Transposition>(job, rank, workload, side);
}
