//===- Charts.cpp - The load and the sender-by-receiver matrix ------------===//

#include "Parts.h"

#include "llvm/ADT/STLExtras.h"

using namespace hpf;
using namespace hpf::explain;
using namespace hpf::layout;

static double percent(double part, double whole) { return 100 * part / whole; }

Html explain::drawLoad(const Load &load) {
  constexpr int64_t kMostBars = 64;
  constexpr size_t kMostLabels = 12;
  int64_t ranks = std::ssize(load.elements);
  int64_t most = load.elements[load.busiest()];
  std::vector<Range> bins = binRanks(ranks, kMostBars);
  Html bars;
  Html labels;
  for (Range bin : bins) {
    int64_t elements = load.elements[load.busiestOf(bin)];
    bars.add("<i style='height:{}%' title='{}: {}'></i>",
             percent(elements, most), spanOf(bin), elements);
    if (bins.size() <= kMostLabels)
      labels.add("<span>{}</span>", spanOf(bin));
  }
  if (labels.empty())
    labels.add("<em>rank 0</em><em>{}</em>", plain(ranks - 1));

  Html caption("Rank {} has the most, {}; the least is {}, and the mean "
               "(dashed) {}.",
               plain(load.busiest()), counted(most, "element"),
               *llvm::min_element(load.elements),
               load.mean() < 1000 ? Html("{}", load.mean())
                                  : Html("{}", std::llround(load.mean())));
  if (int64_t idle = llvm::count(load.elements, 0))
    caption.add(" {} {} none.", counted(idle, "rank"),
                idle == 1 ? "has" : "have");
  if (bins.front().size() > 1)
    caption.add(" A bar shows the busiest of {} ranks.", bins.front().size());
  return Html("<figure class=load><div class=bars>{}<hr style='bottom:{}%'>"
              "</div><div class=labels>{}</div><p class=note>{}</p></figure>\n",
              bars, percent(load.mean(), most), labels, caption);
}

static Html drawMatrix(const Traffic &traffic) {
  constexpr int kShades = 4;
  constexpr size_t kMostWritten = 8;
  constexpr size_t kLabelSpacing = 4;
  bool isDense = traffic.senders.size() > kMostWritten;
  bool isBinned = traffic.senders.front().size() > 1;
  auto label = [&](size_t index, Range ranks) {
    return Html("<th title={}><span>{}</span>", spanOf(ranks),
                isDense && index % kLabelSpacing != 0 ? ""
                                                      : plain(ranks.begin));
  };
  Total most = 0;
  for (const std::vector<Total> &row : traffic.matrix)
    most = std::max(most, *llvm::max_element(row));

  Html table("<tr><th>");
  for (auto [column, ranks] : llvm::enumerate(traffic.receivers))
    table.add("{}", label(column, ranks));
  for (auto [sender, row] : llvm::enumerate(traffic.matrix)) {
    table.add("<tr>{}", label(sender, traffic.senders[sender]));
    for (auto [receiver, elements] : llvm::enumerate(row)) {
      Html shade("{}{}", sender == receiver && !isBinned ? "k" : "m",
                 1 + (elements * kShades - 1) / most);
      if (elements == 0)
        table.add("<td>");
      else if (isDense)
        table.add("<td class={} title={}>", shade, elements);
      else
        table.add("<td class={}>{}", shade, elements);
    }
  }

  Html caption("Senders run down and receivers across. ");
  if (traffic.isSample)
    caption.add("A row sums {0} senders. A column is a sample: the busiest "
                "receiver of {0}. ",
                traffic.senders.front().size());
  else if (isBinned)
    caption.add("A row or a column sums {} ranks. ",
                traffic.senders.front().size());
  else
    caption.add("The green diagonal stays in place. ");
  if (isDense)
    caption.add("The darkest cell has {}; point at a cell for its count.",
                counted(most, "element"));
  return Html("<div class=scroll><table class='matrix{}'>{}</table></div>"
              "<p class=note>{}</p>",
              isDense ? " dense" : "", table, caption);
}

Html explain::drawTraffic(const Traffic &traffic, int64_t elementBytes) {
  if (traffic.needed == 0)
    return Html("<p>No element is read.</p>");
  Html summary;
  if (traffic.moved == 0)
    summary.add("All {} needed are in place.",
                counted(traffic.needed, "element"));
  else if (traffic.moved)
    summary.add("{} of the {} needed come from another rank: {}.",
                *traffic.moved, counted(traffic.needed, "element"),
                sizeOf(*traffic.moved * elementBytes));
  if (traffic.pairs != 0 && traffic.isSample)
    summary.add(" A receiver in the sample has at most {}.",
                counted(traffic.mostPartners, "partner"));
  else if (traffic.pairs != 0)
    summary.add(" They go between {} of ranks, and a receiver has at most {}.",
                counted(traffic.pairs, "pair"),
                counted(traffic.mostPartners, "partner"));
  return Html("<figure class=traffic><p>{}</p>{}</figure>\n", summary,
              traffic.matrix.empty()
                  ? Html("<p class=note>The pattern is too long to count for "
                         "a matrix.</p>")
                  : drawMatrix(traffic));
}
