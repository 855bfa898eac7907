//===- Page.cpp - Statements and whole reports ----------------------------===//

#include "hpf/Explain/Render.h"

#include "Parts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace hpf;
using namespace hpf::explain;

/// Once a page is this long, the remaining statements are only listed.
constexpr size_t kMaxDetailBytes = size_t{640} << 10;

static constexpr char kStyle[] =
#include "Style.inc"
    ;

static std::string getStyleElement() {
  return std::string("<style>") + kStyle + "</style>";
}

static Html locate(const Place &place) {
  return place.line == 0 ? Html("{}", place.file)
                         : Html("{}:{}", place.file, plain(place.line));
}

static llvm::StringRef summarize(const Statement &statement) {
  return statement.operands.empty()
             ? llvm::StringRef(statement.place.text).split('\n').first
             : statement.summary;
}

namespace {
/// One statement, with the figures that the page's index repeats.
class Explanation {
public:
  Explanation(const Statement &statement, const Machine &machine);

  Html renderBody() const;
  Html renderIndexCells() const;

private:
  Html renderFigures(const Load &work) const;
  Html renderTraffic(const Load &work) const;
  Html renderStrategy(const Load &work) const;

  const Statement &statement;
  const Machine &machine;
  /// Absent if there is an obstacle, or no element.
  std::optional<Load> load;
  /// For each operand after the first.
  std::vector<Traffic> traffic;
  Html movedBytes;
};
} // namespace

Explanation::Explanation(const Statement &statement, const Machine &machine)
    : statement(statement), machine(machine) {
  if (statement.operands.empty() || statement.operands.front().count() == 0)
    return;
  const Operand &home = statement.operands.front();
  load.emplace(home, machine.ranks);
  std::optional<Total> bytes = 0;
  for (const Operand &source : llvm::drop_begin(statement.operands)) {
    std::optional<Total> moved =
        traffic.emplace_back(home, *load, source).moved;
    if (bytes && moved)
      *bytes += *moved * source.array.elementBytes;
    else
      bytes.reset();
  }
  movedBytes = Html("{}", bytes ? sizeOf(*bytes) : "not counted");
}

Html Explanation::renderIndexCells() const {
  if (load)
    return Html("<td>{}<td>{}<td>{}", statement.operands.front().count(),
                movedBytes, load->imbalance());
  if (statement.obstacle.empty())
    return Html("<td>0<td><td>");
  return Html("<td colspan=3 class=note>{}",
              statement.missingFlags.empty() ? "not shown" : "needs values");
}

Html Explanation::renderFigures(const Load &work) const {
  return Html("<dl class=figures><div><dt>Elements<dd>{}</div>"
              "<div><dt>From other ranks<dd>{}</div>"
              "<div><dt>Load imbalance<dd>{}</div>"
              "<div><dt>Strategy<dd>{}</div></dl>\n",
              statement.operands.front().count(), movedBytes, work.imbalance(),
              statement.strategy);
}

Html Explanation::renderTraffic(const Load &work) const {
  Html parts;
  for (auto [source, flow] :
       llvm::zip_equal(llvm::drop_begin(statement.operands), traffic))
    parts.add("<div><h3>Who sends <code>{}</code> to whom</h3>{}</div>",
              traffic.size() == 1 ? source.array.name : source.spell(),
              drawTraffic(flow, source.array.elementBytes));
  return Html("<div class=columns>{}<div><h3>Load</h3>{}</div></div>", parts,
              drawLoad(work));
}

Html Explanation::renderStrategy(const Load &work) const {
  bool isAuto = statement.strategy == "auto";
  Html enumeration = describeEnumeration(statement);
  Html text;
  if (!isAuto && !enumeration.empty())
    text.add("<h3>How {} finds the elements</h3>{}", statement.strategy,
             enumeration);
  if (statement.kind != Statement::Kind::Compute)
    text.add("<h3>What auto {}, and why</h3>{}",
             isAuto ? "chose" : "would choose",
             describeAutoPlan(statement, machine, work.busiest()));
  if (isAuto && !enumeration.empty())
    text.add(
        "<h3>The same elements as delta tables, which lsu would walk</h3>{}",
        enumeration);
  return text;
}

Html Explanation::renderBody() const {
  Html body("<header><p class=place>{}</p><h2>{}</h2></header>",
            locate(statement.place), summarize(statement));
  if (!statement.place.text.empty())
    body.add("<pre>{}</pre>", statement.place.text);
  if (!statement.circumstances.empty())
    body.add("<p class=circumstances>{}</p>",
             llvm::join(statement.circumstances, " "));
  if (!statement.obstacle.empty()) {
    Html flags;
    for (const std::string &flag : statement.missingFlags)
      flags.add("{} <code>{}</code>", flags.empty() ? " Add" : "", flag);
    return Html("{}<p class=obstacle>{}{}</p>\n", body, statement.obstacle,
                flags);
  }
  if (!load)
    return Html("{}<p>The section is empty, so no rank has work.</p>\n", body);

  Html maps;
  for (const Operand &operand : statement.operands)
    maps.add("{}", drawOwnership(operand, /*marksSection=*/true));
  if (statement.uncounted)
    maps.add("{}", drawOwnership(*statement.uncounted, /*marksSection=*/true));
  if (!statement.remark.empty())
    body.add("<p class=remark>{}</p>", statement.remark);
  return Html("{}{}<h3>Who owns what <small>(the section is boxed)</small></h3>"
              "<div class=maps>{}</div>{}{}",
              body, renderFigures(*load), maps, renderTraffic(*load),
              renderStrategy(*load));
}

static std::string makeFragment(const Html &contents) {
  return getStyleElement() + Html("<div class=hpf>{}</div>", contents).str();
}

std::string explain::renderStatement(const Statement &statement,
                                     const Machine &machine) {
  return makeFragment(Html("<section>{}</section>",
                           Explanation(statement, machine).renderBody()));
}

std::string explain::renderOwnership(const Array &array) {
  return makeFragment(
      drawOwnership(Operand::whole(array), /*marksSection=*/false));
}

std::string explain::renderPage(const Report &report) {
  Html index;
  Html sections;
  for (auto [number, statement] : llvm::enumerate(report.statements)) {
    std::string line = plain(statement.place.line);
    if (sections.str().size() > kMaxDetailBytes) {
      index.add(
          "<tr><td>{0}<td><code>{1}</code><td colspan=3 class=note>the page "
          "is full; add --line={0}",
          line, summarize(statement));
      continue;
    }
    Explanation explanation(statement, report.machine);
    index.add("<tr><td>{}<td><a href=#s{}><code>{}</code></a>{}", line,
              plain(number), summarize(statement),
              explanation.renderIndexCells());
    sections.add("<section id=s{}>{}</section>\n", plain(number),
                 explanation.renderBody());
  }
  if (index.empty())
    index.add("<p>The program has no array statements.</p>");
  else
    index = Html("<div class=scroll><table class='list index'><tr><th>Line"
                 "<th>Statement<th>Elements<th>From other ranks<th>Imbalance{}"
                 "</table></div>",
                 index);

  Html settings;
  for (const auto &[name, value] : report.settings)
    settings.add("<li>{} <b>{}</b>", name, value);
  Html head("<!DOCTYPE html>\n<html lang=en><meta charset=utf-8>"
            "<meta name=viewport content='width=device-width'>"
            "<meta http-equiv=Content-Security-Policy content=\"default-src "
            "'none'; style-src 'unsafe-inline'\"><title>{}</title>",
            report.title);
  Html body("<body class='hpf page'><h1>{}</h1><ul class=settings>{}</ul>"
            "<section>{}</section>\n{}</body></html>\n",
            report.title, settings, index, sections);
  return head.str() + getStyleElement() + body.str();
}
