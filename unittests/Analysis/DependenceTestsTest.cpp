//===- DependenceTestsTest.cpp --------------------------------------------===//

#include "hpf/Analysis/DependenceTests.h"

#include "gtest/gtest.h"

#include <algorithm>
#include <functional>
#include <random>

using namespace hpf;

using Point = std::vector<int64_t>;

/// Every variable of a drawn system lies within this distance of 0.
constexpr int64_t kReach = 4;

static int64_t evaluate(const LinearForm &form, const Point &point) {
  int64_t value = form.constant;
  for (unsigned variable = 0; variable < point.size(); ++variable)
    value += form[variable] * point[variable];
  return value;
}

/// Calls `visit` on the points within `reach` that meet all but the equations.
static void forEachPoint(const DependenceSystem &system, int64_t reach,
                         const std::function<void(const Point &)> &visit,
                         Point point = {}) {
  if (point.size() < system.numVariables) {
    for (point.push_back(-reach); point.back() <= reach; ++point.back())
      forEachPoint(system, reach, visit, point);
    return;
  }
  auto holds = [&](const LinearForm &form) {
    return evaluate(form, point) >= 0;
  };
  if (std::ranges::all_of(system.inequalities, holds) &&
      (!system.direction ||
       point[system.direction->earlier] < point[system.direction->later]))
    visit(point);
}

static bool hasSolution(const DependenceSystem &system,
                        int64_t reach = kReach) {
  bool isFound = false;
  forEachPoint(system, reach, [&](const Point &point) {
    isFound |= std::ranges::all_of(system.equations, [&](const auto &form) {
      return evaluate(form, point) == 0;
    });
  });
  return isFound;
}

namespace {
class DependenceTests : public testing::Test {
protected:
  int64_t draw(int64_t least, int64_t greatest) {
    return std::uniform_int_distribution(least, greatest)(random);
  }

  LinearForm drawForm(unsigned numVariables) {
    LinearForm form{{}, draw(-12, 12)};
    while (form.coefficients.size() < numVariables)
      form.coefficients.push_back(draw(-4, 4));
    return form;
  }

  /// One equation in a box. Variables 0 and 1 count the same loop.
  DependenceSystem drawBox() {
    DependenceSystem system;
    system.numVariables = draw(2, 4);
    system.equations = {drawForm(system.numVariables)};
    if (draw(0, 2) != 0)
      system.direction = {0, 1};
    int64_t lower = 0;
    int64_t upper = 0;
    for (unsigned variable = 0; variable < system.numVariables; ++variable) {
      if (variable != 1) {
        lower = draw(-kReach, kReach - 1);
        upper = draw(lower + 1, kReach);
      }
      LinearForm bound{llvm::SmallVector<int64_t>(variable + 1), -lower};
      bound.coefficients.back() = 1;
      system.inequalities.push_back(bound);
      bound.coefficients.back() = -2;
      bound.constant = 2 * upper + 1;
      system.inequalities.push_back(bound);
    }
    return system;
  }

private:
  std::mt19937_64 random{1};
};
} // namespace

TEST_F(DependenceTests, GCDSolvesOneUnboundedEquation) {
  for (int trial = 0; trial < 500; ++trial) {
    DependenceSystem system;
    system.numVariables = 2;
    system.equations = {drawForm(2)};
    ASSERT_EQ(gcdTestAdmits(system), hasSolution(system, 16)) << trial;
  }
}

TEST_F(DependenceTests, BanerjeeFindsTheExtremesInABox) {
  for (int trial = 0; trial < 1000; ++trial) {
    DependenceSystem system = drawBox();
    bool reachesDown = false;
    bool reachesUp = false;
    forEachPoint(system, kReach, [&](const Point &point) {
      reachesDown |= evaluate(system.equations[0], point) <= 0;
      reachesUp |= evaluate(system.equations[0], point) >= 0;
    });
    ASSERT_EQ(banerjeeTestAdmits(system), reachesDown && reachesUp) << trial;
  }
}

TEST_F(DependenceTests, ExactTestAgreesWithBruteForce) {
  int numSolvable = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    DependenceSystem system = drawBox();
    if (draw(0, 2) == 0)
      system.equations.push_back(drawForm(system.numVariables));
    if (draw(0, 1) == 0)
      system.inequalities.push_back(drawForm(system.numVariables));
    bool isSolvable = hasSolution(system);
    numSolvable += isSolvable;
    ASSERT_EQ(exactTestAdmits(system), isSolvable) << trial;
  }
  EXPECT_GT(numSolvable, 100);
}

TEST_F(DependenceTests, NoTestMissesASolutionWhenBoundsAreUnknown) {
  for (int trial = 0; trial < 1000; ++trial) {
    DependenceSystem system = drawBox();
    for (const LinearForm &bound : std::exchange(system.inequalities, {}))
      if (draw(0, 2) != 0)
        system.inequalities.push_back(bound);
    if (!hasSolution(system))
      continue;
    ASSERT_TRUE(gcdTestAdmits(system)) << trial;
    ASSERT_TRUE(banerjeeTestAdmits(system)) << trial;
    ASSERT_TRUE(exactTestAdmits(system)) << trial;
  }
}

TEST_F(DependenceTests, EachTestIsSharperThanTheOneBefore) {
  // a(i) is written before a(i + 1) is read.
  DependenceSystem backwards{2, {{{1, -1}, -1}}, {}, {{0, 1}}};
  EXPECT_TRUE(gcdTestAdmits(backwards));
  EXPECT_FALSE(banerjeeTestAdmits(backwards));

  // a(i) and a(i + n), for 0 <= i < n.
  DependenceSystem halves{
      3, {{{1, -1, -1}, 0}}, {{{0, 1}, 0}, {{-1, 0, 1}, -1}}, std::nullopt};
  EXPECT_TRUE(banerjeeTestAdmits(halves));
  EXPECT_FALSE(exactTestAdmits(halves));
}
