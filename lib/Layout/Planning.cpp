//===- Planning.cpp - How a plan chooses tiles and programs ---------------===//

#include "hpf/Layout/Planning.h"

#include "hpf/Layout/Rounds.h"

#include <algorithm>
#include <fstream>

using namespace hpf;
using namespace hpf::layout;

/// A tile should stay in the cache between packing and sending, and between
/// receiving and storing, yet give each partner a message worth its overhead.
int64_t layout::chooseTileBytes(int64_t partners) {
  constexpr int64_t kMessageBytes = int64_t{32} << 10;
  return std::clamp(partners * kMessageBytes, int64_t{512} << 10,
                    int64_t{2} << 20);
}

/// Shortens `length` to whole periods, so that tiles share their patterns, and
/// to whole cache lines.
static int64_t roundToPeriods(int64_t length, const Section &target,
                              const Section &source) {
  constexpr int64_t kElementsPerLine = 64;
  auto [shorter, longer] = std::minmax({target.period(), source.period()});
  int64_t unit = 1;
  for (int64_t period : {shorter, longer})
    if (int64_t both = saturatingLcm(unit, period); both <= length)
      unit = both;
  if (unit <= length / (4 * kElementsPerLine))
    unit *= kElementsPerLine;
  return length - length % unit;
}

static int64_t longestSharedRun(const Section &section) {
  return section.dimension.processors == 1 ? 1 : section.longestRun();
}

TileCut TileCutter::cutNext(const Section &target, const Section &source) {
  TileCut cut;
  int64_t lineRoom = std::exchange(limits.lineElements, kNever);
  cut.length = findLongest(target.count, [&](int64_t length) {
    if (length > lineRoom && target.mostOwned(length) > lineRoom)
      return false;
    if (length <= std::min({targetRoom, sourceRoom, limits.pieces}))
      return true;
    return target.mostOwned(length) <= targetRoom &&
           source.mostOwned(length) <= sourceRoom &&
           Pattern::estimate(target, source, length).pieces <= limits.pieces &&
           Pattern::estimate(source, target, length).pieces <= limits.pieces;
  });
  if (cut.length < target.count) {
    cut.length = roundToPeriods(cut.length, target, source);
    if (limits.elements != kNever)
      cut.rounds =
          ceilDiv(std::max(longestSharedRun(target), longestSharedRun(source)),
                  cut.length);
  }
  targetRoom = std::max<int64_t>(targetRoom / target.mostOwned(cut.length), 1);
  sourceRoom = std::max<int64_t>(sourceRoom / source.mostOwned(cut.length), 1);
  return cut;
}

int64_t layout::elementsToPayForWindows(const Pattern &pattern) {
  constexpr int64_t kUsesToPayOff = 48;
  // Even the shortest pattern takes some microseconds in cold code.
  constexpr int64_t kFewestElements = int64_t{1} << 14;
  return kFewestElements +
         kUsesToPayOff *
             std::min(pattern.count, 512 * std::ssize(pattern.stretches) +
                                         8 * std::ssize(pattern.pieces));
}

int64_t layout::lastCacheBytes() {
  constexpr int64_t kSmallestLastCache = int64_t{8} << 20;
  // Under a hypervisor, `sysconf` may add up all the caches of the socket.
  static const int64_t kilobytes = [] {
    int64_t size = 0;
    std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> size;
    return size;
  }();
  return std::max(kilobytes << 10, kSmallestLastCache);
}

int64_t layout::shareCache(int64_t cacheBytes, int64_t ranks) {
  // Larger machines have several last caches.
  constexpr int64_t kMostRanksPerCache = 16;
  return cacheBytes / std::min(ranks, kMostRanksPerCache);
}
