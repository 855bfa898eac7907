//===- Assembler.h - Joining passages into a program ------------*- C++ -*-===//

#ifndef HPF_LIB_LAYOUT_ASSEMBLER_H
#define HPF_LIB_LAYOUT_ASSEMBLER_H

#include "hpf/Layout/Instructions.h"

#include <array>
#include <span>
#include <vector>

namespace hpf::layout {

/// Appends a record of Instructions.h to a program.
template <typename Record>
void appendWords(std::vector<int64_t> &words, const Record &record) {
  using Words = std::array<int64_t, sizeof(Record) / sizeof(int64_t)>;
  for (int64_t word : __builtin_bit_cast(Words, record))
    words.push_back(word);
}

/// Instructions that write one part of a line.
struct Passage {
  std::vector<int64_t> words;
  /// A byte of each cache line that they read, if those are to be prefetched.
  std::vector<Source> reads;

  /// The last passage of a loop says how many belong to it, and how it goes on.
  size_t loopPassages = 0;
  int64_t laps = 1;
  int64_t targetAdvance = 0;
  /// In order of their slots.
  std::vector<Source> advances;
};

/// Appends the program of a line with `slots` sources, in which each passage
/// starts by prefetching for the next. The processor's own prefetcher cannot
/// follow a pattern with gaps, and fetches the gaps from other cores as well.
void assemble(std::span<const Passage> passages, int64_t slots,
              std::vector<int64_t> &words);

} // namespace hpf::layout

#endif // HPF_LIB_LAYOUT_ASSEMBLER_H
