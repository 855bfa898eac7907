//===- Programs.h - From moves to a kernel's programs -----------*- C++ -*-===//

#ifndef HPF_LAYOUT_PROGRAMS_H
#define HPF_LAYOUT_PROGRAMS_H

#include "hpf/Layout/Instructions.h"
#include "hpf/Layout/Moves.h"

#include <array>
#include <set>

namespace hpf::layout {

/// What a program is for, and how much work to put into it.
struct ProgramOptions {
  enum class Effort : int64_t {
    /// Runs and strided loops only, built in time proportional to the moves.
    Quick,
    /// Also windows, built in time proportional to the elements of a period.
    Windows,
    /// The same, with whole cache lines stored past the caches.
    Streaming,
  };

  int64_t elementBytes = 0;
  int64_t vectorBytes = 0;
  /// The number of source pointers in a line, which is 0 for a fill.
  int64_t slots = 0;
  Effort effort = Effort::Quick;
  /// The line's target pointer modulo `kCacheLineBytes`; a multiple of
  /// `elementBytes`. Only streaming relies on it.
  int64_t misalignment = 0;
  /// Whether the sources are likely to lie outside this core's caches. Quick
  /// programs take no notice.
  bool prefetches = false;

  bool fills() const { return slots == 0; }
  bool streams() const { return effort == Effort::Streaming; }
  bool operator==(const ProgramOptions &) const = default;
};

/// One program for each list of moves.
///
/// A program touches no memory outside the span of the elements that it moves
/// through each pointer. Inside the target's span it may rewrite other elements
/// with their own values, because AVX2's masked stores are slow.
class Programs {
public:
  struct alignas(kMaxVectorBytes) Control {
    std::array<uint8_t, kMaxVectorBytes> bytes;

    auto operator<=>(const Control &) const = default;
  };

  /// How many elements go each way, over all programs.
  struct Census {
    int64_t inRuns = 0;
    int64_t inWindows = 0;
    int64_t oneByOne = 0;
  };

  Programs(std::span<const Moves> lines, const ProgramOptions &options);
  Programs(const Programs &) = delete;
  Programs &operator=(const Programs &) = delete;

  const int64_t *operator[](size_t line) const { return &words[starts[line]]; }
  const ProgramOptions &getOptions() const { return options; }
  const Census &getCensus() const { return census; }
  int64_t bytes() const;

private:
  friend class ProgramBuilder;

  ProgramOptions options;
  Census census;
  std::vector<int64_t> words;
  std::vector<size_t> starts;
  /// Each distinct control once, at an address that never changes.
  std::set<Control> controls;
};

} // namespace hpf::layout

#endif // HPF_LAYOUT_PROGRAMS_H
