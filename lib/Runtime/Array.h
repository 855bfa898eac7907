//===- Array.h - A distributed array and its storage ------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_ARRAY_H
#define HPF_LIB_RUNTIME_ARRAY_H

#include "SharedPool.h"
#include "hpf/Layout/Grid.h"
#include "hpf/Runtime/ABI.h"

namespace hpf::runtime {

class Context;
class Halo;

/// For each dimension of a section, some ranges of its iterations.
using Window = std::vector<std::vector<layout::Range>>;

struct Array : Descriptor {
  enum class Storage : uint8_t {
    Private,
    /// The same on all ranks of a node.
    Pooled,
    Callers,
  };

  /// Returns null, after raising an error, for the array that stands for one
  /// whose creation failed.
  static Array *from(const char *site, Descriptor *descriptor) {
    auto *array = static_cast<Array *>(descriptor);
    return array->context ? array : refuse(site);
  }

  PerDimension<int64_t> getExtents() const;

  /// The dimensions as `holder` has them, in storage that the runtime laid out.
  PerDimension<LocalDimension> dimensionsOn(int64_t holder) const;

  /// The addresses from the first byte of the local part to its last.
  layout::Range getSpan() const;

  /// Whether this rank's storage of the two may have a byte in common.
  bool mayAlias(const Array &other) const;

  /// Gives it storage that no other rank reads. Fails if there is no memory.
  bool allocatePrivately(int64_t bytes);

  /// Copies the span to `buffer`, and returns what stands for `data` there.
  char *copySpan(char *buffer) const;

  Context *context = nullptr;
  /// Equal only for arrays that can share plans: their descriptors differ in
  /// `data` alone, and their grids not at all.
  int64_t layoutId = 0;
  std::vector<layout::TemplateAxis> axes;
  layout::Grid grid;
  /// The dimension with the least stride, as far as all ranks agree on one.
  int64_t fastest = 0;
  /// Null until a stencil uses the array.
  std::shared_ptr<Halo> halo;
  Storage storage = Storage::Callers;
  /// Private storage has only its size here.
  SharedPool::Block block;
  /// Unless it is null, only these iterations have storage, and an assignment
  /// to or from the array leaves out the others.
  const Window *window = nullptr;

private:
  static Array *refuse(const char *site);
};

/// Memory of the caller's that holds a rank's part of an array.
struct LocalPart {
  void *data = nullptr;
  /// In elements.
  std::span<const int64_t> strides;
  int64_t fastest = 0;
};

/// Presents the ranks' memory as a distributed array of the current context,
/// for `hpfArrayFree`. Only assignments heed `gridRanks`, which is empty or has
/// a rank for each place of the grid.
Descriptor *wrapParts(const char *site, int64_t elementBytes,
                      std::span<const int64_t> extents,
                      std::vector<layout::TemplateAxis> axes,
                      const LocalPart &part,
                      std::span<const int64_t> gridRanks = {});

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_ARRAY_H
