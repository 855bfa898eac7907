//===- Lines.h - The lines of a tile, in batches for a kernel ---*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_LINES_H
#define HPF_LIB_RUNTIME_LINES_H

#include "StatementPlan.h"
#include "Transposer.h"

namespace hpf::runtime {

/// Walks the outer dimensions of a portion, and gives each line its program and
/// its pointers.
class LineWriter {
public:
  explicit LineWriter(PlanCache &cache) : cache(cache) {}

  /// The arguments must stay valid until `next` returns null. A tile without
  /// channels is filled.
  void start(StatementPlan &plan, const Portion &portion, const Tile &tile);

  /// Starts the tile from a recording instead, if there is one that fits.
  bool replay(StatementPlan &plan, const Tile &tile);

  /// Returns null after the last batch.
  layout::Line *next() {
    if (isDone)
      return std::exchange(replayed, nullptr);
    return writeBatch();
  }

private:
  /// Walks a slice.
  struct Cursor {
    void start(const Slice &walked);
    /// Returns false, and starts again, after the last iteration.
    bool advance();
    void enterPiece();

    const Slice *slice = nullptr;
    const layout::Pattern::Stretch *stretch = nullptr;
    int64_t lap = 0;
    int64_t piece = 0;
    int64_t remaining = 0;
    int64_t address = 0;
    int64_t partner = 0;
    int64_t partnerAddress = 0;
  };

  layout::Line *writeBatch();
  void record();
  void extrapolate(size_t roundWords, Channel *channels);
  void advanceBuffers(Channel *channels, int64_t lines);

  /// These return false if the batch has to end first.
  bool writeStore(const char *own, Channel *channels);
  bool writePack(const char *own, Channel *channels);
  bool selectVariant(const char *target);

  void buildVariant();
  void chooseEffort();
  void writeLine(const int64_t *program, const char *target);

  PlanCache &cache;
  StatementPlan *plan = nullptr;
  const Tile *tile = nullptr;
  const Side *own = nullptr;
  const Side *other = nullptr;
  const Slice *inner = nullptr;
  /// For the dimensions after the first.
  std::vector<Cursor> cursors;
  bool isDone = true;
  bool mayRecord = false;
  layout::Line *replayed = nullptr;

  layout::ProgramOptions options;
  /// Whether programs depend on the alignment of each line, or follow the
  /// first.
  bool alignsEachLine = false;
  /// The distance in bytes between two own addresses of a line.
  int64_t ownUnit = 0;
  /// How the partners of the current line hold their elements.
  std::vector<int64_t> units;
  const Shape::Variant *variant = nullptr;

  bool transposes = false;
  Transposer transposer;

  /// As they were before the lines advanced them.
  decltype(Recording::channels) startChannels;
  std::vector<int64_t> words;
  size_t used = 0;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_LINES_H
