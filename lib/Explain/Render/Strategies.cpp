//===- Strategies.cpp - Tables, sets and auto's choices -------------------===//

#include "../Analysis/AutoPlan.h"
#include "../Analysis/Enumeration.h"
#include "Parts.h"

#include "llvm/ADT/STLExtras.h"

using namespace hpf;
using namespace hpf::explain;
using namespace hpf::layout;

//===----------------------------------------------------------------------===//
// The classical strategies
//===----------------------------------------------------------------------===//

static Html listGaps(llvm::ArrayRef<int64_t> gaps) {
  constexpr size_t kMostGaps = 16;
  Html list;
  for (int64_t gap : gaps.take_front(kMostGaps))
    list.add("<kbd>{}</kbd>", plain(gap));
  if (gaps.size() > kMostGaps)
    list.add(" … {} in all", gaps.size());
  return list;
}

static Html tabulateGaps(const Enumeration &enumeration) {
  Html rows("<tr><th>Processor<th>Elements<th>First address<th>Address gaps"
            "<th>Iteration gaps");
  for (const Enumeration::Processor &processor : enumeration.processors)
    rows.add("<tr><td>{}<td>{}<td>{}<td>{}<td>{}", plain(processor.coordinate),
             processor.elements, plain(processor.table.header.firstAddress),
             listGaps(processor.table.addressGaps),
             listGaps(processor.table.iterationGaps));
  return Html("<table class='list gaps'>{}</table>", rows);
}

static Html spellProgression(int64_t first, int64_t step, int64_t length) {
  if (length == 1)
    return Html("{}", plain(first));
  return Html("{}:{}:{}", plain(first), plain(first + step * (length - 1)),
              plain(step));
}

static Html tabulateSegments(const Enumeration &enumeration) {
  Html rows("<tr><th>Processor<th>Elements<th>Iterations → local addresses{}",
            enumeration.hasPartners ? " (source's processor)" : "");
  for (const Enumeration::Processor &processor : enumeration.processors) {
    rows.add("<tr><td>{}<td>{}<td>", plain(processor.coordinate),
             processor.elements);
    for (const Segment &segment : processor.segments)
      rows.add("<kbd>{} → {}{}</kbd>",
               spellProgression(segment.iteration, segment.iterationStep,
                                segment.length),
               spellProgression(segment.address, segment.addressStep,
                                segment.length),
               enumeration.hasPartners ? " (" + plain(segment.partner) + ")"
                                       : "");
    if (processor.hasMoreSegments)
      rows.add(" …");
  }
  return Html("<table class='list sets'>{}</table>", rows);
}

static Html describeMethod(const Enumeration &enumeration) {
  auto nameOf = [](View view) {
    return view == View::VirtualBlock ? "virtual-block" : "virtual-cyclic";
  };
  switch (enumeration.form) {
  case Enumeration::Form::Runs:
    return Html("the runs that the loops find, with nothing prepared");
  case Enumeration::Form::Tables:
    if (enumeration.tableMethod == TableMethod::ClosedForm)
      return Html("delta tables, built in closed form");
    return Html("delta tables, built by {}",
                enumeration.tableMethod == TableMethod::Sorting
                    ? "sorting"
                    : "a lattice scan");
  case Enumeration::Form::Sets:
    if (!enumeration.hasPartners)
      return Html("local sets, in the {} view",
                  nameOf(enumeration.setMethod.target));
    return Html("receive sets, where the target's {} view meets the source's "
                "{} view",
                nameOf(enumeration.setMethod.target),
                nameOf(enumeration.setMethod.source));
  }
  llvm_unreachable("unknown form");
}

static Html describeDimension(const Enumeration &enumeration,
                              const Operand &operand, size_t dimension) {
  Html text("<p><code>{}</code>{}: {}.", operand.array.name,
            operand.subscripts.size() > 1 ? Html(", dimension {}", dimension)
                                          : Html(),
            describeMethod(enumeration));
  if (enumeration.processors.empty())
    return Html("{} At up to {} steps a processor they are too long to "
                "show.</p>",
                text, enumeration.steps);
  if (enumeration.hasMoreProcessors)
    text.add(" These are the first {} processors that own an element.",
             enumeration.processors.size());
  return Html("{}</p><div class=scroll>{}</div>\n", text,
              enumeration.form == Enumeration::Form::Tables
                  ? tabulateGaps(enumeration)
                  : tabulateSegments(enumeration));
}

Html explain::describeEnumeration(const Statement &statement) {
  const Operand &target = statement.operands.front();
  const Operand *source = statement.getCopiedSource();
  Html targets;
  Html sources;
  for (auto [axis, dimension] : target.dimensionOfAxis) {
    std::optional<Section> other;
    if (source)
      other = source->section(source->dimensionOfAxis.at(axis));
    Enumeration own(statement.strategy, target.section(dimension), other);
    targets.add("{}", describeDimension(own, target, dimension));
    if (other && !own.hasPartners)
      sources.add("{}",
                  describeDimension({statement.strategy, *other, {}}, *source,
                                    source->dimensionOfAxis.at(axis)));
  }
  return Html("{}{}", targets, sources);
}

//===----------------------------------------------------------------------===//
// Auto
//===----------------------------------------------------------------------===//

using Route = AutoPlan::Route;
using Effort = ProgramOptions::Effort;

static Html row(llvm::StringRef topic, const Html &choice, const Html &reason) {
  return Html("<tr><th>{}<td>{}<td>{}", topic, choice, reason);
}

static Html describeRoute(const AutoPlan &plan) {
  auto route = [](llvm::StringRef choice, llvm::StringRef reason) {
    return row("Route", Html("{}", choice), Html("{}", reason));
  };
  switch (plan.route) {
  case Route::Fill:
    return route("Local stores", "A scalar needs no partner.");
  case Route::Nothing:
    return route("Nothing runs", "Both sides are the same elements.");
  case Route::OwnCopy:
    return route("A local copy", "Every rank holds the whole source.");
  case Route::SharedMemory:
    return route("One copy, from the owner's storage",
                 "The ranks of a node share their arrays' memory, and the "
                 "sections do not overlap. Other nodes get messages.");
  case Route::Overlapping:
    return route("Pack everything, send, then store",
                 "The sections overlap, so the whole source is read first.");
  case Route::Wrapped:
    return route("Messages", "A memref is private to its rank.");
  }
  llvm_unreachable("unknown route");
}

static Html describeTiles(llvm::StringRef topic, const AutoPlan::Tiles &tiles) {
  Html choice("{} of {} iterations", counted(tiles.count, "tile"),
              shapeOf(tiles.lengths));
  Html reason("A tile's pattern may have {} pieces", kMaxTilePieces);
  if (tiles.bytes != kNever)
    reason.add(", and a rank's part {}, to stay in the cache while it is sent",
               sizeOf(tiles.bytes));
  return row(topic, choice, Html("{}.", reason));
}

static Html describePattern(const AutoPlan &plan) {
  Html reason("The target's owners repeat every {}",
              counted(plan.targetPeriod, "iteration"));
  if (plan.route != Route::Fill)
    reason.add(", the source's every {}", plan.sourcePeriod);
  const char *repeated = "nothing repeated";
  if (plan.cut == Pattern::Cut::WholePeriod)
    repeated = "one period, repeated";
  else if (plan.cut == Pattern::Cut::OwnBlocks)
    repeated = "the source's period, repeated in each block of the target";
  else if (plan.cut == Pattern::Cut::OtherBlocks)
    repeated = "the target's period, repeated in each block of the source";
  return row(
      "Pattern",
      Html("{}: {}", counted(plan.pattern.pieces.size(), "piece"), repeated),
      Html("{}. No other way to cover the {} of a line is estimated to "
           "be shorter.",
           reason, counted(plan.pattern.count, "element")));
}

static Html describeProgram(const AutoPlan &plan) {
  Html choice;
  for (auto [elements, way] : {std::pair(plan.census.inRuns, "in runs"),
                               {plan.census.inWindows, "in vector windows"},
                               {plan.census.oneByOne, "one by one"}})
    if (elements != 0)
      choice.add("{}{} {}", choice.empty() ? "" : ", ", elements, way);

  Html reason;
  if (plan.census.inRuns != 0)
    reason.add("A run is contiguous on both sides and fills a vector. ");
  if (plan.options.effort == Effort::Quick)
    reason.add("Elements of {} bytes do not tile a vector.",
               plan.options.elementBytes);
  else if (plan.census.inWindows == 0 && plan.census.oneByOne != 0)
    reason.add("Too few of the others share a {}-byte vector for a window to "
               "be quicker.",
               plan.options.vectorBytes);
  else if (plan.census.inWindows != 0)
    reason.add("A window writes one {}-byte vector by masks and permutes. "
               "Windows pay from {} elements on, and the tile has {}, so {}.",
               plan.options.vectorBytes, plan.elementsToPay, plan.tileElements,
               plan.tileElements >= plan.elementsToPay
                   ? "they are built at once"
                   : "strided loops serve until more have passed or the "
                     "statement runs again");
  return row("Elements", choice, reason);
}

static Html describeStores(const AutoPlan &plan) {
  bool exceeds = plan.targetBytes > plan.cacheBytes;
  return row("Stores",
             Html("{}", plan.options.streams() ? "Past the caches, where they "
                                                 "fill cache lines"
                                               : "Through the caches"),
             Html("A rank writes up to {}, which {} its {} of this machine's "
                  "last cache.",
                  sizeOf(plan.targetBytes), exceeds ? "exceeds" : "fits in",
                  sizeOf(plan.cacheBytes)));
}

Html explain::describeAutoPlan(const Statement &statement,
                               const Machine &machine, int64_t rank) {
  AutoPlan plan(statement, machine, rank);
  Html rows = describeRoute(plan);
  if (plan.route == Route::Nothing)
    return Html("<table class='list plan'>{}</table>\n", rows);
  rows.add("{}", describeTiles("Tiles", plan.tiles));
  if (plan.tilesBetweenNodes &&
      plan.tilesBetweenNodes->lengths != plan.tiles.lengths)
    rows.add("{}", describeTiles("Between nodes", *plan.tilesBetweenNodes));
  return Html("<table class='list plan'>{}{}{}{}</table><p class=note>The "
              "pattern and the elements are those of one line of the first "
              "tile on rank {}, along the section's first dimension.</p>\n",
              rows, describePattern(plan), describeProgram(plan),
              describeStores(plan), plain(rank));
}
