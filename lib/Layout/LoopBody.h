//===- LoopBody.h - The instructions of one loop of a program ---*- C++ -*-===//

#ifndef HPF_LIB_LAYOUT_LOOPBODY_H
#define HPF_LIB_LAYOUT_LOOPBODY_H

#include "hpf/Layout/Programs.h"

namespace hpf::layout {

/// Appends a record of Instructions.h to a program.
template <typename Record>
void appendWords(std::vector<int64_t> &words, const Record &record) {
  using Words = std::array<int64_t, sizeof(Record) / sizeof(int64_t)>;
  for (int64_t word : __builtin_bit_cast(Words, record))
    words.push_back(word);
}

/// Collects entries in any order and groups them by instruction, so that the
/// kernel's inner loops have no branches. Costs are rough numbers of cycles.
class LoopBody {
public:
  explicit LoopBody(const ProgramOptions &options) : options(options) {}

  static constexpr double kSingleCost = 1.25;
  static constexpr double kEntryCost = 4;

  bool isContiguous(const Move &move) const;
  double plainCost(const Move &move) const;
  double windowCost(Store store, int64_t picks) const;

  /// Adds the first lap of `move` without windows.
  void addPlain(const Move &move);
  void addRun(Opcode opcode, const Move &move);
  void addWindow(Store store, Window window, std::span<const Pick> picks);

  double getCost() const { return cost; }

  /// Appends the instructions, which will run `laps` times, and starts afresh.
  void moveTo(std::vector<int64_t> &words, Programs::Census &totals,
              int64_t laps);
  void clear();

private:
  struct Group {
    Instruction instruction;
    std::vector<int64_t> entries;
  };

  bool isRun(const Move &move) const;
  std::vector<int64_t> &startEntry(Opcode opcode, int64_t picks = 0);

  template <typename Target, typename From>
  void addEntry(Opcode opcode, const Target &target, const From &source);

  const ProgramOptions &options;
  std::vector<Group> groups;
  Programs::Census census;
  double cost = 0;
};

} // namespace hpf::layout

#endif // HPF_LIB_LAYOUT_LOOPBODY_H
