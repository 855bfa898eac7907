//===- Submatrix.cpp - A submatrix as distributed arrays ------------------===//

#include "Submatrix.h"

#include "../Runtime/Array.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::scalapack;

using Deal = Submatrix::Deal;

static bool isWhole(const Deal &deal) {
  return deal.source == Deal::kReplicated || deal.processes == 1;
}

/// By how much the first block is longer than the others.
static int64_t excessOf(const Deal &deal) {
  return isWhole(deal) ? 0 : std::max<int64_t>(deal.firstBlock - deal.block, 0);
}

/// The template cell of an index after the excess.
static int64_t cellOf(const Deal &deal, int64_t index) {
  return index + deal.block - deal.firstBlock + deal.source * deal.block;
}

int64_t Deal::heldBefore(int64_t index) const {
  if (isWhole(*this))
    return index;
  int64_t excess = std::min(excessOf(*this), index);
  Dimension rest = {.extent = index - excess,
                    .blockSize = block,
                    .processors = processes,
                    .alignOffset = cellOf(*this, excessOf(*this))};
  return (coordinate == source ? excess : 0) + rest.localExtent(coordinate);
}

int64_t Deal::countIrregular() const {
  return std::max<int64_t>(excessOf(*this) - first, 0);
}

/// Leaves out what does not matter to `part`, so that more calls share a plan.
static TemplateAxis axisFor(const Deal &deal, Range part, int64_t dimension) {
  if (isWhole(deal))
    return {.extent = deal.processes > 1 ? deal.processes : part.size(),
            .format = Format::Block,
            .processors = deal.processes,
            .dimension =
                deal.processes > 1 ? TemplateAxis::kReplicated : dimension};

  int64_t index = deal.first + part.begin;
  int64_t owner = deal.source;
  int64_t restOfBlock = part.size();
  int64_t block = part.size();
  if (index >= excessOf(deal)) {
    int64_t cell = cellOf(deal, index);
    owner = cell / deal.block % deal.processes;
    block = std::min(block, deal.block);
    restOfBlock = std::min(restOfBlock, deal.block - cell % deal.block);
  }
  int64_t offset = (owner + 1) * block - restOfBlock;
  return {.extent = offset + part.size(),
          .format = Format::Cyclic,
          .blockSize = block,
          .processors = deal.processes,
          .dimension = dimension,
          .alignOffset = offset};
}

Array Submatrix::wrap(const char *routine, int64_t elementBytes,
                      const std::array<Range, 2> &part) const {
  int64_t down = isTransposed ? 1 : 0;
  int64_t across = 1 - down;
  std::array<int64_t, 2> strides = {};
  strides[down] = 1;
  strides[across] = leadingDimension;

  char *start = nullptr;
  if (deals[0].coordinate >= 0) {
    start = static_cast<char *>(data);
    for (int64_t dimension : {down, across}) {
      const Deal &deal = along(dimension);
      start += deal.heldBefore(deal.first + part[dimension].begin) *
               strides[dimension] * elementBytes;
    }
  }
  // Ranks run along a grid's first axis, and BLACS numbers them along a row.
  return Array(runtime::wrapParts(routine, elementBytes,
                                  std::array{part[0].size(), part[1].size()},
                                  {axisFor(deals[1], part[across], across),
                                   axisFor(deals[0], part[down], down)},
                                  {start, strides, down}, ranks));
}
