//===- LoopBody.cpp - The instructions of one loop of a program -----------===//

#include "LoopBody.h"

#include <bit>

using namespace hpf::layout;

/// Fewer elements than this are listed one by one.
constexpr int64_t kShortestStrided = 4;

bool LoopBody::isContiguous(const Move &move) const {
  return move.count == 1 ||
         (move.target.step == options.elementBytes &&
          (options.fills() || move.source.step == options.elementBytes));
}

bool LoopBody::isRun(const Move &move) const {
  return fitsWindows(options.elementBytes, options.vectorBytes) &&
         move.count * options.elementBytes >= options.vectorBytes &&
         isContiguous(move);
}

double LoopBody::plainCost(const Move &move) const {
  if (isRun(move))
    return kEntryCost +
           static_cast<double>(
               ceilDiv(move.count * options.elementBytes, options.vectorBytes));
  auto count = static_cast<double>(move.count);
  return move.count < kShortestStrided ? kSingleCost * count
                                       : kEntryCost + count;
}

double LoopBody::windowCost(Store store, int64_t picks) const {
  double maskCost = options.vectorBytes < kMaxVectorBytes ? 1 : 0.5;
  // Further picks run in a loop, each waiting for the one before.
  int64_t rolled = std::max<int64_t>(picks - kMaxUnrolledPicks, 0);
  return 1 + (store == Store::Masked ? maskCost : 0) +
         1.5 * static_cast<double>(picks + rolled);
}

std::vector<int64_t> &LoopBody::startEntry(Opcode opcode, int64_t picks) {
  auto group = std::ranges::find_if(groups, [&](const Group &group) {
    return group.instruction.opcode == opcode &&
           group.instruction.argument == picks;
  });
  if (group == groups.end()) {
    group = groups.insert(group, Group{{opcode, 0, picks}, {}});
    group->entries.reserve(96);
  }
  ++group->instruction.count;
  return group->entries;
}

template <typename Target, typename From>
void LoopBody::addEntry(Opcode opcode, const Target &target,
                        const From &source) {
  std::vector<int64_t> &entries = startEntry(opcode);
  appendWords(entries, target);
  if (!options.fills())
    appendWords(entries, source);
}

void LoopBody::addPlain(const Move &move) {
  if (isRun(move)) {
    addRun(Opcode::Runs, move);
    return;
  }
  cost += plainCost(move);
  census.oneByOne += move.count;
  if (move.count >= kShortestStrided) {
    addEntry(Opcode::Strided,
             Strided{move.target.start, move.count, move.target.step},
             StridedSource{{move.slot, move.source.start}, move.source.step});
    return;
  }
  for (int64_t element = 0; element < move.count; ++element)
    addEntry(Opcode::Singles,
             Single{move.target.start + element * move.target.step},
             Source{move.slot, move.source.start + element * move.source.step});
}

void LoopBody::addRun(Opcode opcode, const Move &move) {
  cost += plainCost(move);
  census.inRuns += move.count;
  // A long run prefetches the rest of itself.
  noteRead({move.slot, move.source.start},
           std::min(move.count * options.elementBytes, kPrefetchBytes));
  addEntry(opcode, Run{move.target.start, move.count * options.elementBytes},
           Source{move.slot, move.source.start});
}

void LoopBody::addWindow(Store store, Window window,
                         std::span<const Pick> picks) {
  int64_t count = std::ssize(picks);
  cost += windowCost(store, count);
  census.inWindows += std::popcount(window.mask) *
                      laneBytesOf(options.elementBytes) / options.elementBytes;
  std::vector<int64_t> &entries = startEntry(windowOpcode(store, count), count);
  appendWords(entries, window);
  for (const Pick &pick : picks) {
    appendWords(entries, pick);
    noteRead(pick.source, options.vectorBytes);
  }
}

void LoopBody::noteRead(Source source, int64_t bytes) {
  if (!options.prefetches || options.effort == ProgramOptions::Effort::Quick ||
      prefetchableBytes <= 0)
    return;
  prefetchableBytes -= bytes;
  reads.push_back({source.slot, {source.offset, source.offset + bytes}});
}

std::vector<Source> LoopBody::takeCacheLines() {
  std::ranges::sort(reads, {}, [](const Read &read) {
    return std::pair(read.slot, read.bytes.begin);
  });
  std::vector<Source> lines;
  for (auto read = reads.begin(); read != reads.end();) {
    auto [slot, bytes] = *read;
    for (; read != reads.end() && read->slot == slot &&
           read->bytes.begin < bytes.end + kCacheLineBytes;
         ++read)
      bytes.end = std::max(bytes.end, read->bytes.end);
    // The alignment of a source is not known, so the last byte counts too.
    for (; bytes.begin < bytes.end; bytes.begin += kCacheLineBytes)
      lines.push_back({slot, bytes.begin});
    lines.push_back({slot, bytes.end - 1});
  }
  reads.clear();
  return lines;
}

void LoopBody::endPassage() {
  size_t size = 0;
  for (const Group &group : groups)
    size += group.entries.size();
  if (size == 0)
    return;
  Passage &passage = passages.emplace_back();
  passage.words.reserve(size +
                        groups.size() * sizeof(Instruction) / sizeof(int64_t));
  for (Group &group : groups) {
    if (group.entries.empty())
      continue;
    appendWords(passage.words, group.instruction);
    passage.words.insert(passage.words.end(), group.entries.begin(),
                         group.entries.end());
    group.instruction.count = 0;
    group.entries.clear();
  }
  passage.reads = takeCacheLines();
}

void LoopBody::moveTo(std::vector<Passage> &program, Programs::Census &totals,
                      int64_t laps) {
  endPassage();
  std::ranges::move(passages, std::back_inserter(program));
  totals.inRuns += census.inRuns * laps;
  totals.inWindows += census.inWindows * laps;
  totals.oneByOne += census.oneByOne * laps;
  clear();
}

void LoopBody::clear() {
  endPassage();
  passages.clear();
  census = {};
  cost = 0;
}
