//===- FortranArrays.h - Distributed Fortran variables ----------*- C++ -*-===//
//
// A distributed variable has contiguous storage for all of its elements, its
// *image*. Nothing touches the image in the ordinary course, so it takes no
// memory, but its address identifies the variable across procedures and files.
// Code that has no parallel form runs unchanged on the image, while the
// elements that it uses are *exposed* there.
//
// The array itself is created at the variable's first use. Every function here
// is collective, subscripts count from 0, and a null image stands for a
// variable that is absent or not allocated.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_RUNTIME_FORTRANARRAYS_H
#define HPF_RUNTIME_FORTRANARRAYS_H

#include "hpf/Runtime/ABI.h"

namespace hpf::runtime::fortran {

/// Flang's descriptor, which has room for `rank` dimensions only.
struct Box {
  struct Dimension {
    int64_t lower;
    int64_t extent;
    int64_t byteStride;
  };

  char *data;
  int64_t elementBytes;
  int32_t version;
  uint8_t rank;
  uint8_t type;
  uint8_t attribute;
  uint8_t extra;
  PerDimension<Dimension> dimensions;
};

/// An axis of a template as a directive states it, in Fortran's indices.
struct StatedAxis {
  layout::Format format;
  int64_t dimension;
  int64_t lower;
  int64_t upper;
  int64_t blockSize;
  /// 0 for a balanced grid.
  int64_t processors;
  int64_t stride;
  int64_t offset;
};

/// Assigns one section to another. Both arrays have the variable's rank and
/// element type, and all subscripts are triplets.
using CopyFunction = void (*)(Descriptor *target, const layout::Subscript *,
                              Descriptor *source, const layout::Subscript *);

/// Bits that say what some code does with a section or an element. A procedure
/// exports a word of them for each dummy, whose address identifies the dummy.
enum Usage : int64_t {
  kWrites = 1,
  /// An element stands for all from it on, as it does for a dummy array.
  kTakesSequence = 2,
  /// The code is a mapped dummy, which needs nothing in the image.
  kMaps = 4,
};

/// One array of a loop whose iterations each keep to one index of `dimension`.
struct OwnedArray {
  /// As `dimension`: any iteration may read any element of this vector.
  static constexpr int64_t kReplica = -1;
  /// The most that such vectors may take together, on more than one rank.
  static constexpr int64_t kMaxReplicaBytes = int64_t{32} << 20;

  char *image;
  int64_t dimension;
  int64_t lowerBound;
  int64_t isWritten;
  /// Set for each run of iterations: the rank's storage, and the bounds along
  /// `dimension` that give those iterations' elements their global indices.
  char *data;
  int64_t localLowerBound;
  int64_t localExtent;
};

struct Exposure;
struct OwnedLoop;

extern "C" {

//===----------------------------------------------------------------------===//
// Lifetime
//===----------------------------------------------------------------------===//

/// Makes a static or allocated array distributed, unless it is already. Only
/// with `hasValues` does the image hold any.
void hpfFortranAdopt(const char *site, const char *name, CopyFunction copy,
                     const Box *box, int64_t hasValues);

/// Ends the life of an allocated variable.
void hpfFortranRelease(char *image);

/// The same, but leaves the values in the image.
void hpfFortranEvict(char *image);

/// The result goes to the other functions that take a `scope`.
int64_t hpfFortranOpenScope();

/// Creates a local variable of the shape of `box`, and returns its image.
char *hpfFortranCreateLocal(const char *site, const char *name,
                            CopyFunction copy, const Box *box, int64_t scope);

/// Creates a mapped dummy, and returns its image. Its actual argument is what
/// the caller offers to `dummy`, or else the ordinary array `box`.
char *hpfFortranCreateDummy(const char *site, const char *name,
                            CopyFunction copy, const Box *box,
                            const int64_t *dummy);

/// Returns whether the caller offers something to an allocatable dummy.
int64_t hpfFortranTakeOffer(const int64_t *dummy);

/// Updates the actual arguments of the scope's dummies, and ends its variables.
void hpfFortranCloseScope(int64_t scope);

/// Gives a variable its mapping. Without `remaps`, one that it has stays.
void hpfFortranMap(const char *site, char *image, const StatedAxis *axes,
                   int64_t numAxes, int64_t remaps);

//===----------------------------------------------------------------------===//
// Use
//===----------------------------------------------------------------------===//

/// A variable that has no image gets an array without elements.
Descriptor *hpfFortranUse(char *image, int64_t rank, int64_t elementBytes,
                          int64_t isWritten);

/// Returns a field, by its offset, of a `layout::TemplateAxis` of the format
/// `Cyclic` that lays out a dimension as `array` has it.
int64_t hpfFortranGetAxisField(Descriptor *array, int64_t dimension,
                               int64_t offset);

/// Returns the stride in elements of a dimension of an ordinary array.
int64_t hpfFortranGetStride(const char *site, const Box *box,
                            int64_t dimension);

void hpfFortranGet(const char *site, char *image,
                   const layout::Subscript *element, void *value);
void hpfFortranSet(const char *site, char *image,
                   const layout::Subscript *element, const void *value);

/// Makes a section valid in the image, or offers it to `dummy`.
Exposure *hpfFortranExpose(const char *site, char *image,
                           const layout::Subscript *section, int64_t usage,
                           const int64_t *dummy);

/// Precedes the code that writes the section, and follows all of its exposures.
void hpfFortranLend(Exposure *exposure);

/// Ends the exposure, and stores what was written.
void hpfFortranConceal(Exposure *exposure);

/// A section passes through I/O in slabs of bounded size, at least one.
int64_t hpfFortranCountSlabs(const char *site, char *image,
                             const layout::Subscript *section);

/// The result is valid until the next call.
Box *hpfFortranFetchSlab(char *image, const layout::Subscript *section,
                         int64_t slab);
void hpfFortranStoreSlab(char *image, const layout::Subscript *section,
                         int64_t slab);

//===----------------------------------------------------------------------===//
// Code that differs from rank to rank
//===----------------------------------------------------------------------===//

/// Between these two, the use of a distributed variable is an error.
void hpfFortranDiverge(const char *site);
void hpfFortranConverge();

/// Reports a section that is out of bounds or has the stride 0.
void hpfFortranCheckBounds(const char *site, char *image,
                           const layout::Subscript *section);

/// Reports that the extents of an assignment differ in `dimension`.
void hpfFortranRefuseShapes(const char *site, int64_t dimension,
                            int64_t targetExtent, int64_t operandExtent);

/// Reports that the mask of a FORALL selects an element that does not exist.
void hpfFortranRefuseIteration(const char *site);

/// Returns a box of this rank's part, which lives as long as the variable.
Box *hpfFortranViewLocalPart(char *image);

/// Starts `do j = first, last, step`, of which each rank runs the iterations
/// whose elements it owns. Arrays that are not aligned for that are copied.
OwnedLoop *hpfFortranBeginOwnedLoop(const char *site, OwnedArray *arrays,
                                    int64_t count, int64_t first, int64_t last,
                                    int64_t step);

/// Stores the first and last index of this rank's next run of iterations in
/// `bounds`. If there is none, it ends the loop and returns 0.
int64_t hpfFortranNextOwnedRun(OwnedLoop *loop, int64_t *bounds);
}

} // namespace hpf::runtime::fortran

#endif // HPF_RUNTIME_FORTRANARRAYS_H
