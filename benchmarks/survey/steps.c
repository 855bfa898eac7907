//===- steps.c - Times calls without Python between them ------------------===//

#include <mpi.h>
#include <stdint.h>

/// A call of a function that takes some integers and pointers.
typedef struct {
  void (*function)(intptr_t, ...);
  intptr_t words[13];
} Step;

double timeSteps(const Step *steps, int64_t count) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (const Step *step = steps; step < steps + count; ++step) {
    const intptr_t *w = step->words;
    step->function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9],
                   w[10], w[11], w[12]);
  }
  return MPI_Wtime() - start;
}
