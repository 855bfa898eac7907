//===- Pattern.h - What one processor shares with its partners --*- C++ -*-===//

#ifndef HPF_LAYOUT_PATTERN_H
#define HPF_LAYOUT_PATTERN_H

#include "hpf/Layout/Section.h"

#include <compare>
#include <vector>

namespace hpf::layout {

/// The iterations of a range that one processor owns in its own section, in
/// ascending order, each with its owner in another section of the same length.
/// What repeats is listed once.
///
/// Iterations count from the start of the range, own addresses from that of
/// the first iteration listed, and a partner's addresses from that of its
/// first iteration. So ranges with equal `Phase`s have the same pattern.
struct Pattern {
  /// The ways to find what repeats.
  enum class Cut : uint8_t {
    /// Nothing does, or too seldom to be worth it.
    None,
    /// The common period of both sections.
    WholePeriod,
    /// The other section's period, inside each own block.
    OwnBlocks,
    /// The own section's period, inside each block of the other.
    OtherBlocks,
  };

  struct Estimate {
    Cut cut;
    int64_t pieces;
  };

  struct Phase {
    int64_t own;
    int64_t other;
    int64_t length;

    auto operator<=>(const Phase &) const = default;
  };

  struct Partner {
    int64_t firstIteration;
    int64_t count;
    /// The own addresses of its first and last iterations.
    int64_t firstAddress;
    int64_t lastAddress;
  };

  /// Consecutive iterations inside one run of either section.
  struct Piece {
    /// An index into `partners`.
    int64_t slot;
    int64_t count;
    int64_t address;
    int64_t partnerAddress;
    /// How far `partnerAddress` moves with each lap of the stretch.
    int64_t partnerAdvance;
  };

  /// Pieces that occur `laps` times, each time `advance` own addresses on.
  struct Stretch {
    int64_t laps;
    int64_t advance;
    /// Indices into `pieces`.
    Range pieces;
  };

  /// The cut that gives the shortest pattern, and about how long that is on
  /// the busiest processor.
  static Estimate estimate(const Section &own, const Section &other,
                           int64_t length);

  /// `processor` owns some iteration of `range`.
  static Phase phaseOf(const Section &own, int64_t processor,
                       const Section &other, Range range);

  /// Takes time in proportion to the number of pieces.
  static Pattern scan(const Section &own, int64_t processor,
                      const Section &other, Range range);

  int64_t bytes() const;

  /// How far apart the addresses in a piece lie.
  int64_t stride = 1;
  int64_t partnerStride = 1;
  /// The number of iterations.
  int64_t count = 0;
  /// In order of their first iterations.
  std::vector<Partner> partners;
  std::vector<Stretch> stretches;
  std::vector<Piece> pieces;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_PATTERN_H
