//===- Tables.h - The classical strategies' tables at run time --*- C++ -*-===//
//
// Generated code calls these where the compiler lacks the constants to do the
// same work. A result that is kept stays valid until the statement ends.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_RUNTIME_TABLES_H
#define HPF_RUNTIME_TABLES_H

#include "hpf/Layout/DeltaTable.h"
#include "hpf/Layout/Sets.h"
#include "hpf/Runtime/ABI.h"

#include <bit>

namespace hpf::runtime {

/// Lies on the stack of generated code, which reads only `batch`.
struct SegmentStream {
  std::array<layout::Segment, 32> batch;
  layout::SegmentCursor cursor;
};

/// The fields of a record that consists of 64-bit words.
template <typename Record>
auto toArray(const Record &record) {
  return std::bit_cast<std::array<int64_t, sizeof(Record) / sizeof(int64_t)>>(
      record);
}

template <typename Record>
void appendWords(std::vector<int64_t> &words, const Record &record) {
  auto fields = toArray(record);
  words.insert(words.end(), fields.begin(), fields.end());
}

/// The number of segments, and then the segments.
inline std::vector<int64_t> toWords(const std::vector<layout::Segment> &sets) {
  std::vector<int64_t> words{std::ssize(sets)};
  words.reserve(1 + sets.size() * sizeof(layout::Segment) / sizeof(int64_t));
  for (const layout::Segment &segment : sets)
    appendWords(words, segment);
  return words;
}

} // namespace hpf::runtime

extern "C" {

/// Finds an address in an aligned dimension, where it has no closed form.
int64_t hpfAddress(const hpf::layout::Section *section, int64_t iteration);

/// Returns the table's header, then its address gaps, then its iteration gaps.
/// It is kept.
const int64_t *hpfDeltaTable(hpf::runtime::Statement *statement,
                             const hpf::layout::Section *section,
                             int64_t processor,
                             hpf::layout::TableMethod method);

/// Returns OSU's sets in the form of `toWords`. They are kept.
const int64_t *hpfKeptSets(hpf::runtime::Statement *statement,
                           const hpf::layout::SetQuery *query);

/// Returns the words of a `layout::OffsetWalk`. They are kept.
const int64_t *hpfOffsetWalk(hpf::runtime::Statement *statement,
                             const hpf::layout::SetQuery *query);

/// Starts on CMU's sets of the iterations from `begin` up to `end`.
void hpfIntersectBegin(hpf::runtime::SegmentStream *stream,
                       const hpf::layout::SetQuery *query, int64_t begin,
                       int64_t end);

/// Computes the next batch and returns its size, which is 0 at the end.
int64_t hpfIntersectNext(hpf::runtime::SegmentStream *stream);
}

#endif // HPF_RUNTIME_TABLES_H
