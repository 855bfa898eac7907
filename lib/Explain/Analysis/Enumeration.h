//===- Enumeration.h - The tables and sets of a strategy --------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_ANALYSIS_ENUMERATION_H
#define HPF_LIB_EXPLAIN_ANALYSIS_ENUMERATION_H

#include "hpf/Layout/DeltaTable.h"
#include "hpf/Layout/Sets.h"
#include "llvm/ADT/StringRef.h"

namespace hpf::explain {

/// What a strategy prepares for one dimension, on a few of its processors.
struct Enumeration {
  enum class Form : uint8_t {
    /// One segment for each course, which the loops find as they go.
    Runs,
    Tables,
    Sets,
  };

  struct Processor {
    int64_t coordinate;
    int64_t elements;
    layout::DeltaTable table;
    /// The first few, and whether there are more.
    std::vector<layout::Segment> segments;
    bool hasMoreSegments = false;
  };

  /// `other` is the source that the owners of `own` receive from, if any.
  Enumeration(llvm::StringRef strategy, const layout::Section &own,
              const std::optional<layout::Section> &other);

  Form form = Form::Runs;
  layout::TableMethod tableMethod = layout::TableMethod::ClosedForm;
  layout::SetMethod setMethod;
  bool hasPartners = false;
  /// A bound on the work of one processor. If that is too much for a report,
  /// there are no `processors`.
  int64_t steps = 0;
  /// Only those that own an element.
  std::vector<Processor> processors;
  bool hasMoreProcessors = false;
};

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_ANALYSIS_ENUMERATION_H
