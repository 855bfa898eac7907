//===- Strips.cpp - Owned iterations as evenly advancing loops ------------===//

#include "hpf/Layout/Strips.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <tuple>

using namespace hpf;
using namespace hpf::layout;

//===----------------------------------------------------------------------===//
// One dimension
//===----------------------------------------------------------------------===//

/// Makes a strip a single line if its lines continue each other.
static void flatten(Strip &strip) {
  bool isEven = std::ranges::all_of(strip.streams, [&](const Stream &stream) {
    return stream.lineStep == stream.step * strip.count;
  });
  if (strip.lines == 1 || (strip.count != 1 && !isEven))
    return;
  for (Stream &stream : strip.streams)
    stream = {stream.start, strip.count == 1 ? stream.lineStep : stream.step};
  strip.count *= strip.lines;
  strip.lines = 1;
}

/// Lengthens the lines of `strip` by those of `next`, if these continue them.
static bool extend(Strip &strip, const Strip &next) {
  auto stepOf = [&](const Stream &own, const Stream &following) {
    return strip.count == 1 ? following.start - own.start : own.step;
  };
  auto continues = [&](const Stream &own, const Stream &following) {
    int64_t step = stepOf(own, following);
    return own.lineStep == following.lineStep &&
           own.start + step * strip.count == following.start &&
           (next.count == 1 || step == following.step);
  };
  if (strip.lines != next.lines ||
      !std::ranges::equal(strip.streams, next.streams, continues))
    return false;
  for (size_t index = 0; index < strip.streams.size(); ++index)
    strip.streams[index].step =
        stepOf(strip.streams[index], next.streams[index]);
  strip.count += next.count;
  return true;
}

static void append(std::vector<Strip> &strips, Strip strip) {
  if (strips.empty() || !extend(strips.back(), strip))
    strips.push_back(std::move(strip));
}

/// A section that is one run advances evenly, whatever its owners' period.
static int64_t periodOfAddresses(const Section &section) {
  return section.runEnd(0) == section.count ? 1 : section.period();
}

std::vector<Strip> layout::cutStrips(const Section &home, int64_t processor,
                                     Range range,
                                     std::span<const Track> tracks) {
  int64_t period = periodOfAddresses(home);
  for (const Track &track : tracks)
    if (track.scale != 0)
      period = saturatingLcm(period, periodOfAddresses(track.section));

  // These take the runs from `iteration` on, each with its repetitions in the
  // following periods.
  int64_t iteration = home.nextOwned(processor, range.begin);
  auto takeRun = [&](int64_t end, int64_t periods) {
    Strip strip = {0, periods, std::vector<Stream>(tracks.size())};
    end = std::min(end, home.runEnd(iteration));
    for (size_t index = 0; index < tracks.size(); ++index) {
      const auto &[section, scale] = tracks[index];
      if (scale == 0)
        continue;
      end = std::min(end, section.runEnd(iteration));
      int64_t address = section.address(iteration);
      int64_t shift =
          periods == 1 ? 0 : section.address(iteration + period) - address;
      strip.streams[index] = {address * scale, section.stride * scale,
                              shift * scale};
    }
    strip.count = end - iteration;
    iteration = home.nextOwned(processor, end);
    return strip;
  };
  auto takeRuns = [&](int64_t end, int64_t periods, std::vector<Strip> &into) {
    while (iteration < end)
      append(into, takeRun(end, periods));
  };

  std::vector<Strip> strips;
  // Only the first run may have lost its beginning.
  if (iteration < range.end)
    strips.push_back(takeRun(range.end, 1));
  if (int64_t periods = (range.end - iteration) / period; periods >= 2) {
    int64_t end = iteration + periods * period;
    std::vector<Strip> repeated;
    takeRuns(iteration + period, periods, repeated);
    for (Strip &strip : repeated) {
      flatten(strip);
      append(strips, std::move(strip));
    }
    iteration = home.nextOwned(processor, end);
  }
  takeRuns(range.end, 1, strips);
  return strips;
}

bool layout::haveSameOwners(const Section &left, const Section &right) {
  // The owner is floor(cell / blockSize) modulo the processors, which a common
  // factor of the stride and the block size does not change.
  auto reduce = [](const Section &section) {
    const Dimension &dimension = section.dimension;
    int64_t factor = std::gcd(section.cellStride(), dimension.blockSize);
    int64_t course = dimension.courseSize();
    return std::tuple(dimension.processors, dimension.blockSize / factor,
                      floorMod(section.cellStride(), course) / factor,
                      floorMod(dimension.cell(section.first), course) / factor);
  };
  return reduce(left) == reduce(right);
}

//===----------------------------------------------------------------------===//
// All dimensions
//===----------------------------------------------------------------------===//

namespace {
struct Loop {
  int64_t count;
  std::vector<int64_t> steps;

  bool isContinuedBy(const Loop &outer) const {
    return std::ranges::equal(
        steps, outer.steps,
        [&](int64_t own, int64_t other) { return own * count == other; });
  }
};
} // namespace

void Nest::assign(std::span<const Strip *const> strips, size_t streamCount) {
  starts.assign(streamCount, 0);
  std::vector<Loop> loops;
  auto addLoop = [&](const Strip &strip, int64_t count, int64_t Stream::*step) {
    if (count == 1)
      return;
    Loop &loop = loops.emplace_back(count, std::vector<int64_t>(streamCount));
    bool descends = strip.streams[0].*step < 0;
    for (size_t index = 0; index < streamCount; ++index) {
      int64_t distance = strip.streams[index].*step;
      starts[index] += descends ? distance * (count - 1) : 0;
      loop.steps[index] = descends ? -distance : distance;
    }
  };
  for (const Strip *strip : strips) {
    for (size_t index = 0; index < streamCount; ++index)
      starts[index] += strip->streams[index].start;
    addLoop(*strip, strip->count, &Stream::step);
    addLoop(*strip, strip->lines, &Stream::lineStep);
  }

  std::ranges::sort(loops, {}, &Loop::steps);
  for (size_t outer = loops.size(); outer-- > 1;) {
    if (loops[outer - 1].isContinuedBy(loops[outer])) {
      loops[outer - 1].count *= loops[outer].count;
      loops.erase(loops.begin() + static_cast<ptrdiff_t>(outer));
    }
  }
  // A small box costs more to start than to run, so it takes the longest loop.
  constexpr int64_t kSmallBox = 64;
  if (loops.size() > 2 && loops[0].count * loops[1].count < kSmallBox) {
    auto longest = std::ranges::max_element(loops.begin() + 1, loops.end(), {},
                                            &Loop::count);
    std::rotate(loops.begin() + 1, longest, longest + 1);
  }
  if (loops.size() < 2)
    loops.resize(2, {1, std::vector<int64_t>(streamCount)});

  counts.clear();
  steps.clear();
  for (const Loop &loop : loops) {
    counts.push_back(loop.count);
    steps.insert(steps.end(), loop.steps.begin(), loop.steps.end());
  }
  positions.resize(loops.size());
}

void Nest::start(std::span<const int64_t> origins, std::span<Stream> streams) {
  for (size_t loop = 2; loop < counts.size(); ++loop)
    positions[loop] = 0;
  for (size_t index = 0; index < starts.size(); ++index)
    streams[index] = {origins[index] + starts[index], stepsOf(0)[index],
                      stepsOf(1)[index]};
}

bool Nest::advance(std::span<Stream> streams) {
  for (size_t loop = 2; loop < counts.size(); ++loop) {
    bool wraps = ++positions[loop] == counts[loop];
    int64_t distance = wraps ? 1 - counts[loop] : 1;
    for (size_t index = 0; index < starts.size(); ++index)
      streams[index].start += distance * stepsOf(loop)[index];
    if (!wraps)
      return true;
    positions[loop] = 0;
  }
  return false;
}
