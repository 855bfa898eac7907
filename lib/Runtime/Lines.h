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

  /// What a line has in common with one partner.
  struct Slot {
    /// What the partner adds to the index of a channel.
    int64_t channel;
    int64_t count;
  };

  void foldShortLines(const Portion &portion);
  void listSlots(const Portion &portion);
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
  /// The dimensions that a line spans, and the offset of its first element.
  std::vector<layout::FoldedAxis> axes;
  int64_t firstOffset = 0;
  std::vector<Slot> slots;
  /// For each slot and each of `axes`, the partner's first address.
  std::vector<int64_t> partnerAddresses;
  /// For the other dimensions.
  std::vector<Cursor> cursors;
  bool isDone = true;
  bool mayRecord = false;
  layout::Line *replayed = nullptr;

  layout::ProgramOptions options;
  /// Whether programs depend on the alignment of each line, or follow the
  /// first.
  bool alignsEachLine = false;
  /// How the partners of the current line hold their elements, in each of
  /// `axes`.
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
