//===- Arithmetic.h - Exact integer arithmetic ------------------*- C++ -*-===//
//
// Numerators go negative even for positive strides, so all division here
// rounds towards negative infinity and `floorMod` is never negative.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LAYOUT_ARITHMETIC_H
#define HPF_LAYOUT_ARITHMETIC_H

#include <cstdint>
#include <limits>

namespace hpf::layout {

/// Holds the product of any two 64-bit values.
__extension__ using Wide = __int128;

/// Stands for a count or position that is larger than any real one.
inline constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

/// The divisor of these three must be positive.
constexpr int64_t floorDiv(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}
constexpr int64_t ceilDiv(int64_t dividend, int64_t divisor) {
  return dividend / divisor + (dividend % divisor > 0 ? 1 : 0);
}
constexpr int64_t floorMod(int64_t dividend, int64_t divisor) {
  int64_t remainder = dividend % divisor;
  return remainder < 0 ? remainder + divisor : remainder;
}

constexpr int64_t roundUp(int64_t value, int64_t unit) {
  return ceilDiv(value, unit) * unit;
}

/// Returns `lhs * rhs` modulo a positive `modulus`, without overflow.
int64_t mulMod(int64_t lhs, int64_t rhs, int64_t modulus);

/// Returns the inverse of `value` modulo a `modulus` that is coprime to it, or
/// 0 if the modulus is 1.
int64_t inverseMod(int64_t value, int64_t modulus);

/// The product and the least common multiple of values that are not negative,
/// or `kNever` where they do not fit.
int64_t saturatingMul(int64_t lhs, int64_t rhs);
int64_t saturatingLcm(int64_t lhs, int64_t rhs);

/// The residues `(start + step * j) mod modulus` for j = 0, 1, ...
struct Residues {
  int64_t start;
  int64_t step;
  int64_t modulus;

  /// How many of the first `count` are below `bound`, in O(log modulus).
  int64_t countBelow(int64_t bound, int64_t count) const;

  /// The least j whose residue is below `bound`, or `kNever`, in
  /// O(log modulus).
  int64_t firstBelow(int64_t bound) const;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_ARITHMETIC_H
