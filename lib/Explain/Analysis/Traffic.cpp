//===- Traffic.cpp - Who works, and who sends what to whom ----------------===//
//
// What two ranks share is the product, over the axes, of the iterations that
// their coordinates share.
//
//===----------------------------------------------------------------------===//

#include "Traffic.h"

#include "hpf/Layout/Pattern.h"
#include "hpf/Layout/Pieces.h"
#include "llvm/ADT/STLExtras.h"

#include <map>

using namespace hpf;
using namespace hpf::explain;
using namespace hpf::layout;

constexpr int64_t kMatrixSide = 32;
/// A step takes some tens of nanoseconds. The larger limit is for results that
/// have no cheaper form.
constexpr int64_t kCheapSteps = int64_t{1} << 20;
constexpr int64_t kMaxSteps = int64_t{1} << 22;

std::vector<Range> explain::binRanks(int64_t ranks, int64_t limit) {
  int64_t width = ceilDiv(ranks, limit);
  std::vector<Range> bins;
  for (int64_t begin = 0; begin < ranks; begin += width)
    bins.push_back({begin, std::min(begin + width, ranks)});
  return bins;
}

Load::Load(const Operand &operand, int64_t ranks) {
  for (int64_t rank = 0; rank < ranks; ++rank)
    total += elements.emplace_back(operand.countOwned(rank));
}

int64_t Load::busiestOf(Range ranks) const {
  return std::max_element(elements.begin() + ranks.begin,
                          elements.begin() + ranks.end) -
         elements.begin();
}

double Load::mean() const {
  return static_cast<double>(total) / static_cast<double>(elements.size());
}

double Load::imbalance() const {
  return static_cast<double>(elements[busiest()]) / mean();
}

namespace {
/// So many elements come from a rank.
struct Share {
  int64_t partner;
  int64_t elements;
};

/// Two sections of equal length, which is not 0.
class Overlap {
public:
  Overlap(const Section &target, const Section &source)
      : sections{target, source} {
    for (size_t side : {0, 1})
      for (View view : {View::VirtualBlock, View::VirtualCyclic})
        if (int64_t pieces = estimatePieces(sections[side], view);
            pieces < pairSteps) {
          pairSteps = pieces;
          splitSide = side;
          splitView = view;
        }
    scanSteps =
        Pattern::estimate(sections[0], sections[1], sections[0].count).pieces;
  }

  int64_t senders() const { return sections[1].dimension.processors; }
  int64_t getPairSteps() const { return pairSteps; }
  int64_t getRowSteps() const {
    return std::min(scanSteps, saturatingMul(pairSteps, senders()));
  }

  int64_t countOwned(int64_t receiver) const {
    return sections[0].countOwned(receiver, {0, sections[0].count});
  }
  int64_t countShared(int64_t receiver, int64_t sender) const;
  /// Adds to what the receiver gets from each sender.
  void addRow(int64_t receiver, std::map<int64_t, int64_t> &row) const;

private:
  std::array<Section, 2> sections;
  /// The side and the view with the fewest pieces.
  size_t splitSide = 0;
  View splitView = View::VirtualBlock;
  int64_t pairSteps = kNever;
  int64_t scanSteps = 0;
};

/// One axis that the source follows. A target that does not follow it, as that
/// of a product does not the inner one, needs all of it.
class Axis {
public:
  Axis(const Operand &target, const Operand &source, size_t axis);

  int64_t receiverOf(int64_t rank) const {
    return rank / receiverStride % receivers;
  }
  int64_t senderOf(int64_t rank) const { return rank / senderStride % senders; }

  /// Adds up a member function of `Overlap`.
  Total sum(auto function, auto... arguments) const {
    Total total = 0;
    for (const Overlap &overlap : overlaps)
      total += (overlap.*function)(arguments...);
    return total;
  }

  const std::map<int64_t, int64_t> &getRow(int64_t receiver);

  int64_t receivers;
  int64_t senders;
  int64_t receiverStride = 1;
  int64_t senderStride;

private:
  /// A shift has from none to two.
  std::vector<Overlap> overlaps;
  std::map<int64_t, std::map<int64_t, int64_t>> rows;
};

/// The sender-by-receiver matrix, by single ranks.
class Exchange {
public:
  Exchange(const Operand &target, const Operand &source) : source(source) {
    for (size_t axis : llvm::make_first_range(source.dimensionOfAxis))
      axes.emplace_back(target, source, axis);
  }

  /// About how long `countKept` and `listShares` take for so many receivers.
  Total stepsToCountKept(int64_t receivers) const;
  Total stepsToListShares(int64_t receivers) const;

  /// In these the receiver owns part of the target.
  int64_t countNeeded(int64_t receiver) const;
  int64_t countKept(int64_t receiver) const;
  std::vector<Share> listShares(int64_t receiver);

private:
  const Operand &source;
  std::vector<Axis> axes;
};
} // namespace

/// Each piece of one side is a regular section of the other.
int64_t Overlap::countShared(int64_t receiver, int64_t sender) const {
  std::array<int64_t, 2> owners = {receiver, sender};
  const Section &other = sections[1 - splitSide];
  PieceCursor pieces(sections[splitSide], splitView, {0, other.count});
  pieces.start(owners[splitSide]);
  int64_t shared = 0;
  while (std::optional<Piece> piece = pieces.next()) {
    int64_t size = piece->size();
    Section part = {other.dimension, other.index(piece->first),
                    size == 1 ? 1 : other.stride * piece->step, size};
    shared += part.countOwned(owners[1 - splitSide], {0, size});
  }
  return shared;
}

void Overlap::addRow(int64_t receiver, std::map<int64_t, int64_t> &row) const {
  if (getRowSteps() == scanSteps) {
    Pattern pattern = Pattern::scan(sections[0], receiver, sections[1],
                                    {0, sections[0].count});
    for (const Pattern::Partner &partner : pattern.partners)
      row[sections[1].owner(partner.firstIteration)] += partner.count;
    return;
  }
  for (int64_t sender = 0; sender < senders(); ++sender)
    if (int64_t shared = countShared(receiver, sender))
      row[sender] += shared;
}

Axis::Axis(const Operand &target, const Operand &source, size_t axis) {
  size_t dimension = source.dimensionOfAxis.at(axis);
  Section read = source.section(dimension);
  int64_t count = read.count;
  Section written = {Dimension::undistributed(count), 0, 1, count};
  if (auto found = target.dimensionOfAxis.find(axis);
      found != target.dimensionOfAxis.end()) {
    written = target.section(found->second);
    receiverStride = target.array.rankStrides[found->second];
  }
  receivers = written.dimension.processors;
  senders = read.dimension.processors;
  senderStride = source.array.rankStrides[dimension];

  auto addShifted = [&](int64_t amount) {
    if (amount <= -count || amount >= count)
      return;
    int64_t length = count - std::abs(amount);
    auto from = [&](const Section &section, int64_t position) {
      return Section{section.dimension,
                     section.index(std::max<int64_t>(position, 0)),
                     length == 1 ? 1 : section.stride, length};
    };
    overlaps.emplace_back(from(written, -amount), from(read, amount));
  };
  Shift shift =
      source.shift && source.shift->axis == axis ? *source.shift : Shift();
  if (shift.isCircular) {
    shift.amount = floorMod(shift.amount, count);
    addShifted(shift.amount - count);
  }
  addShifted(shift.amount);
}

const std::map<int64_t, int64_t> &Axis::getRow(int64_t receiver) {
  auto [found, isNew] = rows.try_emplace(receiver);
  if (isNew)
    for (const Overlap &overlap : overlaps)
      overlap.addRow(receiver, found->second);
  return found->second;
}

Total Exchange::stepsToCountKept(int64_t receivers) const {
  Total steps = 0;
  for (const Axis &axis : axes)
    steps += axis.sum(&Overlap::getPairSteps) * receivers;
  return steps;
}

Total Exchange::stepsToListShares(int64_t receivers) const {
  Total steps = 0;
  Total shares = receivers;
  for (const Axis &axis : axes) {
    Total rowSteps = axis.sum(&Overlap::getRowSteps);
    steps += rowSteps * std::min(receivers, axis.receivers);
    shares *= std::min<Total>(rowSteps, axis.senders);
  }
  return std::max(steps, shares);
}

int64_t Exchange::countNeeded(int64_t receiver) const {
  int64_t needed = 1;
  for (const Axis &axis : axes)
    needed *= axis.sum(&Overlap::countOwned, axis.receiverOf(receiver));
  return needed;
}

int64_t Exchange::countKept(int64_t receiver) const {
  if (source.countOwned(receiver) == 0)
    return 0;
  int64_t kept = 1;
  for (const Axis &axis : axes)
    kept *= axis.sum(&Overlap::countShared, axis.receiverOf(receiver),
                     axis.senderOf(receiver));
  return kept;
}

std::vector<Share> Exchange::listShares(int64_t receiver) {
  std::vector<Share> shares = {
      {source.baseRank() + source.array.grid.replicaFor(receiver), 1}};
  for (Axis &axis : axes) {
    std::vector<Share> inner = std::exchange(shares, {});
    for (auto [sender, elements] : axis.getRow(axis.receiverOf(receiver)))
      for (Share share : inner)
        shares.push_back({share.partner + sender * axis.senderStride,
                          share.elements * elements});
  }
  return shares;
}

static void fillMatrix(Traffic &traffic, Exchange &exchange, const Load &load) {
  int64_t width = traffic.senders.front().size();
  traffic.matrix.assign(traffic.senders.size(),
                        std::vector<Total>(traffic.receivers.size()));
  for (auto [column, ranks] : llvm::enumerate(traffic.receivers)) {
    for (int64_t receiver = ranks.begin; receiver < ranks.end; ++receiver) {
      if (load.elements[receiver] == 0)
        continue;
      int64_t partners = 0;
      for (Share share : exchange.listShares(receiver)) {
        traffic.matrix[share.partner / width][column] += share.elements;
        partners += share.partner == receiver ? 0 : 1;
      }
      traffic.pairs += partners;
      traffic.mostPartners = std::max(traffic.mostPartners, partners);
    }
  }
}

Traffic::Traffic(const Operand &target, const Load &load, const Operand &source)
    : senders(binRanks(std::ssize(load.elements), kMatrixSide)),
      receivers(senders) {
  if (source.count() == 0) {
    moved = 0;
    return;
  }
  Exchange exchange(target, source);
  std::vector<int64_t> working;
  for (int64_t rank = 0; rank < std::ssize(load.elements); ++rank)
    if (load.elements[rank] != 0)
      working.push_back(rank);
  int64_t count = std::ssize(working);

  for (int64_t rank : working)
    needed += exchange.countNeeded(rank);
  if (exchange.stepsToCountKept(count) <= kMaxSteps) {
    moved = needed;
    for (int64_t rank : working)
      *moved -= exchange.countKept(rank);
  }

  isSample =
      count > kMatrixSide && exchange.stepsToListShares(count) > kCheapSteps;
  if (isSample)
    for (Range &bin : receivers) {
      int64_t rank = load.busiestOf(bin);
      bin = {rank, rank + 1};
    }
  if (exchange.stepsToListShares(std::min(count, kMatrixSide)) <= kMaxSteps)
    fillMatrix(*this, exchange, load);
}
