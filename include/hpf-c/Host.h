//===- Host.h - The arrays of a C or Fortran program --------------*- C -*-===//
//
// Nothing here ends the program for bad input. A bad communicator or setting
// leaves an error in the new context.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_C_HOST_H
#define HPF_C_HOST_H

#include "hpf-c/Runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/** After a failure `hpfContextTakeError` has the message. */
typedef enum HpfStatus { HpfSuccess, HpfFailure } HpfStatus;

/** `hpfContextCreate` for a communicator of Fortran. */
HpfContext *hpfContextCreateFromFortran(MPI_Fint communicator);

/** Calls `function`, which may be compiled code, with `context` current. Fails
 * if the context then has an error. */
HpfStatus hpfContextCall(HpfContext *context, void (*function)(void *),
                         void *argument);

/** Returns 1 on all ranks if `condition` is not 0 on some, and else 0. It lets
 * the ranks agree on a failure of one. */
int hpfContextAny(HpfContext *context, int condition);

/** What compiled functions take and return for the type `!hpf.array`. */
typedef struct HpfArray HpfArray;

typedef enum HpfFormat {
  HpfFormatUndistributed, /**< `*` */
  HpfFormatBlock,         /**< `block` */
  HpfFormatSizedBlock,    /**< `block(k)` */
  HpfFormatCyclic,        /**< `cyclic(k)` */
} HpfFormat;

/** One dimension of an array. The grid is filled with ranks in column-major
 * order. If no dimension is distributed, every rank holds a copy. */
typedef struct HpfDimension {
  int64_t extent;
  /** An `HpfFormat`. */
  int64_t format;
  /** The format's `k`, if it has one. */
  int64_t blockSize;
  /** Read if the dimension is distributed. If it is 0 for all of those, they
   * share the context's ranks evenly. */
  int64_t processors;
} HpfDimension;

/** Whether the first or the last dimension has the least stride. */
typedef enum HpfOrder { HpfColumnMajor, HpfRowMajor } HpfOrder;

/** A rank's memory, which stays the caller's. */
typedef struct HpfBuffer {
  void *data;
  /** In elements, for each dimension; null if there are no gaps. */
  const int64_t *strides;
  /** An `HpfOrder`, the same on all ranks. */
  int64_t order;
} HpfBuffer;

/** Creates an array with undefined, column-major contents; collective. Ranks of
 * one node read such an array in place. A failure sets `*array` to null, here
 * and below. */
HpfStatus hpfContextCreateArray(HpfContext *context, int64_t elementBytes,
                                int64_t rank, const HpfDimension *dimensions,
                                HpfArray **array);

/** Tells how many indices of each dimension this rank would hold. */
HpfStatus hpfContextGetLocalExtents(HpfContext *context, int64_t rank,
                                    const HpfDimension *dimensions,
                                    int64_t *localExtents);

/** Presents each rank's `buffer` as its part of an array, in ascending order of
 * the global indices. Nothing is copied or communicated. */
HpfStatus hpfContextWrapArray(HpfContext *context, int64_t elementBytes,
                              int64_t rank, const HpfDimension *dimensions,
                              const HpfBuffer *buffer, HpfArray **array);

/** Presents the `buffer` of `root` as a whole array. Of other ranks' buffers
 * only the order is read. */
HpfStatus hpfContextWrapOnRoot(HpfContext *context, int64_t elementBytes,
                               int64_t rank, const int64_t *extents,
                               int64_t root, const HpfBuffer *buffer,
                               HpfArray **array);

/** Local, and before the context's end. It ignores null. */
void hpfArrayDestroy(HpfArray *array);

/** This rank's part. `dimension` is less than the array's rank. */
void *hpfArrayGetData(HpfArray *array);
int64_t hpfArrayGetLocalExtent(HpfArray *array, int64_t dimension);
int64_t hpfArrayGetLocalStride(HpfArray *array, int64_t dimension);

/** Writes the global index of each local one. */
void hpfArrayGetGlobalIndices(HpfArray *array, int64_t dimension,
                              int64_t *indices);

/** Copies one element to `value` on every rank; collective. */
HpfStatus hpfArrayGetElement(HpfArray *array, const int64_t *indices,
                             void *value);

/** Copies `value` to one element on the ranks that hold it. */
HpfStatus hpfArraySetElement(HpfArray *array, const int64_t *indices,
                             const void *value);

#ifdef __cplusplus
}
#endif

#endif /* HPF_C_HOST_H */
