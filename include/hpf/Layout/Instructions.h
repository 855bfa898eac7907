//===- Instructions.h - The programs that auto's kernels run ----*- C++ -*-===//
//
// A line is one pass along the innermost dimension of a tile. A kernel moves it
// by running a program, which depends on the access pattern only and so serves
// many lines. A program is a list of 64-bit words: each `Instruction` is
// followed by its entries. All positions count bytes from the line's pointers.
//
// In a program that fills, entries lack their `Source`s and `Pick`s.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LAYOUT_INSTRUCTIONS_H
#define HPF_LAYOUT_INSTRUCTIONS_H

#include <algorithm>
#include <cstdint>

namespace hpf::layout {

/// Followed by one source pointer for each slot. A kernel takes a list of lines
/// that ends with a null `program`. It advances the source pointers in place.
struct Line {
  const int64_t *program;
  char *target;
};

/// How a window reaches the target.
enum class Store : int64_t {
  Whole,
  /// Only the lanes of the entry's mask.
  Masked,
  /// Aligned, and past the caches.
  Streamed,
};

/// Windows with up to this many picks have code of their own.
inline constexpr int64_t kMaxUnrolledPicks = 2;

enum class Opcode : int64_t {
  /// Ends the line, which has `count` slots.
  End,
  /// A `Lap`, then `count` `Source`s whose offsets advance their slots.
  Repeat,
  /// `count` `Source`s, which go with the pointers of the line that lies
  /// `argument` bytes on. That may be past the end of the list.
  Prefetch,
  /// `count` times a `Run` and a `Source`.
  Runs,
  StreamedRuns,
  /// `count` times a `Strided` and a `StridedSource`.
  Strided,
  /// `count` times a `Single` and a `Source`.
  Singles,
  /// `count` `Transposition`s.
  Transpositions,
  StreamedTranspositions,
  /// `count` times a `Window` and `argument` `Pick`s. See `windowOpcode`.
  Windows,
};

constexpr Opcode windowOpcode(Store store, int64_t picks) {
  constexpr int64_t kVersions = kMaxUnrolledPicks + 1;
  return Opcode{static_cast<int64_t>(Opcode::Windows) +
                static_cast<int64_t>(store) * kVersions +
                std::clamp<int64_t>(picks, 1, kVersions) - 1};
}

struct Instruction {
  Opcode opcode;
  int64_t count;
  int64_t argument;
};

/// Advances the pointers and goes back to the start of the loop or, after the
/// last lap, restores them. Loops do not nest.
struct Lap {
  int64_t laps;
  int64_t targetAdvance;
  /// From the start of the loop to the `Repeat`.
  int64_t loopBytes;
};

struct Source {
  int64_t slot;
  int64_t offset;
};

/// Contiguous, and at least one vector long. A streamed one is whole vectors.
struct Run {
  int64_t target;
  int64_t bytes;
};

struct Strided {
  int64_t target;
  int64_t count;
  int64_t targetStep;
};

struct StridedSource {
  Source source;
  int64_t step;
};

struct Single {
  int64_t target;
};

/// Writes `columns` contiguous stretches of `rows` elements from the line's
/// target on. Both numbers are at least `squareSideOf`, and the rows of a
/// streamed one are whole cache lines.
struct Transposition {
  /// Holds `rows` contiguous stretches of `columns` elements.
  const char *source;
  int64_t rows;
  int64_t columns;
  /// The distances between two stretches.
  int64_t sourcePitch;
  int64_t targetPitch;
};

/// One vector of the target.
struct Window {
  int64_t target;
  /// One bit for each lane.
  uint64_t mask;
};

/// One vector of a source, which supplies some lanes of a window.
struct Pick {
  Source source;
  /// A vector that gives, for each lane of the window, the lane to take, with
  /// the top bit set if there is one.
  const void *control;
};

/// Wide elements move as several lanes, because AVX2 can permute nothing wider
/// than 4 bytes at run time.
constexpr int64_t laneBytesOf(int64_t elementBytes) {
  return std::min<int64_t>(elementBytes & -elementBytes, 4);
}

/// Whether elements of this size can be moved in runs and windows.
constexpr bool fitsWindows(int64_t elementBytes, int64_t vectorBytes) {
  return vectorBytes % elementBytes == 0;
}

/// The side of the squares of elements that are transposed in registers.
constexpr int64_t squareSideOf(int64_t elementBytes, int64_t vectorBytes) {
  return std::min<int64_t>(vectorBytes / elementBytes, 16);
}

inline constexpr int64_t kCacheLineBytes = 64;
inline constexpr int64_t kMaxVectorBytes = 64;

/// How far ahead sources are prefetched, in bytes and at most in lines.
inline constexpr int64_t kPrefetchBytes = 2048;
inline constexpr int64_t kMaxLinesAhead = 8;

} // namespace hpf::layout

#endif // HPF_LAYOUT_INSTRUCTIONS_H
