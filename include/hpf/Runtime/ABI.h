//===- ABI.h - What generated code sees of the runtime ----------*- C++ -*-===//
//
// Every record here consists of 64-bit words, so the compiler addresses a field
// by its `offsetof`. A `site` is the statement's "file:line:column", and lives
// as long as the program.
//
// A function that finds bad input writes nothing, records the error in the
// context and calls the context's error handler. If that returns, so does the
// function, with a result that makes generated code skip the statement.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_RUNTIME_ABI_H
#define HPF_RUNTIME_ABI_H

#include "hpf/Layout/Instructions.h"
#include "hpf/Layout/Mapping.h"

#include <array>

namespace hpf::runtime {

template <typename T>
using PerDimension = std::array<T, layout::kMaxRank>;

/// One dimension of an array, as the calling rank holds it.
struct LocalDimension {
  static constexpr int64_t kNoAxis = -1;

  layout::Dimension layout;
  int64_t gridAxis = kNoAxis;
  /// This rank's place on that axis; 0 if there is none, or if the rank holds
  /// no part of the array.
  int64_t coordinate = 0;
  /// 0 on a rank that holds no part of the array.
  int64_t localExtent = 0;
  /// The distance, in elements, between two addresses of this dimension.
  int64_t localStride = 0;
};

/// The start of what a value of type `!hpf.array` points to.
struct Descriptor {
  char *data = nullptr;
  int64_t rank = 0;
  int64_t elementBytes = 0;
  PerDimension<LocalDimension> dimensions;
};

/// The elements that a tile has in common with one partner.
struct Channel {
  enum class Kind : int64_t {
    /// The runtime or the partner moves them.
    Skip,
    /// They follow each other in a message. `address` is the next one, and
    /// generated code advances it.
    Buffer,
    /// They are read where the partner stores them, at `address` plus the sum
    /// of their addresses times `strides`. Never met while packing.
    Storage,
  };

  Kind kind = Kind::Skip;
  char *address = nullptr;
  /// In elements, for each dimension of the section.
  PerDimension<int64_t> strides = {};
};

/// A box of a statement's iterations, and what to do with this rank's elements
/// in it. Dimensions are the section's: scalar subscripts do not count.
struct Tile {
  enum class Phase : int64_t {
    /// Append the elements of the source to their channels.
    Pack,
    /// Write the elements of the target.
    Store,
  };

  Phase phase = Phase::Store;
  /// This rank's storage of that side, advanced by the scalar subscripts.
  char *data = nullptr;
  /// Indexed by the partner's coordinates in the other side's dimensions, in
  /// column-major order: `q0 + p0 * (q1 + p1 * ...)`.
  Channel *channels = nullptr;
  PerDimension<layout::Range> ranges;
};

/// The order in which a strategy visits what one dimension has in common with
/// one partner. Dimension 0 is innermost in either case.
enum class Order : int64_t {
  /// By iteration, so a contiguous part of an array can be a message as it is.
  Ascending,
  /// In an order of its own, the same at both ends of a message.
  Private,
};

struct Statement;

} // namespace hpf::runtime

extern "C" {

int64_t hpfRank();
int64_t hpfNumRanks();

/// Creates an array in the current context; collective. If `balanced` is not 0,
/// the distributed axes share all ranks evenly and their `processors` are not
/// read. A template with no distributed axis is replicated on every rank. After
/// an error the result is an array without elements on which nothing works.
hpf::runtime::Descriptor *hpfArrayCreate(const char *site, int64_t elementBytes,
                                         int64_t rank, const int64_t *extents,
                                         int64_t axisCount,
                                         const hpf::layout::TemplateAxis *axes,
                                         int64_t balanced);

/// Presents the caller's memory as an undistributed array that every rank
/// holds, or, if `hasRoot` is not 0, only the rank `root`. Strides count
/// elements. Other ranks' `data` and `extents` are as valid as the root's.
/// `fastest` names the dimension that is likely to have the least stride, and
/// is the same on all ranks.
hpf::runtime::Descriptor *hpfArrayWrap(const char *site, int64_t elementBytes,
                                       int64_t rank, const int64_t *extents,
                                       const int64_t *strides, void *data,
                                       int64_t hasRoot, int64_t root,
                                       int64_t fastest = 0);

/// Local. The memory of a wrapped array stays the caller's.
void hpfArrayFree(hpf::runtime::Descriptor *descriptor);

/// Checks what a cast claims, and returns the array, or after an error the
/// array on which nothing works. `kUnknown` claims nothing, and an `axisCount`
/// of 0 nothing about the mapping.
hpf::runtime::Descriptor *hpfArrayCast(const char *site,
                                       hpf::runtime::Descriptor *descriptor,
                                       const int64_t *extents,
                                       int64_t axisCount,
                                       const hpf::layout::TemplateAxis *axes);

/// Copies one element to `value` on every rank; collective.
void hpfArrayGet(const char *site, hpf::runtime::Descriptor *descriptor,
                 const int64_t *indices, void *value);

/// Copies `value` to one element on the ranks that hold it.
void hpfArraySet(const char *site, hpf::runtime::Descriptor *descriptor,
                 const int64_t *indices, const void *value);

/// Starts a statement that writes this rank's elements of a section and needs
/// no partner. There is one subscript for each dimension of the array.
///
/// `vectorBytes` is 0 unless the tiles will go to `hpfNextLines`. If it is 0,
/// there is at most one tile, and it spans the section.
hpf::runtime::Statement *hpfSweepBegin(const char *site,
                                       hpf::runtime::Descriptor *target,
                                       const hpf::layout::Subscript *subscripts,
                                       int64_t vectorBytes);

/// Starts the assignment of one section to another. `permutation` is null, or
/// that of `hpf.transpose`.
hpf::runtime::Statement *
hpfExchangeBegin(const char *site, hpf::runtime::Descriptor *target,
                 const hpf::layout::Subscript *targetSubscripts,
                 hpf::runtime::Descriptor *source,
                 const hpf::layout::Subscript *sourceSubscripts,
                 const int64_t *permutation, hpf::runtime::Order order,
                 int64_t vectorBytes);

/// Sends what the last tile packed, waits for what the next one needs, and
/// returns that tile. Null ends the statement, and comes at once if it has bad
/// input or is empty. A context runs one statement at a time.
const hpf::runtime::Tile *hpfNextTile(hpf::runtime::Statement *statement);

/// Returns the next batch of lines of the current tile, or null.
hpf::layout::Line *hpfNextLines(hpf::runtime::Statement *statement);
}

#endif // HPF_RUNTIME_ABI_H
