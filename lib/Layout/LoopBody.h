//===- LoopBody.h - The instructions of one loop of a program ---*- C++ -*-===//

#ifndef HPF_LIB_LAYOUT_LOOPBODY_H
#define HPF_LIB_LAYOUT_LOOPBODY_H

#include "Assembler.h"
#include "hpf/Layout/Programs.h"

namespace hpf::layout {

/// Collects entries in any order and groups them by instruction, so that the
/// kernel's inner loops have no branches. Costs are rough numbers of cycles.
class LoopBody {
public:
  explicit LoopBody(const ProgramOptions &options) : options(options) {}

  static constexpr double kSingleCost = 1.25;
  static constexpr double kEntryCost = 4;

  bool isContiguous(const Move &move) const;
  bool isRun(const Move &move) const;
  double plainCost(const Move &move) const;
  double windowCost(Store store, int64_t picks) const;

  /// Adds the first lap of `move` without windows.
  void addPlain(const Move &move);
  void addRun(Opcode opcode, const Move &move);
  void addWindow(Store store, Window window, std::span<const Pick> picks);

  double getCost() const { return cost; }

  /// Entries that come later will run later.
  void endPassage();

  /// Appends the passages, which will run `laps` times, and starts afresh.
  void moveTo(std::vector<Passage> &program, Programs::Census &totals,
              int64_t laps);
  void clear();

private:
  struct Group {
    Instruction instruction;
    std::vector<int64_t> entries;
  };

  struct Read {
    int64_t slot;
    Range bytes;
  };

  void noteRead(Source source, int64_t bytes);
  std::vector<Source> takeCacheLines();
  std::vector<int64_t> &startEntry(Opcode opcode, int64_t picks = 0);

  template <typename Target, typename From>
  void addEntry(Opcode opcode, const Target &target, const From &source);

  const ProgramOptions &options;
  std::vector<Group> groups;
  std::vector<Read> reads;
  /// Keeps the lists of cache lines of a very long period to a megabyte.
  int64_t prefetchableBytes = int64_t{4} << 20;
  std::vector<Passage> passages;
  Programs::Census census;
  double cost = 0;
};

} // namespace hpf::layout

#endif // HPF_LIB_LAYOUT_LOOPBODY_H
