//===- SetsTest.cpp -------------------------------------------------------===//

#include "hpf/Layout/Sets.h"

#include "SectionSamples.h"

#include "gmock/gmock.h"

#include <array>
#include <map>
#include <random>

using namespace hpf::layout;
using testing::ElementsAre;

using Iterations = std::vector<int64_t>;
/// The iterations of each pair of sender and receiver, in message order.
using Messages = std::map<std::pair<int64_t, int64_t>, Iterations>;

static Iterations iterationsOf(const Piece &piece) {
  Iterations iterations;
  for (int64_t j = piece.first; j < piece.end; j += piece.step)
    iterations.push_back(j);
  return iterations;
}

/// Collects what all processors enumerate, and checks each address on the way.
static Messages enumerate(SetQuery query, SetMethod method, Range range) {
  Messages messages;
  for (; query.processor < query.own.dimension.processors; ++query.processor) {
    SegmentCursor cursor(query, method, range);
    std::array<Segment, 3> batch;
    while (int64_t filled = cursor.fill(batch)) {
      for (const Segment &segment : std::span(batch).first(filled)) {
        std::pair ends{query.processor, segment.partner};
        if (query.duty == Duty::Receiving)
          std::swap(ends.first, ends.second);
        for (int64_t i = 0; i < segment.length; ++i) {
          int64_t j = segment.iteration + i * segment.iterationStep;
          messages[ends].push_back(j);
          EXPECT_EQ(segment.address + i * segment.addressStep,
                    query.own.address(j));
          if (query.duty != Duty::Local)
            EXPECT_EQ(segment.partnerAddress + i * segment.partnerAddressStep,
                      query.other.address(j));
        }
      }
    }
  }
  return messages;
}

static Messages sorted(Messages messages) {
  for (auto &[ends, iterations] : messages)
    std::ranges::sort(iterations);
  return messages;
}

static void checkSets(const Section &target, const Section &source,
                      SetMethod method, Range range) {
  Messages expected;
  Messages expectedLocal;
  for (int64_t j = range.begin; j < range.end; ++j) {
    expected[{source.owner(j), target.owner(j)}].push_back(j);
    expectedLocal[{target.owner(j), 0}].push_back(j);
  }
  Messages sent = enumerate({source, 0, Duty::Sending, target}, method, range);
  EXPECT_EQ(sorted(sent), expected);
  EXPECT_EQ(enumerate({target, 0, Duty::Receiving, source}, method, range),
            sent);
  EXPECT_EQ(sorted(enumerate({target, 0, Duty::Local, target}, method, range)),
            expectedLocal);
  ASSERT_FALSE(testing::Test::HasFailure()) << target << " = " << source;
}

TEST(SetsTest, AllSmallPiecesMeet) {
  for (int64_t leftStep = 1; leftStep <= 12; ++leftStep) {
    for (int64_t rightStep = 1; rightStep <= 12; ++rightStep) {
      Meeting meeting(leftStep, rightStep);
      for (int64_t first = 0; first < 40; ++first) {
        Piece left{15, 150, leftStep};
        Piece right{first, 5 * first, rightStep};
        Iterations common;
        std::ranges::set_intersection(iterationsOf(left), iterationsOf(right),
                                      std::back_inserter(common));
        ASSERT_EQ(iterationsOf(meeting.meet(left, right)), common);
      }
    }
  }
}

TEST(SetsTest, StepsWhoseMultipleOverflows) {
  int64_t step = int64_t{1} << 40;
  Piece common = Meeting(step, step + 1)
                     .meet({7, 9 * step, step}, {4, 9 * step, step + 1});
  EXPECT_EQ(common.first, 7 + 3 * step);
  EXPECT_EQ(common.size(), 1);
}

TEST(SetsTest, WorkedMessage) {
  // A(1:23:2) = B(11:0:-1), as processor 0 of B sends it.
  SetQuery query{
      {{12, 2, 3}, 11, -1, 12}, 0, Duty::Sending, {{24, 3, 2}, 1, 2, 12}};
  std::map<int64_t, int64_t> targetOf;
  for (const Segment &segment : buildSets(query)) {
    EXPECT_EQ(segment.partner, 1);
    for (int64_t i = 0; i < segment.length; ++i)
      targetOf[segment.address + i * segment.addressStep] =
          segment.partnerAddress + i * segment.partnerAddressStep;
  }
  using testing::Pair;
  EXPECT_THAT(targetOf,
              ElementsAre(Pair(0, 11), Pair(1, 9), Pair(2, 5), Pair(3, 3)));
}

TEST(SetsTest, CostModelTakesTheViewWithFewerPieces) {
  auto viewAt = [](int64_t blockSize) {
    Section section{{30001, blockSize, 16}, 0, 3, 10001};
    return SetMethod::cheapest({section, 0, Duty::Local, section}).target;
  };
  EXPECT_EQ(viewAt(43), View::VirtualCyclic);
  EXPECT_EQ(viewAt(44), View::VirtualBlock);
  EXPECT_EQ(viewAt(45), View::VirtualCyclic);
}

TEST(SetsTest, CmuTakesABlockAsOneInterval) {
  SetMethod method = SetMethod::cyclic({{{1000, 250, 4}, 0, 1, 1000},
                                        0,
                                        Duty::Receiving,
                                        {{1000, 100, 4}, 0, 1, 1000}});
  EXPECT_EQ(method.target, View::VirtualBlock);
  EXPECT_EQ(method.source, View::VirtualCyclic);
}

TEST(SetsTest, AllSmallLayoutsInEveryView) {
  using enum View;
  std::mt19937 random(1);
  auto draw = [&](const Dimension &dimension) {
    auto stride = static_cast<int64_t>(random() % 9) + 1;
    return makeSection(dimension, static_cast<int64_t>(random() % 6),
                       random() % 2 ? stride : -stride, 40);
  };
  std::vector<Dimension> dimensions = smallDimensions(3, 5);
  for (const Dimension &target : dimensions) {
    for (const Dimension &source : dimensions) {
      for (SetMethod method : {SetMethod{VirtualBlock, VirtualBlock},
                               SetMethod{VirtualBlock, VirtualCyclic, true},
                               SetMethod{VirtualCyclic, VirtualBlock},
                               SetMethod{VirtualCyclic, VirtualCyclic},
                               SetMethod{VirtualCyclic, VirtualCyclic, true}}) {
        auto begin = static_cast<int64_t>(random() % 16);
        ASSERT_NO_FATAL_FAILURE(checkSets(draw(target), draw(source), method,
                                          {begin, 40 - begin / 2}));
      }
    }
  }
}

static void checkOffsetWalk(const Section &section) {
  // The owner and the address of each iteration.
  std::multimap<int64_t, std::pair<int64_t, int64_t>> walked;
  for (int64_t m = 0; m < section.dimension.processors; ++m) {
    OffsetWalk walk = buildOffsetWalk(section, m);
    int64_t j = walk.firstIteration;
    int64_t address = walk.firstAddress;
    for (int64_t piece = 0; piece < walk.pieces; ++piece) {
      for (int64_t i = 0; i < walk.leastLength + (j < walk.longerBelow); ++i)
        walked.insert({j + i * walk.iterationPeriod,
                       {m, address + i * walk.addressPeriod}});
      j += walk.iterationGap;
      address += walk.addressGap;
      if (j >= walk.iterationPeriod) {
        j -= walk.iterationPeriod;
        address -= walk.addressPeriod;
      }
    }
  }
  decltype(walked) expected;
  for (int64_t j = 0; j < section.count; ++j)
    expected.insert({j, {section.owner(j), section.address(j)}});
  ASSERT_EQ(walked, expected) << section;
}

TEST(SetsTest, AllSmallOffsetWalks) {
  for (const Dimension &dimension : smallDimensions(4, 7))
    for (int64_t stride = -30; stride <= 30; ++stride)
      for (int64_t count : {1, 4, 40})
        if (stride != 0 && dimension.alignStride == 1)
          ASSERT_NO_FATAL_FAILURE(
              checkOffsetWalk(makeSection(dimension, 2, stride, count)));
}

TEST(SetsTest, HugeBlocksAndAlignments) {
  int64_t block = int64_t{1} << 40;
  Section target = makeSection({0, block, 3, 0, block + 1}, 2, -1, 50);
  Section source = makeSection({0, block - 1, 2}, 0, block / 3, 50);
  SetQuery query{target, 0, Duty::Receiving, source};
  checkSets(target, source, SetMethod::cheapest(query), {0, 50});
  checkSets(target, source, SetMethod::cyclic(query), {0, 50});
}
