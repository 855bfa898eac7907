//===- ProgramsTest.cpp - Programs, run by a checking interpreter ---------===//

#include "hpf/Layout/Programs.h"
#include "SectionSamples.h"

#include "gtest/gtest.h"
#include <cstring>
#include <map>

using namespace hpf::layout;
using Effort = ProgramOptions::Effort;

constexpr int64_t kWordBytes = 8;

namespace {
/// Where the first byte of an element came from.
using Origin = std::pair<int64_t, int64_t>;
using Copies = std::map<int64_t, Origin>;

/// Follows each lane instead of moving data, and notes what is touched.
class Interpreter {
public:
  explicit Interpreter(const ProgramOptions &options)
      : options(options), laneBytes(laneBytesOf(options.elementBytes)),
        pointers(options.slots) {}

  void run(const int64_t *program);

  /// By the position of each lane in the target.
  Copies lanes;
  /// The bytes touched through each slot, and through the target as slot -1.
  std::map<int64_t, Range> touched;

private:
  template <typename Record>
  Record read() {
    Record record;
    std::memcpy(static_cast<void *>(&record), next, sizeof(record));
    std::advance(next, sizeof(record) / kWordBytes);
    return record;
  }

  Origin readSource() {
    if (options.fills())
      return {};
    auto source = read<Source>();
    return {source.slot, pointers.at(source.slot) + source.offset};
  }

  void touch(int64_t slot, int64_t begin, int64_t bytes) {
    Range &range = touched.try_emplace(slot, Range{begin, begin}).first->second;
    range = {std::min(range.begin, begin), std::max(range.end, begin + bytes)};
  }

  void copy(int64_t offset, Origin from, int64_t bytes);
  void runEntry(Instruction instruction);
  void runWindow(Instruction instruction);
  void repeat(Instruction instruction);

  const ProgramOptions &options;
  int64_t laneBytes;
  const int64_t *next = nullptr;
  int64_t target = 0;
  std::vector<int64_t> pointers;
  int64_t lap = 0;
};
} // namespace

void Interpreter::copy(int64_t offset, Origin from, int64_t bytes) {
  touch(-1, target + offset, bytes);
  if (!options.fills())
    touch(from.first, from.second, bytes);
  for (int64_t byte = 0; byte < bytes; byte += laneBytes)
    lanes[target + offset + byte] =
        options.fills() ? Origin() : Origin(from.first, from.second + byte);
}

void Interpreter::runWindow(Instruction instruction) {
  auto window = read<Window>();
  int64_t start = target + window.target;
  int64_t count = options.vectorBytes / laneBytes;
  std::vector<Origin> values(count);
  for (int64_t index = 0; index < instruction.argument; ++index) {
    Origin from = readSource();
    const auto *control = static_cast<const char *>(read<const void *>());
    touch(from.first, from.second, options.vectorBytes);
    for (int64_t lane = 0; lane < count; ++lane) {
      uint32_t word = 0;
      std::memcpy(&word, control + lane * laneBytes, laneBytes);
      if (index == 0 || word >> (8 * laneBytes - 1))
        values[lane] = {from.first, from.second + word % count * laneBytes};
    }
  }

  auto is = [&](Store store) {
    return instruction.opcode == windowOpcode(store, instruction.argument);
  };
  if (is(Store::Streamed))
    EXPECT_EQ(floorMod(start + options.misalignment, options.vectorBytes), 0);
  touch(-1, start, options.vectorBytes);
  for (int64_t lane = 0; lane < count; ++lane)
    if (!is(Store::Masked) || (window.mask >> lane & 1))
      lanes[start + lane * laneBytes] = values[lane];
}

void Interpreter::runEntry(Instruction instruction) {
  if (instruction.opcode >= Opcode::Windows) {
    runWindow(instruction);
  } else if (instruction.opcode == Opcode::Prefetch) {
    readSource();
  } else if (instruction.opcode == Opcode::Singles) {
    auto single = read<Single>();
    copy(single.target, readSource(), options.elementBytes);
  } else if (instruction.opcode == Opcode::Strided) {
    auto strided = read<Strided>();
    Origin from = readSource();
    int64_t step = options.fills() ? 0 : read<int64_t>();
    for (int64_t index = 0; index < strided.count; ++index, from.second += step)
      copy(strided.target + index * strided.targetStep, from,
           options.elementBytes);
  } else {
    auto run = read<Run>();
    EXPECT_GE(run.bytes, options.vectorBytes);
    if (instruction.opcode == Opcode::StreamedRuns)
      EXPECT_EQ(((target + run.target + options.misalignment) | run.bytes) %
                    kCacheLineBytes,
                0);
    copy(run.target, readSource(), run.bytes);
  }
}

void Interpreter::repeat(Instruction instruction) {
  const int64_t *position = next - sizeof(Instruction) / sizeof(*next);
  auto loop = read<Lap>();
  int64_t advances = ++lap < loop.laps ? 1 : 1 - loop.laps;
  target += loop.targetAdvance * advances;
  for (int64_t index = 0; index < instruction.count; ++index) {
    auto source = read<Source>();
    pointers.at(source.slot) += source.offset * advances;
  }
  lap %= loop.laps;
  if (lap != 0)
    next = position - loop.loopBytes / kWordBytes;
}

void Interpreter::run(const int64_t *program) {
  next = program;
  for (auto instruction = read<Instruction>();
       instruction.opcode != Opcode::End; instruction = read<Instruction>()) {
    if (instruction.opcode == Opcode::Repeat)
      repeat(instruction);
    else
      for (int64_t entry = 0; entry < instruction.count; ++entry)
        runEntry(instruction);
  }
}

/// Checks that `program` makes exactly these copies, and stays in their span.
static void check(const int64_t *program, const ProgramOptions &options,
                  const Copies &elements) {
  Copies lanes;
  std::map<int64_t, Range> spans;
  auto widen = [&](int64_t slot, int64_t begin) {
    Range &span = spans.try_emplace(slot, Range{begin, begin}).first->second;
    span = {std::min(span.begin, begin),
            std::max(span.end, begin + options.elementBytes)};
  };
  for (auto [position, from] : elements) {
    widen(-1, position);
    if (!options.fills())
      widen(from.first, from.second);
    for (int64_t byte = 0; byte < options.elementBytes;
         byte += laneBytesOf(options.elementBytes))
      lanes[position + byte] =
          options.fills() ? Origin() : Origin(from.first, from.second + byte);
  }
  Interpreter interpreter(options);
  interpreter.run(program);
  ASSERT_TRUE(interpreter.lanes == lanes);
  ASSERT_TRUE(interpreter.touched == spans);
}

namespace {
/// A random line, with what brute force says about it.
struct Trial {
  explicit Trial(uint64_t seed);

  /// Calls `visit` with the own position, slot and partner's address of each
  /// owned iteration.
  template <typename Visit>
  void forEachElement(Visit visit) const {
    std::map<int64_t, Origin> partners;
    int64_t first = own.nextOwned(processor, 0);
    for (int64_t j = first; j < own.count; ++j) {
      if (own.owner(j) != processor)
        continue;
      auto [slot, start] =
          partners
              .try_emplace(other.owner(j), partners.size(), other.address(j))
              .first->second;
      visit((own.address(j) - own.address(first)) * ownUnit, slot,
            other.address(j) - start);
    }
  }

  int64_t pick(std::initializer_list<int64_t> values) {
    return values.begin()[random() % values.size()];
  }

  std::mt19937_64 random;
  Section own;
  Section other;
  int64_t processor;
  Pattern pattern;
  ProgramOptions options;
  int64_t ownUnit;
};
} // namespace

Trial::Trial(uint64_t seed) : random(seed) {
  int64_t count = 1 + drawBelow(random, pick({20, 500, 5000, 5000, 20000}));
  own = drawSection(random, count);
  other = drawSection(random, count);
  processor = own.owner(drawBelow(random, count));
  pattern = Pattern::scan(own, processor, other, {0, count});
  options.elementBytes = pick({1, 2, 4, 8, 8, 8, 16});
  options.vectorBytes = pick({16, 32, 64, 64});
  options.effort = Effort{pick({0, 1, 1, 2})};
  options.misalignment =
      drawBelow(random, kCacheLineBytes / options.elementBytes) *
      options.elementBytes;
  ownUnit = options.elementBytes * pick({1, 1, 1, 1, 1, -1, 3});
}

constexpr uint64_t kTrials = 1000;

TEST(Programs, StoreEachElementFromItsPartner) {
  for (uint64_t seed = 0; seed < kTrials; ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(seed);
    int64_t elementBytes = trial.options.elementBytes;
    std::vector<int64_t> units(trial.pattern.partners.size(), kConstant);
    if (seed % 5 != 0) {
      trial.options.slots = std::ssize(units);
      trial.options.prefetches = seed % 2 == 0;
      for (int64_t &unit : units)
        unit = trial.pick({elementBytes, elementBytes, elementBytes, kBuffered,
                           kBuffered, kBuffered, 5 * elementBytes, kSkipped});
    }

    Copies expected;
    std::vector<int64_t> counts(units.size());
    trial.forEachElement([&](int64_t position, int64_t slot, int64_t address) {
      if (units[slot] == kBuffered)
        expected[position] = {slot, counts[slot]++ * elementBytes};
      else if (units[slot] != kSkipped)
        expected[position] = {slot, address * units[slot]};
    });
    Moves moves =
        movesToStore(trial.pattern, elementBytes, trial.ownUnit, units);
    Programs programs({&moves, 1}, trial.options);
    ASSERT_NO_FATAL_FAILURE(check(programs[0], trial.options, expected));
  }
}

TEST(Programs, PackEachElementForItsPartner) {
  for (uint64_t seed = kTrials; seed < kTrials + kTrials / 2; ++seed) {
    SCOPED_TRACE(seed);
    Trial trial(seed);
    int64_t elementBytes = trial.options.elementBytes;
    trial.options.slots = 1;
    std::vector<Copies> expected(trial.pattern.partners.size());
    trial.forEachElement([&](int64_t position, int64_t slot, int64_t) {
      expected[slot].emplace(std::ssize(expected[slot]) * elementBytes,
                             Origin(0, position));
    });
    Programs programs(movesToPack(trial.pattern, elementBytes, trial.ownUnit),
                      trial.options);
    for (size_t slot = 0; slot < expected.size(); ++slot)
      ASSERT_NO_FATAL_FAILURE(
          check(programs[slot], trial.options, expected[slot]));
  }
}

TEST(Programs, MoveCyclicToBlockInWindowsFromASmallTable) {
  constexpr int64_t kCount = 1 << 30;
  Section block = {{kCount, kCount / 2, 2}, 0, 1, kCount};
  Section cyclic = {{kCount, 1, 2}, 0, 1, kCount};
  Moves moves = movesToStore(Pattern::scan(block, 1, cyclic, {0, kCount}), 8, 8,
                             std::vector<int64_t>{8, 8});
  Programs programs({&moves, 1}, {8, 64, 2, Effort::Streaming});
  EXPECT_EQ(programs.getCensus().inWindows, kCount / 2);
  EXPECT_LT(programs.bytes(), 16 << 10);
}
