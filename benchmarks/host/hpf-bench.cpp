//===- hpf-bench.cpp - Measures the jobs of a file ------------------------===//
//
// Prints one line of JSON for each job. The scripts of benchmarks/ write the
// file and read the lines.
//
//===----------------------------------------------------------------------===//

#include "Measure.h"

#include <fstream>
#include <mpi.h>
#include <print>

using namespace hpf::host;

static void print(const Figures &figures) {
  char separator = '{';
  for (const auto &[name, value] : figures) {
    std::print("{}\"{}\": {}", separator, name, value);
    separator = ',';
  }
  std::puts("}");
  std::fflush(stdout);
}

int main(int argc, char **argv) {
  if (argc != 2)
    fail("usage: hpf-bench JOBS");
  std::ifstream file(argv[1]);
  std::vector<Job> jobs;
  if (!(file >> jobs))
    fail(std::string("cannot read jobs from ") + argv[1]);

  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (const Job &job : jobs) {
    Figures figures = measure(job);
    // No figure is printed before every rank has checked its result.
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
      print(figures);
  }
  MPI_Finalize();
}
