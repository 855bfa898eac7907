//===- DeltaTableTest.cpp -------------------------------------------------===//

#include "hpf/Layout/DeltaTable.h"

#include "SectionSamples.h"

#include "gmock/gmock.h"

#include <random>

using namespace hpf::layout;
using testing::ElementsAre;

namespace {

class DeltaTableTest : public testing::TestWithParam<TableMethod> {
protected:
  static DeltaTable build(const Section &section, int64_t processor) {
    return buildDeltaTable(section, processor, GetParam());
  }

  /// Follows each processor's table beside a scan of all iterations.
  static void checkWalks(const Section &section) {
    for (int64_t m = 0; m < section.dimension.processors; ++m) {
      DeltaTable table = build(section, m);
      ASSERT_LE(table.header.length, longestDeltaTable(section)) << section;
      int64_t iteration = table.header.firstIteration;
      int64_t address = table.header.firstAddress;
      int64_t position = 0;
      for (int64_t j = 0; j < section.count; ++j) {
        if (section.owner(j) != m)
          continue;
        ASSERT_EQ(iteration, j) << section;
        ASSERT_EQ(address, section.address(j)) << section;
        ASSERT_LT(iteration, table.header.endIteration) << section;
        ASSERT_NE(address, table.header.endAddress) << section;
        iteration += table.iterationGaps[position];
        address += table.addressGaps[position];
        position = (position + 1) % table.header.length;
      }
      ASSERT_GE(iteration, table.header.endIteration) << section;
      ASSERT_EQ(address, table.header.endAddress) << section;
    }
  }
};

TEST_P(DeltaTableTest, FigureOne) {
  Section section{{60, 4, 3}, 0, 5, 12};
  EXPECT_THAT(build(section, 0).addressGaps, ElementsAre(7, 2, 9, 2));
  EXPECT_THAT(build(section, 1).addressGaps, ElementsAre(9, 2, 7, 2));
  EXPECT_THAT(build(section, 2).addressGaps, ElementsAre(2, 7, 2, 9));
}

TEST_P(DeltaTableTest, StrideBeyondTheBlock) {
  DeltaTable table = build({{320, 8, 4}, 4, 9, 36}, 1);
  EXPECT_EQ(table.header.firstIteration, 1);
  EXPECT_EQ(table.header.firstAddress, 5);
  EXPECT_EQ(table.header.iterationPeriod, 32);
  EXPECT_EQ(table.header.addressPeriod, 72);
  EXPECT_THAT(table.addressGaps, ElementsAre(3, 12, 15, 12, 3, 12, 3, 12));
  EXPECT_THAT(table.iterationGaps, ElementsAre(3, 4, 7, 4, 3, 4, 3, 4));
}

TEST_P(DeltaTableTest, StrideBeyondTheCourse) {
  Section section{{61, 2, 4}, 1, 12, 5};
  EXPECT_THAT(build(section, 0).addressGaps, ElementsAre(6));
  EXPECT_EQ(build(section, 1).header.length, 0);
  EXPECT_EQ(build(section, 2).header.firstAddress, 3);
}

TEST_P(DeltaTableTest, NegativeStride) {
  DeltaTable table = build({{60, 4, 3}, 58, -5, 12}, 0);
  EXPECT_EQ(table.header.firstAddress, 16);
  EXPECT_THAT(table.addressGaps, ElementsAre(-2, -9, -2, -7));
}

TEST_P(DeltaTableTest, BlockDistributionHasOneGap) {
  int64_t block = int64_t{1} << 40;
  DeltaTable table = build({{4 * block, block, 4}, 0, 3, block}, 2);
  EXPECT_THAT(table.addressGaps, ElementsAre(3));
  EXPECT_EQ(table.header.firstIteration, ceilDiv(2 * block, 3));
}

TEST_P(DeltaTableTest, AllSmallSections) {
  for (const Dimension &dimension : smallDimensions(4, 7))
    for (int64_t stride = -30; stride <= 30; ++stride)
      for (int64_t lowest : {0, 1, 5})
        for (int64_t count : {1, 3, 9, 60})
          if (stride != 0)
            ASSERT_NO_FATAL_FAILURE(
                checkWalks(makeSection(dimension, lowest, stride, count)));
}

TEST_P(DeltaTableTest, LargeBlocksAndStrides) {
  std::mt19937_64 random(1);
  auto upTo = [&](int64_t bits) {
    return static_cast<int64_t>(random() >> (63 - random() % bits)) + 1;
  };
  for (int trial = 0; trial < 1500; ++trial) {
    Dimension dimension{0, upTo(trial % 2 ? 8 : 40), upTo(3)};
    dimension.alignStride = trial % 3 ? 1 : -upTo(16);
    int64_t stride = trial % 5 ? upTo(22) : -upTo(22);
    ASSERT_NO_FATAL_FAILURE(
        checkWalks(makeSection(dimension, upTo(20), stride, upTo(9))));
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, DeltaTableTest,
                         testing::Values(TableMethod::Sorting,
                                         TableMethod::LatticeScan,
                                         TableMethod::ClosedForm));

} // namespace
