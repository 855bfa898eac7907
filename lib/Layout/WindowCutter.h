//===- WindowCutter.h - Cutting moves into vectors --------------*- C++ -*-===//

#ifndef HPF_LIB_LAYOUT_WINDOWCUTTER_H
#define HPF_LIB_LAYOUT_WINDOWCUTTER_H

#include "LoopBody.h"

namespace hpf::layout {

/// The bytes that may be touched through the pointers of a line.
struct Bounds {
  /// The span of the elements of `moves`.
  Bounds(std::span<const Move> moves, const ProgramOptions &options);

  /// Leaves what the first lap of `loop` may touch if all laps are to stay
  /// inside.
  void narrowTo(std::span<const Move> loop);

  Range target;
  std::vector<Range> sources;
};

/// Cuts the target into cells, and finds the cheapest way to write each: as
/// part of a run, as windows that are picked from the sources, or one element
/// at a time. A cell is a vector or, when streaming, a cache line, whose stores
/// must follow each other.
class WindowCutter {
public:
  WindowCutter(const ProgramOptions &options, const Bounds &bounds,
               std::set<Programs::Control> &controls, LoopBody &body)
      : options(options), bounds(bounds), controls(controls), body(body) {}

  static int64_t cellBytesOf(const ProgramOptions &options) {
    return options.streams() ? kCacheLineBytes : options.vectorBytes;
  }

  /// Adds the first lap of `moves` to the body. A cell starts at `origin`.
  void cut(std::span<const Move> moves, int64_t origin);

private:
  struct Element {
    int64_t target;
    Source source;
    /// Which load of its window holds it.
    size_t load = 0;
  };

  /// The bytes that one pick must cover.
  struct Load {
    int64_t slot;
    Range bytes;
  };

  struct Draft {
    Store store;
    Window window;
    std::span<Element> elements;
    std::vector<Load> loads;
  };

  void closeCell();
  bool draftWindow(Draft &draft, int64_t position, std::span<Element> elements);
  void addWindow(const Draft &draft, size_t picks);
  void leave(std::span<const Element> elements);

  const ProgramOptions &options;
  const Bounds &bounds;
  std::set<Programs::Control> &controls;
  LoopBody &body;

  int64_t cellStart = 0;
  std::vector<Element> cell;
  std::array<Draft, kCacheLineBytes / 16> drafts;
  /// What no window is worth.
  Moves leftovers;
};

} // namespace hpf::layout

#endif // HPF_LIB_LAYOUT_WINDOWCUTTER_H
