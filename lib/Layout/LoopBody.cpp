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
  bool blends = store == Store::Masked && options.vectorBytes < kMaxVectorBytes;
  return (blends ? 2 : 1) + 1.5 * static_cast<double>(picks);
}

std::vector<int64_t> &LoopBody::startEntry(Opcode opcode, int64_t picks) {
  auto group = std::ranges::find_if(groups, [&](const Group &group) {
    return group.instruction.opcode == opcode &&
           group.instruction.picks == picks;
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
  for (const Pick &pick : picks)
    appendWords(entries, pick);
}

void LoopBody::moveTo(std::vector<int64_t> &words, Programs::Census &totals,
                      int64_t laps) {
  for (const Group &group : groups) {
    if (group.instruction.count == 0)
      continue;
    appendWords(words, group.instruction);
    words.insert(words.end(), group.entries.begin(), group.entries.end());
  }
  totals.inRuns += census.inRuns * laps;
  totals.inWindows += census.inWindows * laps;
  totals.oneByOne += census.oneByOne * laps;
  clear();
}

void LoopBody::clear() {
  for (Group &group : groups) {
    group.instruction.count = 0;
    group.entries.clear();
  }
  census = {};
  cost = 0;
}
