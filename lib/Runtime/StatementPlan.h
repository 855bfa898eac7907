//===- StatementPlan.h - What executions of a statement share ---*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_STATEMENTPLAN_H
#define HPF_LIB_RUNTIME_STATEMENTPLAN_H

#include "Slices.h"

namespace hpf::runtime {

/// Collects the words that identify a plan.
class PlanKey {
public:
  PlanKey(std::initializer_list<int64_t> first) : size(first.size()) {
    std::ranges::copy(first, words.begin());
  }

  void add(const Array &array, const layout::Subscript *subscripts) {
    words[size++] = array.layoutId;
    for (const layout::Subscript &subscript : std::span(subscripts, array.rank))
      for (int64_t word : {subscript.lower, subscript.upper, subscript.stride,
                           subscript.isScalar})
        words[size++] = word;
  }

  operator PlanCache::Key() const { return {words.data(), size}; }

private:
  std::array<int64_t, 5 + 2 * (1 + 4 * layout::kMaxRank)> words;
  size_t size;
};

/// The lines of a whole statement, and the pointers that they were made from.
struct Recording {
  std::vector<int64_t> words;
  const char *data = nullptr;
  std::vector<std::pair<Channel::Kind, const char *>> channels;
};

/// The part of a plan that writes the target.
struct StatementPlan : Plan {
  StatementPlan(const Context &context, Side targetSide, Side sourceSide,
                Tiling::Limits limits, bool visitsSource, int64_t vectorBytes);

  Side target;
  Side source;
  Tiling tiling;
  Slicer storeSlicer;
  /// 0 unless the tiles go to `hpfNextLines`.
  int64_t vectorBytes;
  /// Whether the target is too large to be worth keeping in the cache.
  bool streams;
  /// Whether lines run across the target's storage.
  bool transposes = false;
  bool readsOtherCores = false;
  int64_t executions = 0;
  /// By `Tile::Phase`. In a small statement, lines take as long to make as to
  /// move.
  std::array<Recording, 2> recordings;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STATEMENTPLAN_H
