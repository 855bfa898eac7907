//===- Halo.h - Copies of the elements next to a rank's blocks --*- C++ -*-===//
//
// A halo lies beside its array. It has a *part* for each set of dimensions: the
// elements that are ghost cells in those dimensions and the rank's own in the
// others. Part 0 is therefore the array itself.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_STENCIL_HALO_H
#define HPF_LIB_RUNTIME_STENCIL_HALO_H

#include "../Array.h"
#include "hpf/Layout/Ghosts.h"

namespace hpf::runtime {

/// The same on all ranks.
struct HaloShape {
  struct Axis {
    /// Spans the array and those that it is used with, so that all of them have
    /// the same blocks.
    layout::Dimension frame;
    /// The index in `frame` of the array's first element.
    int64_t origin = 0;
    layout::Reach reach;
    bool wraps = false;

    bool operator==(const Axis &) const = default;
  };

  PerDimension<Axis> axes;
  bool hasCorners = false;
  /// Whether it serves a pass of many steps, and is too wide for other uses.
  bool isDeep = false;

  bool operator==(const HaloShape &) const = default;
};

/// Elements at `data` plus the sum of their indices times `strides`.
struct Elements {
  char *data = nullptr;
  PerDimension<int64_t> strides = {};
};

/// The rank's own elements.
Elements getElements(const Array &array);

/// A box of elements that a message carries in column-major order.
struct Patch {
  Elements elements;
  PerDimension<int64_t> counts = {};
};

/// What one halo adds to the message to or from one rank.
struct HaloRoute {
  int64_t peer = 0;
  int64_t bytes = 0;
  std::vector<Patch> patches;
};

class Halo {
public:
  bool isFresh = false;
  std::vector<HaloRoute> outgoing;
  std::vector<HaloRoute> incoming;

  /// Returns the halo of `array`, which starts without ghost cells.
  static Halo &of(Array &array);

  /// Sets the least shape; its frames are not read.
  void declare(const HaloShape &least) {
    declared = least;
    request = {};
  }

  layout::Reach getDeclaredReach(int64_t axis) const {
    return declared.axes[axis].reach;
  }

  /// Makes it include `wanted`. It is stale if that changes it. Fails if there
  /// is no memory.
  bool cover(const Array &array, const HaloShape &wanted);

  layout::Reach getReach(int64_t axis) const { return shape.axes[axis].reach; }

  /// Changes whenever the parts move.
  int64_t getLayoutId() const { return layoutId; }

  /// `part` has a bit for each of its dimensions, and is not 0.
  const Elements &getPart(unsigned part) const { return parts[part]; }

private:
  bool layOut(const Array &array);
  void addRoutes(const Array &array);

  HaloShape declared;
  /// As last asked for.
  HaloShape request;
  HaloShape shape;
  int64_t layoutId = 0;
  std::vector<Elements> parts;
  std::shared_ptr<char> memory;
};

/// Copies a box of `rank` dimensions between places that do not overlap.
void copyBox(const Elements &to, const Elements &from,
             const PerDimension<int64_t> &counts, int64_t rank,
             int64_t elementBytes);

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STENCIL_HALO_H
