//===- Transposer.h - Lines that run across the target ----------*- C++ -*-===//
//
// Lines follow the source's storage. Where that runs across the target's, a
// group of lines goes to a scratch block in the cache, as its rows, and one
// more line writes the block's columns to the target.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_TRANSPOSER_H
#define HPF_LIB_RUNTIME_TRANSPOSER_H

#include "StatementPlan.h"

namespace hpf::runtime {

class Transposer {
public:
  /// How many elements a line may have.
  static int64_t mostColumns(int64_t elementBytes);

  /// Returns false if the target's portion is too thin or too sparse.
  bool start(const StatementPlan &plan, const Portion &portion);

  /// Returns where the next line goes instead of to `target`.
  char *divert(char *target);

  /// Lets up to `lines` more follow in the next rows, and returns how many.
  int64_t divertMore(int64_t lines) {
    lines = std::min(lines, program.entry.rows - rowsFilled - 1);
    rowsFilled += lines;
    return lines;
  }

  /// Counts the line of `divert`.
  bool completesGroup() { return ++rowsFilled == program.entry.rows; }

  /// The line's program is valid until the next group starts.
  layout::Line finishGroup(int64_t slots);

private:
  void startGroup(char *target);

  struct {
    layout::Instruction start;
    layout::Transposition entry;
    layout::Instruction end;
  } program = {};

  int64_t elementBytes = 0;
  /// Groups are whole squares, and whole cache lines if they are streamed.
  int64_t rowUnit = 0;
  bool mayStream = false;
  int64_t rowsOfPlane = 0;
  int64_t rowsLeft = 0;
  int64_t rowsFilled = 0;
  char *groupTarget = nullptr;
  std::vector<layout::Programs::Control> scratch;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_TRANSPOSER_H
