//===- ComputePlan.h - How an elementwise statement runs --------*- C++ -*-===//
//
// An input that is not in place is fetched into a buffer that is aligned with
// the home. To bound the buffers the statement runs in rounds, and each buffer
// holds only the current one.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_COMPUTE_COMPUTEPLAN_H
#define HPF_LIB_RUNTIME_COMPUTE_COMPUTEPLAN_H

#include "../PlanCache.h"
#include "Placement.h"
#include "hpf/Layout/Rounds.h"

namespace hpf::runtime {

struct ComputePlan final : Plan {
  /// A dimension of the iterations.
  struct Axis {
    Axis(const layout::Section &home, int64_t coordinate,
         const layout::Rounds &rounds, size_t streamCount)
        : home(home), coordinate(coordinate), rounds(rounds),
          tracks(streamCount) {}

    /// Makes `round` the current one.
    void seek(int64_t next);

    layout::Section home;
    int64_t coordinate;
    layout::Rounds rounds;
    /// One for each stream.
    std::vector<layout::Track> tracks;

    int64_t round = -1;
    std::vector<layout::Range> ranges;
    /// What this rank owns of the round, and the first such iteration.
    std::vector<layout::Strip> strips;
    int64_t firstOwned = 0;
  };

  /// Holds the elements of an input, or the results of a reduction.
  struct Buffer {
    int64_t operand = 0;
    std::unique_ptr<Array> array;
    /// For each triplet, the dimension of the array and of the iterations.
    std::vector<std::pair<int64_t, int64_t>> triplets;
    /// Whether it holds all rounds at once.
    bool isWhole = false;
    int64_t capacity = 1;
    Window window;
  };

  /// An operand that is read or written where it is.
  struct Resident {
    int64_t operand;
    /// What the scalar subscripts add to its address, less its shift.
    int64_t offset;
  };

  /// Returns null after an error, or if there is nothing to do.
  static std::unique_ptr<ComputePlan> create(const char *site, Context &context,
                                             const ComputeRequest &request);

  /// Gives the buffer the window of the current round. Returns how many
  /// elements would precede that round in a buffer for all rounds.
  int64_t slide(Buffer &buffer) const;

  /// A box of `nest`.
  Box makeBox(const layout::Stream *streams) const;

  /// Whether this rank evaluates anything.
  bool takesPart = false;
  /// Whether a reduction has a target, but no values.
  bool onlyClears = false;
  bool bypassesCache = false;
  size_t streamCount = 0;
  /// In the order of their rounds' loops, from the innermost. The first
  /// `reducedAxes` are reduced.
  std::vector<Axis *> loops;
  size_t reducedAxes = 0;
  std::vector<Axis> axes;

  std::vector<Resident> residents;
  std::vector<Buffer> inputs;
  /// For a reduction with a target.
  std::optional<Buffer> results;
  /// The ranks whose partial results are merged, or none on a rank that needs
  /// no results.
  std::vector<int64_t> peers;
  int64_t ownPeer = 0;
  /// The place of each peer in this rank's node, or none unless all are in it.
  std::vector<int64_t> members;

  layout::Nest nest;
  /// Whether the statement is a single nest, which `nest` already holds.
  bool keepsNest = false;

  /// Has lines if this rank's work is a single box of residents that cannot be
  /// views of each other. Their offsets then lead to its first iteration.
  Box onlyBox;
  std::vector<layout::Stream> onlyStreams;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_COMPUTE_COMPUTEPLAN_H
