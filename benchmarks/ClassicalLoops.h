/*===- ClassicalLoops.h - The other strategies' loops in C ----------*- C
-*-===*\
|*                                                                            *|
|* With Loops.h, these are the peers of each classical strategy's local loop. *|
|* They fill `A(0:h:s)`, and what they prepare is not timed.                  *|
|*                                                                            *|
\*===----------------------------------------------------------------------===*/

#ifndef HPF_BENCHMARKS_CLASSICALLOOPS_H
#define HPF_BENCHMARKS_CLASSICALLOOPS_H

#include "Loops.h"

typedef struct {
  int64_t address, step, length;
} Piece;

static struct {
  int64_t processor;
  /* The virtual-cyclic view: a piece for each offset that the section hits. */
  int64_t offsets, firstAddress, addressGap, addressPeriod;
  /* The pieces of the view that has fewer. */
  Piece *pieces;
  int64_t count;
} sets;

static void addPiece(int64_t address, int64_t step, int64_t end) {
  end = end < plan.end ? end : plan.end;
  if (address < end)
    sets.pieces[sets.count++] =
        (Piece){address, step, (end - address - 1) / step + 1};
}

/* The first course in which the section hits `offset`, or -1. */
static int64_t firstCourse(int64_t offset, int64_t s, int64_t p, int64_t k) {
  for (int64_t course = 0; course < s; ++course)
    if ((course * p * k + sets.processor * k + offset) % s == 0)
      return course;
  return -1;
}

static void prepareSets(int64_t h, int64_t s, int64_t p, int64_t k, int64_t m) {
  prepare(h, s, p, k, m);
  int64_t spacing = s;
  while (s % spacing != 0 || p * k % spacing != 0)
    --spacing;
  int64_t first = plan.offset % spacing;
  sets.processor = m;
  sets.offsets = (k - first + spacing - 1) / spacing;
  sets.addressPeriod = s / spacing * k;
  sets.firstAddress = firstCourse(first, s, p, k) * k + first;
  sets.addressGap = firstCourse(first + spacing, s, p, k) * k + first +
                    spacing - sets.firstAddress;
  sets.addressGap += sets.addressGap < 0 ? sets.addressPeriod : 0;

  int64_t courses = plan.wholeCourses + 1;
  sets.pieces = realloc(sets.pieces, (courses + k) * sizeof(Piece));
  sets.count = 0;
  if (courses <= sets.offsets)
    for (int64_t c = 0; c < courses; ++c)
      addPiece(c * k + (s - (c * p + m) * k % s) % s, s, c * k + k);
  else
    for (int64_t u = first; u < k; u += spacing)
      addPiece(firstCourse(u, s, p, k) * k + u, sets.addressPeriod, plan.end);
}

INLINE void rtr(float *restrict local, float value, uint64_t h, uint64_t s,
                uint64_t p, uint64_t k) {
  uint64_t me = sets.processor;
  for (uint64_t i = 0; i <= h; i += s)
    if (i / k % p == me)
      local[i / k / p * k + i % k] = value;
}

INLINE void cmu(float *restrict local, float value) {
  int64_t first = sets.firstAddress, period = sets.addressPeriod;
  for (int64_t piece = sets.offsets; piece > 0; --piece) {
    for (int64_t address = first; address < plan.end; address += period)
      local[address] = value;
    first += sets.addressGap;
    first -= first >= period ? period : 0;
  }
}

INLINE void osu(float *restrict local, float value) {
  for (const Piece *piece = sets.pieces; piece < sets.pieces + sets.count;
       ++piece)
    for (int64_t i = 0; i < piece->length; ++i)
      local[piece->address + i * piece->step] = value;
}

/* The block size is a run-time value in all of them. */
#define DEFINE_LOOP(name, h, s, p, call)                                       \
  void name##_prepare(int64_t blockSize, int64_t processor) {                  \
    prepareSets(h, s, p, blockSize, processor);                                \
  }                                                                            \
  void name(float *local, float value) { call; }

#define DEFINE_LOOPS(h, s, p)                                                  \
  DEFINE_LOOP(rtr_##s, h, s, p, rtr(local, value, h, s, p, plan.blockSize))    \
  DEFINE_LOOP(ibm_##s, h, s, p, ibm(local, value, s, p, plan.blockSize))       \
  DEFINE_LOOP(lsu_##s, h, s, p, lsu(local, value, s, p, plan.blockSize))       \
  DEFINE_LOOP(cmu_##s, h, s, p, cmu(local, value))                             \
  DEFINE_LOOP(osu_##s, h, s, p, osu(local, value))

#endif /* HPF_BENCHMARKS_CLASSICALLOOPS_H */
