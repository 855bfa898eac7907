//===- host.c - A program that calls a compiled function ------------------===//

#include "hpf-c/Runtime.h"

#include <inttypes.h>
#include <stdio.h>

int64_t sum_of_squares(int64_t n); // In squares.mlir.

static int program(void) {
  printf("the squares below 10 sum to %" PRId64 "\n", sum_of_squares(10));
  return 0;
}

int main(int argc, char **argv) { return hpfRunMain(argc, argv, program); }
