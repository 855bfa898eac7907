//===- Maps.cpp - Pictures of who owns what -------------------------------===//

#include "../Analysis/Ownership.h"
#include "Parts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace hpf;
using namespace hpf::explain;
using namespace hpf::layout;

/// The style sheet has this many.
constexpr int64_t kColours = 12;

/// The numbers of `window`, and nothing wherever some of `range` are left out.
static std::vector<std::optional<int64_t>> withGaps(const Window &window,
                                                    Range range) {
  std::vector<std::optional<int64_t>> entries;
  for (int64_t number : window) {
    if (number != range.begin)
      entries.emplace_back();
    entries.emplace_back(number);
    range.begin = number + 1;
  }
  return entries;
}

//===----------------------------------------------------------------------===//
// Mappings
//===----------------------------------------------------------------------===//

static Html describeAlignment(const TemplateAxis &axis) {
  if (axis.dimension == TemplateAxis::kReplicated)
    return Html("a copy in every cell");
  if (axis.dimension == TemplateAxis::kFixedCell)
    return Html("all in cell {}", plain(axis.alignOffset));
  Html text("dimension {}", axis.dimension);
  if (axis.alignStride == 1 && axis.alignOffset == 0)
    return text;
  text.add(", element <i>i</i> in cell ");
  if (axis.alignStride != 1)
    text.add("{}", axis.alignStride == -1 ? "-" : plain(axis.alignStride));
  text.add("<i>i</i>");
  if (axis.alignOffset != 0)
    text.add(" {} {}", axis.alignOffset < 0 ? "−" : "+",
             plain(std::abs(axis.alignOffset)));
  return text;
}

static Html describeMapping(const Array &array) {
  Html text("{} of {}", shapeOf(array.getExtents()), array.elementType);
  for (const TemplateAxis &axis : array.axes)
    if (axis.format != Format::Undistributed)
      text.add("; {}: {}({}) on {}", describeAlignment(axis),
               axis.format == Format::Cyclic ? "cyclic" : "block",
               plain(axis.effectiveBlockSize()),
               counted(axis.processors, "processor"));
  if (int64_t copies = array.grid.countReplicas(); copies > 1)
    text.add("; <b>{} copies</b>", copies);
  return text;
}

/// The ranks that hold a part, whose coordinates contribute `base`.
static Html nameHolders(const std::vector<int64_t> &replicas, int64_t base) {
  constexpr size_t kMostNamed = 4;
  auto nameAt = [&](int64_t replica) { return plain(base + replica); };
  if (replicas.size() > kMostNamed)
    return Html("ranks {}, {}, …, {}", nameAt(replicas[0]), nameAt(replicas[1]),
                nameAt(replicas.back()));
  return Html("rank{} {}", replicas.size() == 1 ? "" : "s",
              llvm::join(llvm::map_range(replicas, nameAt), ", "));
}

//===----------------------------------------------------------------------===//
// One dimension
//===----------------------------------------------------------------------===//

static Html drawBlock(const CourseMap &map, const CourseMap::Panel &panel,
                      int64_t course, bool marksSection) {
  Html cells;
  for (auto offset : withGaps(panel.offsets, map.allOffsets)) {
    if (!offset)
      cells.add("<s>…</s>");
    else if (auto index = map.elementAt(course, panel.processor, *offset);
             !index)
      cells.add("<u></u>");
    else if (marksSection && selects(map.section, *index))
      cells.add("<b>{}</b>", plain(*index));
    else
      cells.add("<i>{}</i>", plain(*index));
  }
  return cells;
}

static Html drawCourses(const Operand &operand, bool marksSection) {
  constexpr size_t kMostColumns = 16;
  CourseMap map(operand);
  const Dimension &dimension = map.section.dimension;
  std::vector<int64_t> replicas = operand.array.grid.listReplicas();
  Html panels;
  int64_t next = 0;
  for (const CourseMap::Panel &panel : map.panels) {
    if (std::exchange(next, panel.processor + 1) != panel.processor)
      panels.add("<s>…</s>");
    Html cells;
    for (std::optional<int64_t> course : withGaps(map.courses, map.allCourses))
      cells.add("{}", course ? drawBlock(map, panel, *course, marksSection)
                             : Html("<s class=row>⋮</s>"));

    size_t columns = withGaps(panel.offsets, map.allOffsets).size();
    Html held = counted(dimension.localExtent(panel.processor), "element");
    if (marksSection)
      held =
          Html("{} of {}",
               map.section.countOwned(panel.processor, {0, map.section.count}),
               dimension.localExtent(panel.processor));
    panels.add(
        "<div class='panel c{}'><h5>{}</h5><div class=cells "
        "style='--columns:{}'>{}</div><p>{}</p></div>",
        panel.processor % kColours,
        nameHolders(replicas, panel.processor * operand.array.rankStrides[0]),
        map.allCourses.size() == 1 ? std::min(columns, kMostColumns) : columns,
        cells, held);
  }

  Html caption;
  if (std::abs(dimension.alignStride) != 1)
    caption.add("A dot is a cell without an element, which takes no storage. ");
  if (!map.isWhole)
    caption.add("This is a window on {} of {}; “…” marks what is left out.",
                counted(map.allCourses.size(), "course"),
                counted(dimension.processors, "block"));
  return Html("<div class=panels>{}</div><p class=note>{}</p>", panels,
              caption);
}

//===----------------------------------------------------------------------===//
// More dimensions
//===----------------------------------------------------------------------===//

static Html drawPlane(const Operand &operand, bool marksSection) {
  PlaneMap map(operand);
  auto entriesOf = [&](size_t side) {
    return withGaps(map.windows[side],
                    {0, map.sections[side].dimension.extent});
  };
  std::vector<std::optional<int64_t>> columns = entriesOf(1);
  Html table("<tr><th>");
  for (std::optional<int64_t> column : columns)
    table.add("<th><span>{}</span>", column ? plain(*column) : "");

  // Colours go by first appearance, since neighbours' ranks may lie far apart.
  llvm::DenseMap<int64_t, int64_t> colours;
  for (std::optional<int64_t> row : entriesOf(0)) {
    if (!row) {
      table.add("<tr class=gap><th>⋮");
      continue;
    }
    table.add("<tr><th>{}", plain(*row));
    for (std::optional<int64_t> column : columns) {
      if (!column) {
        table.add("<td class=gap>…");
        continue;
      }
      int64_t owner = map.ownerAt(*row, *column);
      int64_t colour =
          operand.array.grid.size() <= kColours
              ? owner
              : colours.try_emplace(owner, colours.size()).first->second;
      bool isMarked = marksSection && selects(map.sections[0], *row) &&
                      selects(map.sections[1], *column);
      table.add("<td class=c{}>{}", colour % kColours,
                isMarked ? Html("<b>{}</b>", plain(owner))
                         : Html("{}", plain(owner)));
    }
  }

  Html caption("Dimension {} runs down and dimension {} across",
               map.dimensions[0], map.dimensions[1]);
  for (auto [dimension, index] : llvm::enumerate(map.fixed))
    if (index)
      caption.add("; dimension {} is at {}", dimension, plain(*index));
  caption.add(". A cell gives the {}rank that holds it.",
              operand.array.grid.countReplicas() > 1 ? "lowest " : "");
  if (!map.isWhole)
    caption.add(" This is a window; “…” marks what is left out.");
  return Html("<div class=scroll><table class='plane{}'>{}</table></div>"
              "<p class=note>{}</p>",
              map.sections[1].dimension.extent > 100 ? " long" : "", table,
              caption);
}

Html explain::drawOwnership(const Operand &operand, bool marksSection) {
  Html picture;
  if (operand.count() != 0)
    picture = operand.subscripts.size() == 1
                  ? drawCourses(operand, marksSection)
                  : drawPlane(operand, marksSection);
  return Html("<figure class=map><figcaption><code>{}</code> <span>{}</span>"
              "</figcaption>{}</figure>\n",
              marksSection ? operand.spell() : operand.array.name,
              describeMapping(operand.array), picture);
}
