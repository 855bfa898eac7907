//===- Arithmetic.cpp - Exact integer arithmetic --------------------------===//

#include "hpf/Layout/Arithmetic.h"

#include <numeric>
#include <utility>

using namespace hpf;
using namespace hpf::layout;

int64_t layout::mulMod(int64_t lhs, int64_t rhs, int64_t modulus) {
  return floorMod(static_cast<int64_t>(Wide{lhs} * rhs % modulus), modulus);
}

int64_t layout::inverseMod(int64_t value, int64_t modulus) {
  int64_t remainder = modulus;
  int64_t nextRemainder = floorMod(value, modulus);
  int64_t factor = 0;
  int64_t nextFactor = 1;
  while (nextRemainder != 0) {
    int64_t quotient = remainder / nextRemainder;
    remainder = std::exchange(nextRemainder, remainder % nextRemainder);
    factor = std::exchange(nextFactor, factor - quotient * nextFactor);
  }
  return floorMod(factor, modulus);
}

int64_t layout::saturatingMul(int64_t lhs, int64_t rhs) {
  int64_t product = 0;
  return __builtin_mul_overflow(lhs, rhs, &product) ? kNever : product;
}

int64_t layout::saturatingLcm(int64_t lhs, int64_t rhs) {
  if (lhs == 0 || rhs == 0)
    return 0;
  return saturatingMul(lhs / std::gcd(lhs, rhs), rhs);
}

/// The sum of `floor((start + step * j) / modulus)` over j < count, for
/// arguments that are not negative. It wraps around, which leaves the
/// difference of two such sums exact.
static uint64_t floorSum(int64_t start, int64_t step, int64_t modulus,
                         int64_t count) {
  uint64_t sum = 0;
  while (count != 0) {
    auto pairs = static_cast<uint64_t>(Wide{count} * (count - 1) / 2);
    sum += pairs * static_cast<uint64_t>(step / modulus);
    sum +=
        static_cast<uint64_t>(count) * static_cast<uint64_t>(start / modulus);
    step %= modulus;
    Wide top = Wide{step} * count + start % modulus;
    count = static_cast<int64_t>(top / modulus);
    start = static_cast<int64_t>(top - Wide{count} * modulus);
    std::swap(step, modulus);
  }
  return sum;
}

int64_t Residues::countBelow(int64_t bound, int64_t count) const {
  if (bound <= 0 || count <= 0)
    return 0;
  if (bound >= modulus)
    return count;
  int64_t first = floorMod(start, modulus) + modulus;
  int64_t increment = floorMod(step, modulus);
  return static_cast<int64_t>(
      floorSum(first, increment, modulus, count) -
      floorSum(first - bound, increment, modulus, count));
}

/// The least j for which `step * j mod modulus` lies in [low, high], where
/// 0 < low <= high < modulus and 0 <= step < modulus.
// NOLINTNEXTLINE(misc-no-recursion): as deep as Euclid's algorithm.
static int64_t firstMultipleIn(int64_t low, int64_t high, int64_t step,
                               int64_t modulus) {
  if (step == 0)
    return kNever;
  int64_t direct = ceilDiv(low, step);
  if (direct * step <= high)
    return direct;
  // The first lap jumps over the interval. Which lap does not is a question of
  // the same form, modulo the step.
  int64_t laps = firstMultipleIn(step - high % step, step - low % step,
                                 modulus % step, step);
  if (laps == kNever)
    return kNever;
  return static_cast<int64_t>((Wide{modulus} * laps + low + step - 1) / step);
}

int64_t Residues::firstBelow(int64_t bound) const {
  if (bound <= 0)
    return kNever;
  int64_t first = floorMod(start, modulus);
  if (first < bound)
    return 0;
  return firstMultipleIn(modulus - first, modulus - first + bound - 1,
                         floorMod(step, modulus), modulus);
}
