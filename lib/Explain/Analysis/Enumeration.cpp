//===- Enumeration.cpp - The tables and sets of a strategy ----------------===//

#include "Enumeration.h"

#include "llvm/ADT/StringSwitch.h"

using namespace hpf::explain;
using namespace hpf::layout;

constexpr int64_t kMaxSteps = int64_t{1} << 18;
constexpr size_t kMostProcessors = 4;
constexpr int64_t kMostSegments = 8;

static void listSegments(Enumeration::Processor &processor,
                         const SetQuery &query, SetMethod method) {
  processor.segments.resize(kMostSegments + 1);
  int64_t count = SegmentCursor(query, method, {0, query.own.count})
                      .fill(processor.segments);
  processor.hasMoreSegments = count > kMostSegments;
  processor.segments.resize(std::min(count, kMostSegments));
}

Enumeration::Enumeration(llvm::StringRef strategy, const Section &own,
                         const std::optional<Section> &other) {
  SetQuery query = {own, 0, Duty::Local, own};
  if (auto method = llvm::StringSwitch<std::optional<TableMethod>>(strategy)
                        .Case("riacs", TableMethod::Sorting)
                        .Case("rice", TableMethod::LatticeScan)
                        .Cases({"lsu", "auto"}, TableMethod::ClosedForm)
                        .Default(std::nullopt)) {
    form = Form::Tables;
    tableMethod = *method;
    steps = longestDeltaTable(own);
  } else if (strategy == "cmu" || strategy == "osu") {
    form = Form::Sets;
    hasPartners = other.has_value();
    if (other)
      query = {own, 0, Duty::Receiving, *other};
    setMethod = strategy == "osu" ? SetMethod::cheapest(query)
                                  : SetMethod::cyclic(query);
    steps = saturatingMul(setMethod.cost(query),
                          other ? other->dimension.processors : 1);
  }
  if (steps > kMaxSteps)
    return;

  for (; query.processor < own.dimension.processors; ++query.processor) {
    int64_t elements = own.countOwned(query.processor, {0, own.count});
    if (elements == 0)
      continue;
    hasMoreProcessors = processors.size() == kMostProcessors;
    if (hasMoreProcessors)
      return;
    Processor &processor = processors.emplace_back(query.processor, elements);
    if (form == Form::Tables)
      processor.table = buildDeltaTable(own, query.processor, tableMethod);
    else
      listSegments(processor, query, setMethod);
  }
}
