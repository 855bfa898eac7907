//===- RunCursor.h - Evenly spaced local elements ---------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_INTRINSICS_RUNCURSOR_H
#define HPF_LIB_RUNTIME_INTRINSICS_RUNCURSOR_H

#include "../Side.h"

namespace hpf::runtime {

/// Walks through what a rank owns of one dimension of a section, in the order
/// of the iterations and in runs whose addresses are evenly spaced.
class RunCursor {
public:
  explicit RunCursor(const Side::Axis &axis);

  /// What is left of the run; 0 at the end.
  int64_t getLength() const { return length; }

  /// Both count elements of the rank's storage.
  int64_t getOffset() const { return address * axis->localStride; }
  int64_t getStride() const { return step * axis->localStride; }

  /// `count` is at most the length.
  void advance(int64_t count) {
    address += count * step;
    length -= count;
    if (length == 0)
      startRun();
  }

private:
  void startRun();

  const Side::Axis *axis;
  /// The first iteration after the run that the rank owns.
  int64_t next;
  int64_t address = 0;
  int64_t step = 0;
  int64_t length = 0;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_INTRINSICS_RUNCURSOR_H
