//===- loops.c - Hand-written loops over local elements -------------------===//

#include <stdint.h>

/// A rank's elements of a section: lines that each have the same runs.
typedef struct {
  int64_t lineCount;
  const int64_t *lines;
  int64_t runCount;
  /// The start and the length of each.
  const int32_t (*runs)[2];
  int64_t step;
  /// A stencil's rank, and the stride of each dimension.
  int64_t rank;
  int64_t strides[4];
} Walk;

#define FOR_EACH_RUN(step, length, statement)                                  \
  for (int64_t line = 0; line < walk.lineCount; ++line)                        \
    for (int64_t run = 0; run < walk.runCount; ++run) {                        \
      int64_t first = walk.lines[line] + walk.runs[run][0];                    \
      for (int64_t n = length, k = 0; k < n; ++k) {                            \
        int64_t i = first + k * (step);                                        \
        statement;                                                             \
      }                                                                        \
    }

// The step 0 stands for a table of single elements.
#define FOR_EACH(statement)                                                    \
  if (walk.step == 0) {                                                        \
    FOR_EACH_RUN(0, 1, statement)                                              \
  } else if (walk.step == 1) {                                                 \
    FOR_EACH_RUN(1, walk.runs[run][1], statement)                              \
  } else {                                                                     \
    FOR_EACH_RUN(walk.step, walk.runs[run][1], statement)                      \
  }

#define KERNEL(name, T, ...)                                                   \
  void name(const Walk *given, T *restrict a, const T *restrict b,             \
            const T *restrict c, T *scalar) {                                  \
    const Walk walk = *given;                                                  \
    T value = *scalar;                                                         \
    __VA_ARGS__                                                                \
  }

#define AROUND(d) b[i - walk.strides[d]] + b[i + walk.strides[d]]
#define SWEEP(ranks, sum)                                                      \
  if (walk.rank == ranks) {                                                    \
    FOR_EACH_RUN(1, walk.runs[run][1], a[i] = b[i - 1] + b[i + 1] sum)         \
  }

// `b` is dense, with the dimension along which `a`'s lines lie first.
#define TRANSPOSE(side)                                                        \
  for (int64_t left = 0; left < walk.lineCount; left += side)                  \
    for (int64_t top = 0; top < walk.runCount; top += side)                    \
      for (int64_t j = left; j < left + side && j < walk.lineCount; ++j)       \
        for (int64_t i = top; i < top + side && i < walk.runCount; ++i)        \
          a[walk.lines[j] + walk.runs[i][0]] = b[j + i * walk.lineCount];

#define KERNELS(suffix, T, Ordered)                                            \
  KERNEL(fill_##suffix, T, FOR_EACH(a[i] = value))                             \
  KERNEL(forall_##suffix, T, FOR_EACH(a[i] = b[i] + c[i] + c[i]))              \
  KERNEL(masked_##suffix, T,                                                   \
         FOR_EACH(if ((Ordered)b[i] > (Ordered)c[i]) a[i] = b[i] + c[i]))      \
  KERNEL(reduce_##suffix, T, value = 0;                                        \
         FOR_EACH(value += a[i] * b[i]) *scalar = value;)                      \
  KERNEL(stencil_##suffix, T,                                                  \
         SWEEP(1, ) SWEEP(2, +AROUND(1)) SWEEP(3, +AROUND(1) + AROUND(2))      \
             SWEEP(4, +AROUND(1) + AROUND(2) + AROUND(3)))                     \
  KERNEL(transpose8_##suffix, T, TRANSPOSE(8))                                 \
  KERNEL(transpose32_##suffix, T, TRANSPOSE(32))

KERNELS(i1, int8_t, int8_t)
KERNELS(i2, int16_t, int16_t)
KERNELS(f4, float, float)
KERNELS(f8, double, double)
KERNELS(c16, _Complex double, double)
