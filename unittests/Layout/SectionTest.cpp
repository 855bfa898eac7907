//===- SectionTest.cpp - Arithmetic, dimensions and sections --------------===//

#include "SectionSamples.h"
#include "hpf/Layout/Mapping.h"

#include "gmock/gmock.h"
#include <set>

using namespace hpf::layout;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Optional;

static void checkResidues(Residues residues, int64_t bound) {
  int64_t count = 0;
  int64_t first = kNever;
  for (int64_t j = 0; j < 2 * residues.modulus; ++j) {
    ASSERT_EQ(residues.countBelow(bound, j), count);
    if (floorMod(residues.start + residues.step * j, residues.modulus) <
        bound) {
      first = std::min(first, j);
      ++count;
    }
  }
  ASSERT_EQ(residues.firstBelow(bound), first);
}

TEST(Arithmetic, ResiduesAgreeWithBruteForce) {
  for (int64_t modulus = 1; modulus <= 13; ++modulus)
    for (int64_t start = -modulus; start <= modulus; ++start)
      for (int64_t step = -modulus - 1; step <= modulus + 1; ++step)
        for (int64_t bound = 0; bound <= modulus; ++bound)
          ASSERT_NO_FATAL_FAILURE(checkResidues({start, step, modulus}, bound));
}

TEST(Arithmetic, ResiduesSurviveTheLargestCourse) {
  int64_t modulus = kMaxCourseSize - 5;
  int64_t step = modulus / 3 + 12345;
  int64_t wanted = kMaxExtent - 7;
  Residues residues = {-mulMod(step, wanted, modulus), step, modulus};
  EXPECT_EQ(residues.firstBelow(1), wanted);
  EXPECT_EQ(residues.countBelow(1, wanted), 0);
  EXPECT_EQ(residues.countBelow(1, wanted + 1), 1);
  EXPECT_EQ(mulMod(step, inverseMod(step, modulus), modulus), 1);
}

/// Deals the template's cells one at a time.
static int64_t dealOwner(const Dimension &dimension, int64_t index) {
  int64_t owner = dimension.firstProcessor;
  int64_t cell = dimension.alignStride * index + dimension.alignOffset;
  for (; cell >= dimension.blockSize; cell -= dimension.blockSize)
    owner = (owner + 1) % dimension.processors;
  return owner;
}

TEST(Dimension, StorageHasNoHolesButGhosts) {
  for (Dimension sample : smallDimensions(4, 5)) {
    Dimension dimension = makeSection(sample, 0, 1, 45).dimension;
    std::vector<int64_t> held(dimension.processors);
    for (int64_t index = 0; index < dimension.extent; ++index) {
      int64_t owner = dealOwner(dimension, index);
      int64_t courses = dimension.cell(index) / dimension.courseSize() -
                        dimension.cell(0) / dimension.courseSize();
      int64_t ghosts = courses * (dimension.pitch - dimension.blockSize);
      ASSERT_EQ(dimension.owner(index), owner);
      ASSERT_EQ(dimension.address(index), held[owner]++ + ghosts);
      ASSERT_LT(dimension.address(index), dimension.localExtent(owner));
    }
    if (dimension.pitch == dimension.blockSize)
      for (int64_t processor = 0; processor < dimension.processors; ++processor)
        ASSERT_EQ(dimension.localExtent(processor), held[processor]);
  }
}

TEST(Dimension, AlignedArrayOfTheWorkedExample) {
  Dimension dimension = {32, 4, 4, 0, 3, 1};
  std::vector<int64_t> held;
  for (int64_t index = 0; index < dimension.extent; ++index)
    if (dimension.owner(index) == 0) {
      EXPECT_EQ(dimension.address(index), std::ssize(held));
      held.push_back(index);
    }
  EXPECT_THAT(held, ElementsAre(0, 5, 6, 11, 16, 21, 22, 27));
}

static void checkOwnership(const Section &section, int64_t processor) {
  int64_t next = section.count;
  int64_t owned = 0;
  for (int64_t j = section.count - 1; j >= 0; --j) {
    if (dealOwner(section.dimension, section.index(j)) == processor) {
      next = j;
      ++owned;
    }
    ASSERT_EQ(section.nextOwned(processor, j), next);
    ASSERT_EQ(section.countOwned(processor, {j, section.count}), owned);
    ASSERT_LE(owned, section.mostOwned(section.count - j));
  }
}

static void checkRunsAndPeriod(const Section &section) {
  for (int64_t j = 0; j < section.count; ++j) {
    int64_t last = section.runEnd(j) - 1;
    ASSERT_GE(last, j);
    ASSERT_LT(last - j, section.longestRun());
    ASSERT_EQ(section.owner(last), section.owner(j));
    ASSERT_EQ(section.address(last) - section.address(j),
              (last - j) * section.stride);
    if (j + section.period() < section.count)
      ASSERT_EQ(section.owner(j + section.period()), section.owner(j));
  }
}

TEST(Section, QueriesAgreeWithBruteForce) {
  for (Dimension dimension : smallDimensions(4, 5))
    for (int64_t stride : {1, 2, 3, 5, 8, 12, 21, -1, -4, -7})
      for (int64_t lowest : {0, 1, 6}) {
        Section section = makeSection(dimension, lowest, stride, 30);
        SCOPED_TRACE(section);
        checkRunsAndPeriod(section);
        for (int64_t owner = 0; owner < dimension.processors; ++owner)
          checkOwnership(section, owner);
      }
}

TEST(Section, IntersectionAgreesWithSets) {
  std::vector<Section> sections;
  for (int64_t stride : {1, 2, 3, 4, 6, -1, -2, -5})
    for (int64_t first = 20; first < 28; ++first)
      for (int64_t count : {0, 1, 2, 5})
        sections.push_back(
            {Dimension::undistributed(60), first, stride, count});
  for (const Section &left : sections)
    for (const Section &right : sections) {
      std::set<int64_t> both;
      for (const Section *section : {&left, &right})
        for (int64_t j = 0; j < section->count; ++j)
          both.insert(section->index(j));
      ASSERT_EQ(left.intersects(right),
                std::ssize(both) < left.count + right.count)
          << left << " and " << right;
    }
}

TEST(Subscript, ExtremeBoundsDoNotOverflow) {
  constexpr int64_t kLeast = std::numeric_limits<int64_t>::min();
  EXPECT_EQ((Subscript{kLeast, kNever, 1}.count()), kNever);
  EXPECT_EQ((Subscript{kNever, kLeast, kLeast}.count()), 2);
  EXPECT_EQ((Subscript{kNever, kLeast, 1}.count()), 0);

  auto check = [](Subscript subscript) {
    int64_t extent = 10;
    return checkSection("target", {&extent, 1}, {&subscript, 1},
                        Stage::RunTime);
  };
  EXPECT_EQ(check({3, kNever, kNever}), std::nullopt);
  EXPECT_EQ(check({0, 11, 3}), std::nullopt);
  EXPECT_THAT(check({0, kNever, 3}), Optional(HasSubstr("element 12,")));
  EXPECT_THAT(check({9, kLeast, -4}), Optional(HasSubstr("element -3,")));
}

TEST(Mapping, BalancedGridsAreAsEvenAsPossible) {
  auto balance = [](int64_t ranks) {
    std::vector<TemplateAxis> axes(4, {.format = Format::Block});
    axes[1].format = Format::Undistributed;
    balanceGrid(axes, ranks);
    return std::tuple(axes[0].processors, axes[1].processors,
                      axes[2].processors, axes[3].processors);
  };
  EXPECT_EQ(balance(1), std::tuple(1, 1, 1, 1));
  EXPECT_EQ(balance(7), std::tuple(7, 1, 1, 1));
  EXPECT_EQ(balance(12), std::tuple(3, 1, 2, 2));
  EXPECT_EQ(balance(1000), std::tuple(10, 1, 10, 10));
}
