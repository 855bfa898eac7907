//===- DependenceTests.cpp - Can two accesses meet? -----------------------===//

#include "hpf/Analysis/DependenceTests.h"
#include "mlir/Analysis/Presburger/IntegerRelation.h"

#include <numeric>

using namespace hpf;
using llvm::DynamicAPInt;
using llvm::SmallVector;

bool hpf::gcdTestAdmits(const DependenceSystem &system) {
  return llvm::all_of(system.equations, [](const LinearForm &equation) {
    int64_t divisor = 0;
    for (int64_t coefficient : equation.coefficients)
      divisor = std::gcd(divisor, coefficient);
    return (divisor == 0 ? equation.constant : equation.constant % divisor) ==
           0;
  });
}

namespace {
/// A missing end is infinite.
struct Interval {
  using End = std::optional<DynamicAPInt>;
  End lower;
  End upper;

  /// Adds `factor * other`.
  void add(const DynamicAPInt &factor, const Interval &other) {
    if (factor == 0)
      return;
    auto move = [&](End &end, const End &by) {
      end = end && by ? End(*end + factor * *by) : std::nullopt;
    };
    move(lower, factor > 0 ? other.lower : other.upper);
    move(upper, factor > 0 ? other.upper : other.lower);
  }

  bool containsZero() const {
    return (!lower || *lower <= 0) && (!upper || *upper >= 0);
  }
};
} // namespace

static SmallVector<Interval> getVariableBounds(const DependenceSystem &system) {
  SmallVector<Interval> bounds(system.numVariables);
  auto isUsed = [](int64_t coefficient) { return coefficient != 0; };
  for (const LinearForm &form : system.inequalities) {
    if (llvm::count_if(form.coefficients, isUsed) != 1)
      continue;
    const int64_t *used = llvm::find_if(form.coefficients, isUsed);
    auto &[lower, upper] = bounds[used - form.coefficients.begin()];
    DynamicAPInt slack =
        floorDiv(DynamicAPInt(form.constant), abs(DynamicAPInt(*used)));
    if (*used > 0)
      lower = lower ? std::max(*lower, -slack) : -slack;
    else
      upper = upper ? std::min(*upper, slack) : slack;
  }
  return bounds;
}

/// The values of `a * x + b * y` for `x < y`, where `x` has the lower end of
/// `bounds` and `y` the upper.
static Interval getOrderedRange(const DynamicAPInt &a, const DynamicAPInt &b,
                                const Interval &bounds) {
  if (bounds.lower && bounds.upper) {
    // A linear function has its extremes at the corners of the triangle.
    const DynamicAPInt &low = *bounds.lower;
    const DynamicAPInt &high = *bounds.upper;
    auto [least, greatest] =
        std::minmax({a * low + b * (low + 1), a * low + b * high,
                     a * (high - 1) + b * high});
    return {least, greatest};
  }
  // With d = y - x, the function is (a + b) x + b d, and also (a + b) y - a d.
  Interval range{DynamicAPInt(0), DynamicAPInt(0)};
  range.add(a + b, bounds);
  range.add(bounds.upper ? -a : b, {DynamicAPInt(1), std::nullopt});
  return range;
}

bool hpf::banerjeeTestAdmits(const DependenceSystem &system) {
  SmallVector<Interval> bounds = getVariableBounds(system);
  return llvm::all_of(system.equations, [&](LinearForm equation) {
    equation.coefficients.resize(system.numVariables);
    Interval range{DynamicAPInt(equation.constant),
                   DynamicAPInt(equation.constant)};
    if (system.direction) {
      auto [x, y] = *system.direction;
      DynamicAPInt a(std::exchange(equation.coefficients[x], 0));
      DynamicAPInt b(std::exchange(equation.coefficients[y], 0));
      range.add(DynamicAPInt(1),
                getOrderedRange(a, b, {bounds[x].lower, bounds[y].upper}));
    }
    for (auto [coefficient, bound] : llvm::zip(equation.coefficients, bounds))
      range.add(DynamicAPInt(coefficient), bound);
    return range.containsZero();
  });
}

bool hpf::exactTestAdmits(const DependenceSystem &system) {
  using namespace mlir::presburger;
  auto toRow = [&](const LinearForm &form) {
    SmallVector<int64_t> row = form.coefficients;
    row.resize(system.numVariables);
    row.push_back(form.constant);
    return row;
  };
  IntegerPolyhedron set(PresburgerSpace::getSetSpace(system.numVariables));
  for (const LinearForm &equation : system.equations)
    set.addEquality(toRow(equation));
  for (const LinearForm &inequality : system.inequalities)
    set.addInequality(toRow(inequality));
  if (system.direction) {
    SmallVector<int64_t> row = toRow({{}, -1});
    row[system.direction->earlier] = -1;
    row[system.direction->later] = 1;
    set.addInequality(row);
  }
  return !set.isIntegerEmpty();
}
