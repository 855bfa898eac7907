//===- PatternTest.cpp - Patterns against brute force ---------------------===//

#include "hpf/Layout/Pattern.h"
#include "SectionSamples.h"

#include "gtest/gtest.h"
#include <map>
#include <random>

using namespace hpf::layout;

/// An own address, a partner and the partner's address.
using Pairing = std::array<int64_t, 3>;

static std::vector<Pairing> expand(const Pattern &pattern, const Section &own,
                                   const Section &other, int64_t origin) {
  std::vector<Pairing> pairings;
  for (const Pattern::Stretch &stretch : pattern.stretches)
    for (int64_t lap = 0; lap < stretch.laps; ++lap)
      for (int64_t at = stretch.pieces.begin; at < stretch.pieces.end; ++at) {
        const Pattern::Piece &piece = pattern.pieces[at];
        int64_t start =
            own.address(origin + pattern.partners[0].firstIteration);
        int64_t first = origin + pattern.partners[piece.slot].firstIteration;
        for (int64_t step = 0; step < piece.count; ++step)
          pairings.push_back({start + piece.address + lap * stretch.advance +
                                  step * own.stride,
                              other.owner(first),
                              other.address(first) + piece.partnerAddress +
                                  lap * piece.partnerAdvance +
                                  step * other.stride});
      }
  return pairings;
}

static void check(const Pattern &pattern, const Section &own, int64_t processor,
                  const Section &other, Range range) {
  std::vector<Pairing> expected;
  std::map<int64_t, std::vector<int64_t>> addresses;
  for (int64_t j = range.begin; j < range.end; ++j)
    if (own.owner(j) == processor) {
      expected.push_back({own.address(j), other.owner(j), other.address(j)});
      addresses[other.owner(j)].push_back(own.address(j) - expected[0][0]);
    }
  ASSERT_EQ(expand(pattern, own, other, range.begin), expected);
  ASSERT_EQ(pattern.count, std::ssize(expected));
  ASSERT_EQ(pattern.partners.size(), addresses.size());
  for (const Pattern::Partner &partner : pattern.partners) {
    const auto &shared =
        addresses[other.owner(range.begin + partner.firstIteration)];
    ASSERT_EQ(partner.count, std::ssize(shared));
    ASSERT_EQ(partner.firstAddress, shared.front());
    ASSERT_EQ(partner.lastAddress, shared.back());
  }
}

TEST(Pattern, RangesOfOnePhaseShareTheRightPattern) {
  constexpr int64_t kCount = 2400;
  std::mt19937_64 random(1);
  std::map<Pattern::Cut, int> cuts;
  for (int trial = 0; trial < 1500; ++trial) {
    Section own = drawSection(random, kCount);
    Section other = drawSection(random, kCount);
    SCOPED_TRACE(testing::Message() << own << " with " << other);
    int64_t processor = own.owner(drawBelow(random, kCount));
    int64_t length = 1 + drawBelow(random, kCount >> drawBelow(random, 5));
    ++cuts[Pattern::estimate(own, other, length).cut];

    std::map<Pattern::Phase, Pattern> patterns;
    for (Range range = {0, length}; range.end <= kCount;
         range = {range.end, range.end + length}) {
      if (own.countOwned(processor, range) == 0)
        continue;
      auto found =
          patterns.emplace(Pattern::phaseOf(own, processor, other, range),
                           Pattern::scan(own, processor, other, range));
      ASSERT_NO_FATAL_FAILURE(
          check(found.first->second, own, processor, other, range));
    }
  }
  EXPECT_EQ(cuts.size(), 4U) << "some cut was never tried";
}

TEST(Pattern, StaysSmallWhenThePeriodIsTheWholeArray) {
  constexpr int64_t kCount = 1'000'000'000'000;
  constexpr int64_t kProcessors = 4096;
  Section block = {
      {kCount, ceilDiv(kCount, kProcessors), kProcessors}, 0, 1, kCount};
  Section cyclic = {{kCount, 3, kProcessors}, 0, 1, kCount};
  for (auto [own, other] : {std::pair(block, cyclic), {cyclic, block}}) {
    Pattern pattern = Pattern::scan(own, 77, other, {0, kCount});
    EXPECT_EQ(pattern.count, own.dimension.localExtent(77));
    EXPECT_LE(std::ssize(pattern.pieces), 4 * kProcessors);
  }
}
