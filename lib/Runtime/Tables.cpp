//===- Tables.cpp - The classical strategies' tables at run time ----------===//

#include "hpf/Runtime/Tables.h"
#include "PlanCache.h"

using namespace hpf;
using namespace hpf::runtime;

namespace {

struct TableQuery {
  layout::Section section;
  int64_t processor;
  layout::TableMethod method;
};

struct WalkQuery {
  layout::Section section;
  int64_t processor;
};

/// The words that answer a `Query`.
template <typename Query>
struct KeptWords : Plan {
  explicit KeptWords(std::vector<int64_t> contents)
      : words(std::move(contents)) {
    bytes = sizeof(*this) + words.capacity() * sizeof(int64_t);
  }

  std::vector<int64_t> words;
};

} // namespace

template <typename Query, typename Build>
static const int64_t *keep(Statement &statement, const Query &query,
                           Build build) {
  auto makePlan = [&] { return std::make_unique<KeptWords<Query>>(build()); };
  return getPlanCache(statement)
      .get<KeptWords<Query>>(toArray(query), makePlan)
      ->words.data();
}

int64_t hpfAddress(const layout::Section *section, int64_t iteration) {
  return section->address(iteration);
}

const int64_t *hpfDeltaTable(Statement *statement,
                             const layout::Section *section, int64_t processor,
                             layout::TableMethod method) {
  return keep(*statement, TableQuery{*section, processor, method}, [&] {
    layout::DeltaTable table = buildDeltaTable(*section, processor, method);
    std::vector<int64_t> words;
    words.reserve(toArray(table.header).size() + 2 * table.header.length);
    appendWords(words, table.header);
    for (const auto *gaps : {&table.addressGaps, &table.iterationGaps})
      words.insert(words.end(), gaps->begin(), gaps->end());
    return words;
  });
}

const int64_t *hpfKeptSets(Statement *statement,
                           const layout::SetQuery *query) {
  return keep(*statement, *query, [&] { return toWords(buildSets(*query)); });
}

const int64_t *hpfOffsetWalk(Statement *statement,
                             const layout::SetQuery *query) {
  return keep(*statement, WalkQuery{query->own, query->processor}, [&] {
    std::vector<int64_t> words;
    appendWords(words, buildOffsetWalk(query->own, query->processor));
    return words;
  });
}

void hpfIntersectBegin(SegmentStream *stream, const layout::SetQuery *query,
                       int64_t begin, int64_t end) {
  static_assert(std::is_trivially_destructible_v<layout::SegmentCursor>);
  std::construct_at(&stream->cursor, *query, layout::SetMethod::cyclic(*query),
                    layout::Range{begin, end});
}

int64_t hpfIntersectNext(SegmentStream *stream) {
  return stream->cursor.fill(stream->batch);
}
