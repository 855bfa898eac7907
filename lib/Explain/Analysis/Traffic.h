//===- Traffic.h - Who works, and who sends what to whom --------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_ANALYSIS_TRAFFIC_H
#define HPF_LIB_EXPLAIN_ANALYSIS_TRAFFIC_H

#include "hpf/Explain/Statement.h"

namespace hpf::explain {

/// A sum over ranks, which replicas can take beyond 64 bits.
using Total = layout::Wide;

/// Splits the ranks into at most `limit` equal ranges, and a shorter last one.
std::vector<layout::Range> binRanks(int64_t ranks, int64_t limit);

/// How many elements of a section, which is not empty, each rank owns.
struct Load {
  Load(const Operand &operand, int64_t ranks);

  /// The first of `ranks` with the most.
  int64_t busiestOf(layout::Range ranks) const;
  int64_t busiest() const { return busiestOf({0, std::ssize(elements)}); }
  double mean() const;
  /// The most over the mean, as `HPF_STATS` has it.
  double imbalance() const;

  std::vector<int64_t> elements;
  Total total = 0;
};

/// The elements of a source that the owners of a target need. Whatever would
/// take too long to count is absent; nothing is estimated.
struct Traffic {
  Traffic(const Operand &target, const Load &load, const Operand &source);

  /// All that are needed, and those that come from another rank.
  Total needed = 0;
  std::optional<Total> moved;

  std::vector<layout::Range> senders;
  /// The same as `senders`, or if `isSample` the busiest rank of each.
  std::vector<layout::Range> receivers;
  bool isSample = false;
  /// Indexed by sender, then by receiver. It may be empty.
  std::vector<std::vector<Total>> matrix;
  /// These count the `receivers` alone, and no rank as its own partner.
  int64_t pairs = 0;
  int64_t mostPartners = 0;
};

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_ANALYSIS_TRAFFIC_H
