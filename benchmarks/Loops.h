/*===- Loops.h - The IBM and LSU loops, written in C ----------------*- C
-*-===*\
|*                                                                            *|
|* The peers of `A(0:h:s) = c` on p processors with blocks of k. What the     *|
|* includer gives as a constant is folded into the loop. Bounds and tables    *|
|* are prepared beforehand, and are not timed.                                *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef HPF_BENCHMARKS_LOOPS_H
#define HPF_BENCHMARKS_LOOPS_H

#include <stdint.h>
#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))

static struct {
  int64_t blockSize;
  /* The first local address of the section, and the end of local storage. */
  int64_t start, end;
  /* IBM: the offset of the section in the first course, which may lie beyond
     the block. */
  int64_t offset;
  int64_t wholeCourses;
  /* LSU: the gaps between the addresses of one period. */
  int64_t *gaps;
  int64_t length;
} plan;

static void prepare(int64_t h, int64_t s, int64_t p, int64_t k, int64_t m) {
  int64_t rest = (h + 1) % (p * k) - m * k;
  plan.blockSize = k;
  plan.wholeCourses = (h + 1) / (p * k);
  plan.end = plan.wholeCourses * k + (rest < 0 ? 0 : rest < k ? rest : k);
  plan.offset = (s - m * k % s) % s;

  /* The pattern repeats after s courses, which hold at most k elements. */
  int64_t *table = plan.gaps = realloc(plan.gaps, k * sizeof(int64_t));
  plan.length = 0;
  for (int64_t address = 0; address < s * k; ++address)
    if ((address / k * p * k + m * k + address % k) % s == 0)
      table[plan.length++] = address;
  plan.start = plan.length ? table[0] : plan.end;
  for (int64_t t = 0; t < plan.length; ++t)
    table[t] =
        (t + 1 < plan.length ? table[t + 1] : plan.start + s * k) - table[t];
}

/* There is no division in the loop, and no clipping before the last course. */
INLINE void ibm(float *restrict local, float value, int64_t s, int64_t p,
                int64_t k) {
  int64_t shift = p * k % s;
  int64_t offset = s == 1 ? 0 : plan.offset;
  float *end = local + plan.end;
  for (int64_t course = plan.wholeCourses; course > 0; --course, local += k) {
    for (int64_t u = offset; u < k; u += s)
      local[u] = value;
    offset -= shift;
    offset += offset < 0 ? s : 0;
  }
  for (int64_t u = offset; u < end - local; u += s)
    local[u] = value;
}

INLINE void lsu(float *restrict local, float value, int64_t s, int64_t p,
                int64_t k) {
  const int64_t *gaps = plan.gaps;
  int64_t t = 0, length = plan.length, end = plan.end;
  for (int64_t address = plan.start; address < end;) {
    local[address] = value;
    address += gaps[t];
    if (++t == length)
      t = 0;
  }
}

/* `k` is a constant, or `plan.blockSize`. */
#define DEFINE_FILL(name, loop, h, s, p, k)                                    \
  void name##_prepare(int64_t blockSize, int64_t processor) {                  \
    prepare(h, s, p, blockSize, processor);                                    \
  }                                                                            \
  void name(float *local, float value) { loop(local, value, s, p, k); }

#endif /* HPF_BENCHMARKS_LOOPS_H */
