//===- Datatypes.cpp - Redistribution by MPI's derived datatypes ----------===//

#include "Method.h"

#include <mpi.h>

using namespace hpf;
using namespace hpf::host;

namespace {

/// Stretches of consecutive local addresses.
struct Runs {
  std::vector<int> starts;
  std::vector<int> lengths;

  int size() const { return static_cast<int>(starts.size()); }

  /// The least number of runs after which lengths and gaps repeat. The last
  /// run may be cut short, and does not count.
  int findPeriod() const;
};

class Datatypes : public Peer {
public:
  Datatypes(const Job &job, int64_t rank, const Workload &workload,
            bool usePeriod)
      : Peer(workload), usePeriod(usePeriod),
        counts(getNumRanks(job.target), 1), displacements(counts.size(), 0) {
    for (int partner = 0; partner < std::ssize(counts); ++partner) {
      sendTypes.push_back(describe(job.source, rank, job.target, partner));
      receiveTypes.push_back(describe(job.target, rank, job.source, partner));
    }
  }

  ~Datatypes() override {
    for (MPI_Datatype &type : created)
      MPI_Type_free(&type);
  }

  void run() override {
    MPI_Alltoallw(source.data(), counts.data(), displacements.data(),
                  sendTypes.data(), target.data(), counts.data(),
                  displacements.data(), receiveTypes.data(), MPI_COMM_WORLD);
  }

private:
  /// What `rank` stores of `own` and `partner` stores of `other`.
  MPI_Datatype describe(const Operand &own, int64_t rank, const Operand &other,
                        int64_t partner);
  MPI_Datatype describe(const Runs &runs, MPI_Datatype element, MPI_Aint bytes);

  /// Calls one of MPI's constructors, whose last argument is the result.
  template <typename Constructor, typename... Arguments>
  MPI_Datatype create(Constructor constructor, Arguments... arguments) {
    constructor(arguments..., &created.emplace_back());
    return created.back();
  }

  bool usePeriod;
  std::vector<int> counts;
  std::vector<int> displacements;
  std::vector<MPI_Datatype> sendTypes;
  std::vector<MPI_Datatype> receiveTypes;
  std::vector<MPI_Datatype> created;
};

} // namespace

int Runs::findPeriod() const {
  auto shape = [&](int run) {
    return std::pair(lengths[run], starts[run + 1] - starts[run]);
  };
  // Knuth, Morris and Pratt's table of borders.
  std::vector<int> borders(size() - 1, 0);
  for (int run = 1, border = 0; run < std::ssize(borders); ++run) {
    while (border > 0 && shape(run) != shape(border))
      border = borders[border - 1];
    border += shape(run) == shape(border);
    borders[run] = border;
  }
  return size() - 1 - borders.back();
}

MPI_Datatype Datatypes::describe(const Runs &runs, MPI_Datatype element,
                                 MPI_Aint bytes) {
  auto list = [&](int begin, int end) {
    return create(MPI_Type_indexed, end - begin, runs.lengths.data() + begin,
                  runs.starts.data() + begin, element);
  };
  if (!usePeriod || runs.size() < 2)
    return list(0, runs.size());

  int period = runs.findPeriod();
  bool isLastWhole = runs.lengths.back() == runs.lengths.rbegin()[period];
  int repeats = (runs.size() - (isLastWhole ? 0 : 1)) / period;
  int distance = runs.starts[period] - runs.starts[0];
  const int ones[] = {1, 1};
  const MPI_Aint offsets[] = {period == 1 ? runs.starts[0] * bytes : 0, 0};
  const MPI_Datatype parts[] = {
      period == 1
          ? create(MPI_Type_vector, repeats, runs.lengths[0], distance, element)
          : create(MPI_Type_create_hvector, repeats, 1, distance * bytes,
                   list(0, period)),
      list(repeats * period, runs.size())};
  return create(MPI_Type_create_struct, repeats * period < runs.size() ? 2 : 1,
                ones, offsets, parts);
}

MPI_Datatype Datatypes::describe(const Operand &own, int64_t rank,
                                 const Operand &other, int64_t partner) {
  MPI_Datatype type = MPI_DOUBLE;
  MPI_Aint bytes = sizeof(double);
  for (size_t dimension = 0; dimension < own.size(); ++dimension) {
    std::vector<int64_t> indices =
        own[dimension].getIndices(getCoordinate(own, rank, dimension));
    const Axis &axis = other[dimension];
    int64_t coordinate = getCoordinate(other, partner, dimension);

    Runs runs;
    for (int address = 0; address < std::ssize(indices); ++address) {
      if (indices[address] / axis.blockSize % axis.processors != coordinate)
        continue;
      if (runs.size() == 0 ||
          runs.starts.back() + runs.lengths.back() != address) {
        runs.starts.push_back(address);
        runs.lengths.push_back(0);
      }
      ++runs.lengths.back();
    }

    type = describe(runs, type, bytes);
    bytes *= std::ssize(indices);
    type = create(MPI_Type_create_resized, type, 0, bytes);
  }
  MPI_Type_commit(&type);
  return type;
}

std::unique_ptr<Method> host::createDatatypes(const Job &job, int64_t rank,
                                              const Workload &workload,
                                              bool usePeriod) {
  return std::make_unique<Datatypes>(job, rank, workload, usePeriod);
}
