//===- Sets.h - Local, send and receive sets --------------------*- C++ -*-===//

#ifndef HPF_LAYOUT_SETS_H
#define HPF_LAYOUT_SETS_H

#include "hpf/Layout/Pieces.h"

#include <span>
#include <vector>

namespace hpf::layout {

/// What a processor does with the elements that it owns of a section.
enum class Duty : int64_t { Local, Sending, Receiving };

/// Asks for the sets of one processor in one dimension of a statement.
struct SetQuery {
  Section own;
  int64_t processor = 0;
  Duty duty = Duty::Local;
  /// The section of the partners; not read for local work.
  Section other;

  const Section &target() const { return duty == Duty::Sending ? other : own; }
  const Section &source() const {
    return duty == Duty::Receiving ? other : own;
  }
};

/// How sets are formed. The choice does not depend on the processor, so both
/// ends of a message put its elements in the same order.
struct SetMethod {
  View target = View::VirtualBlock;
  View source = View::VirtualBlock;
  /// Whether to solve for the offsets that meet, instead of trying each pair.
  bool solvesForOffsets = false;

  /// OSU: the views with the fewest pairs of pieces to try.
  static SetMethod cheapest(const SetQuery &query);

  /// CMU: the virtual-cyclic view, except for a section that is one interval on
  /// each processor or has fewer elements than offsets.
  static SetMethod cyclic(const SetQuery &query);

  /// About how many steps the set for one partner takes.
  int64_t cost(const SetQuery &query) const;
};

/// One piece of a set, with its addresses at both ends.
struct Segment {
  int64_t length = 0;
  int64_t iteration = 0;
  int64_t iterationStep = 0;
  int64_t address = 0;
  int64_t addressStep = 0;
  /// These are 0 for local work.
  int64_t partner = 0;
  int64_t partnerAddress = 0;
  int64_t partnerAddressStep = 0;
};

/// Computes the segments of a range of iterations, a few at a time, partner by
/// partner and with the target's pieces outermost. It owns no memory.
class SegmentCursor {
public:
  SegmentCursor(const SetQuery &query, SetMethod method, Range range);

  /// Returns how many segments it wrote, which is 0 only at the end.
  int64_t fill(std::span<Segment> segments);

private:
  /// Finds the addresses of pieces that have one step and one owner.
  class Locator {
  public:
    explicit Locator(const Section &section) : section(section) {}
    void forgetOwner() { base = step = std::nullopt; }
    int64_t addressOf(int64_t iteration);
    /// Returns 0 for a single element.
    int64_t stepOf(const Piece &piece);

  private:
    Section section;
    std::optional<int64_t> base;
    std::optional<int64_t> step;
  };

  std::optional<Piece> nextPiece();
  void startPartner();

  Duty duty;
  int64_t processor;
  int64_t partner = 0;
  int64_t partners;
  PieceCursor targets;
  PieceCursor sources;
  Meeting meeting;
  int64_t divisor;
  std::optional<Piece> target;
  Locator own;
  Locator other;
};

/// The segments of the whole section under `SetMethod::cheapest`.
std::vector<Segment> buildSets(const SetQuery &query);

/// CMU's local set in an unaligned array, as a recurrence that needs no
/// division. From one piece to the next, the first iteration grows by
/// `iterationGap` and its address by `addressGap`. If that iteration reaches
/// the period, both go back by their periods.
struct OffsetWalk {
  int64_t pieces = 0;
  int64_t firstIteration = 0;
  int64_t firstAddress = 0;
  int64_t iterationGap = 0;
  int64_t addressGap = 0;
  /// These are also the steps within a piece.
  int64_t iterationPeriod = 1;
  int64_t addressPeriod = 0;
  /// A piece that starts below `longerBelow` has one element more.
  int64_t leastLength = 0;
  int64_t longerBelow = 0;
};

OffsetWalk buildOffsetWalk(const Section &section, int64_t processor);

} // namespace hpf::layout

#endif // HPF_LAYOUT_SETS_H
