//===- Assembler.cpp - Joining passages into a program --------------------===//

#include "Assembler.h"

#include "hpf/Layout/Arithmetic.h"

using namespace hpf;
using namespace hpf::layout;

constexpr int64_t kReadsAhead = kPrefetchBytes / kCacheLineBytes;

/// The reads of the first passages, which are enough to take some time.
static std::vector<Source> collectReads(std::span<const Passage> passages) {
  std::vector<Source> reads;
  for (const Passage &passage : passages) {
    reads.insert(reads.end(), passage.reads.begin(), passage.reads.end());
    if (std::ssize(reads) >= kReadsAhead / 4 || passage.reads.empty())
      break;
  }
  return reads;
}

static void appendList(std::vector<int64_t> &words,
                       std::span<const Source> sources) {
  for (Source source : sources)
    appendWords(words, source);
}

static void prefetch(std::vector<int64_t> &words, std::span<const Source> reads,
                     int64_t lineOffset = 0) {
  if (reads.empty())
    return;
  appendWords(words,
              Instruction{Opcode::Prefetch, std::ssize(reads), lineOffset});
  appendList(words, reads);
}

static void prefetchNextLap(std::vector<int64_t> &words, const Passage &first,
                            const Passage &last) {
  std::vector<Source> reads = first.reads;
  for (Source &read : reads)
    read.offset +=
        std::ranges::lower_bound(last.advances, read.slot, {}, &Source::slot)
            ->offset;
  prefetch(words, reads);
}

/// Takes it that later lines run the same program, as most do.
static void prefetchLaterLine(std::vector<int64_t> &words,
                              std::span<const Passage> passages,
                              int64_t slots) {
  std::vector<Source> reads = collectReads(passages);
  if (reads.empty())
    return;
  int64_t lines = 1;
  if (passages.size() == 1 && passages[0].laps == 1)
    lines = std::min(ceilDiv(kReadsAhead, std::ssize(reads)), kMaxLinesAhead);
  prefetch(words, reads,
           lines * static_cast<int64_t>(sizeof(Line) + slots * sizeof(char *)));
}

void layout::assemble(std::span<const Passage> passages, int64_t slots,
                      std::vector<int64_t> &words) {
  std::vector<size_t> starts;
  starts.reserve(passages.size() > 1 ? passages.size() : 0);
  for (size_t index = 0; index < passages.size(); ++index) {
    const Passage &passage = passages[index];
    size_t first = index + 1 - passage.loopPassages;
    if (index + 1 == passages.size() && passage.laps == 1)
      prefetchLaterLine(words, passages, slots);
    else
      starts.push_back(words.size());

    if (passage.laps == 1)
      prefetch(words, collectReads(passages.subspan(index + 1)));
    else
      prefetchNextLap(words, passages[first], passage);
    words.insert(words.end(), passage.words.begin(), passage.words.end());
    if (passage.laps == 1)
      continue;

    auto loopBytes =
        static_cast<int64_t>((words.size() - starts[first]) * sizeof(int64_t));
    appendWords(words,
                Instruction{Opcode::Repeat, std::ssize(passage.advances), 0});
    appendWords(words, Lap{passage.laps, passage.targetAdvance, loopBytes});
    appendList(words, passage.advances);
    if (index + 1 == passages.size())
      prefetchLaterLine(words, passages, slots);
  }
  appendWords(words, Instruction{Opcode::End, slots, 0});
}
