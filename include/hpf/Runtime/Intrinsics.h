//===- Intrinsics.h - The runtime's side of the intrinsics ------*- C++ -*-===//
//
// The runtime checks an intrinsic and cuts it into steps. It touches no element
// itself: it calls back functions that the compiler generates, which either
// hold one `hpf.section_assign` or loop over local elements. The conventions
// are those of ABI.h.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_RUNTIME_INTRINSICS_H
#define HPF_RUNTIME_INTRINSICS_H

#include "hpf/Layout/Shapes.h"
#include "hpf/Runtime/ABI.h"

namespace hpf::runtime {

/// Runs an assignment. Which subscripts are scalar is fixed in the function.
using AssignFunction = void(Descriptor *target, const layout::Subscript *,
                            Descriptor *source, const layout::Subscript *);
using FillFunction = void(Descriptor *target, const layout::Subscript *,
                          const void *value);

/// A section that an intrinsic names.
struct Argument {
  Descriptor *array;
  const layout::Subscript *subscripts;
  layout::Role role;
  /// As in `layout::OperandShape`.
  const int64_t *loops;
  /// Assigns to a target from an array of the section's rank, and from any
  /// other section to such an array. Null for a section that stays in place:
  /// the target of a product, and what index arrays select from.
  AssignFunction *stage;
};

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

/// A number for each `layout::ProductLoop`.
using PerLoop = std::array<int64_t, 3>;

struct LocalMatrix {
  char *data = nullptr;
  /// In elements; 0 for a loop that the matrix does not follow.
  PerLoop strides = {};
};

/// A product within one rank's memory. The target overlaps no factor.
struct LocalProduct {
  enum class Update : int64_t { Assign, Add, Subtract };

  Update update = Update::Assign;
  PerLoop sizes = {1, 1, 1};
  /// The target, the left factor and the right factor.
  std::array<LocalMatrix, 3> matrices = {};
};

/// Returns false, and does nothing, if BLAS cannot take the strides.
using BlasFunction = bool(const LocalProduct *);

struct ProductKernels {
  void (*multiply)(const LocalProduct *);
  /// May be null.
  BlasFunction *blas;
  /// For a matrix and a vector: an assignment between two matrices, and the
  /// element 1.
  AssignFunction *assignMatrix;
  void *one;
};

//===----------------------------------------------------------------------===//
// Indirection
//===----------------------------------------------------------------------===//

/// Divides an `x` below 2^63 as `(2 * x * multiplier) >> (64 + shift)`.
struct Divisor {
  uint64_t multiplier = 0;
  uint64_t shift = 0;
};

/// `base + step * index`, modulo 2^64.
struct Progression {
  uint64_t base = 0;
  uint64_t step = 0;
};

/// Finds what the indices of one index array select.
struct Locator {
  /// The index's template cell. Its owner's coordinate is
  /// `cell / blockSize - cell / courseSize * processors`.
  Progression cell;
  int64_t blockSize = 1;
  Divisor courseSize;
  int64_t processors = 1;
  int64_t rankStride = 0;

  /// On the owner, the index contributes `offset - cell / courseSize * gap` to
  /// the element's address, in bytes. If `isIrregular` is not 0, only
  /// `hpfLocate` knows what it contributes.
  Progression offset;
  uint64_t gap = 0;
  int64_t isIrregular = 0;

  layout::Section section;
  int64_t origin = 0;
  int64_t byteStride = 0;
};

/// The array that index arrays select from.
struct IndexedArray {
  /// What the scalar subscripts contribute to an address and to a rank.
  char *data = nullptr;
  int64_t baseRank = 0;
  /// Not 0 if no locator has a gap or is irregular.
  int64_t isAffine = 0;
  PerDimension<Locator> locators;
};

/// Values `stride` bytes apart, which need not be aligned.
struct Strided {
  char *address = nullptr;
  int64_t stride = 0;
};

/// Some iterations of an indirect statement.
struct Batch {
  int64_t count = 0;
  /// The target of a read, or the source of a write.
  Strided values = {};
  PerDimension<Strided> indices = {};
};

/// The ends of what goes to one owner.
struct Bucket {
  /// A record is the indices and then, in a write of an array, the value,
  /// without padding.
  char *records = nullptr;
  /// In a read, the address of each record's target.
  char **targets = nullptr;
};

struct IndirectKernels {
  /// Appends each iteration to the bucket with the number of its owner.
  void (*route)(const IndexedArray *, const Batch *, Bucket *buckets,
                int64_t bucketCount);
  /// Reads or updates elements that this rank holds.
  void (*access)(const IndexedArray *, const Batch *);
  /// In a read, copies consecutive `values` to their `targets`.
  void (*deliver)(int64_t count, const char *values, char *const *targets);
  /// For each index array: the largest `index - origin`, taken as unsigned.
  PerDimension<uint64_t (*)(int64_t count, const Strided *, int64_t origin)>
      findFarthest;
};

} // namespace hpf::runtime

extern "C" {

/// `arguments` are the target and the source, and `assign` assigns between the
/// two. The shift is circular if `fill` is null, and otherwise fills the target
/// with `boundary`.
void hpfShift(const char *site, const hpf::runtime::Argument *arguments,
              int64_t dimension, int64_t shift,
              hpf::runtime::AssignFunction *assign,
              hpf::runtime::FillFunction *fill, const void *boundary);

/// `arguments` are the target and the two factors.
void hpfMatmul(const char *site, const hpf::runtime::Argument *arguments,
               hpf::runtime::LocalProduct::Update update,
               const hpf::runtime::ProductKernels *kernels);

/// `arguments` are the target, the source and the index arrays.
void hpfIndirectRead(const char *site, int64_t count,
                     const hpf::runtime::Argument *arguments,
                     const int64_t *origins,
                     const hpf::runtime::IndirectKernels *kernels);

/// The same, but without the source if `scalar` is not null.
void hpfIndirectWrite(const char *site, int64_t count,
                      const hpf::runtime::Argument *arguments,
                      const int64_t *origins,
                      const hpf::runtime::IndirectKernels *kernels,
                      char *scalar, int64_t isOrdered);

/// What `index` contributes to an address, in bytes.
int64_t hpfLocate(const hpf::runtime::Locator *locator, int64_t index);

/// These are in the library HPFBlas.
hpf::runtime::BlasFunction hpfBlasF32, hpfBlasF64, hpfBlasComplexF32,
    hpfBlasComplexF64;
}

#endif // HPF_RUNTIME_INTRINSICS_H
