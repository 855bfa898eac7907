//===- Dialect.h - The types and attributes of hpf ----------------*- C -*-===//
//
// Ops are built with `mlirOperationCreate`, or parsed. A `?` is
// `mlirShapedTypeGetDynamicSize()`. Each `GetChecked` reports bad input as a
// diagnostic at its location, and then returns null.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_C_DIALECT_H
#define HPF_C_DIALECT_H

#include "hpf-c/Host.h"
#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(HPF, hpf);

/** `mapping` is a distribution, an alignment or null. */
MLIR_CAPI_EXPORTED MlirType hpfArrayTypeGetChecked(MlirLocation location,
                                                   intptr_t rank,
                                                   const int64_t *shape,
                                                   MlirType elementType,
                                                   MlirAttribute mapping);
MLIR_CAPI_EXPORTED bool hpfTypeIsAArray(MlirType type);
MLIR_CAPI_EXPORTED MlirTypeID hpfArrayTypeGetTypeID(void);
MLIR_CAPI_EXPORTED intptr_t hpfArrayTypeGetRank(MlirType type);
MLIR_CAPI_EXPORTED int64_t hpfArrayTypeGetDimSize(MlirType type,
                                                  intptr_t dimension);
MLIR_CAPI_EXPORTED MlirType hpfArrayTypeGetElementType(MlirType type);
MLIR_CAPI_EXPORTED int64_t hpfArrayTypeGetElementBytes(MlirType type);
MLIR_CAPI_EXPORTED MlirAttribute hpfArrayTypeGetMapping(MlirType type);

/** A format without a block size has 1. The grid has an extent for each
 * distributed axis, or none. */
MLIR_CAPI_EXPORTED MlirAttribute hpfDistributionAttrGetChecked(
    MlirLocation location, intptr_t rank, const HpfFormat *formats,
    const int64_t *blockSizes, intptr_t gridRank, const int64_t *grid);
MLIR_CAPI_EXPORTED bool hpfAttributeIsADistribution(MlirAttribute attribute);
MLIR_CAPI_EXPORTED intptr_t hpfDistributionAttrGetRank(MlirAttribute attribute);
MLIR_CAPI_EXPORTED HpfFormat
hpfDistributionAttrGetFormat(MlirAttribute attribute, intptr_t axis);
MLIR_CAPI_EXPORTED int64_t
hpfDistributionAttrGetBlockSize(MlirAttribute attribute, intptr_t axis);
MLIR_CAPI_EXPORTED intptr_t
hpfDistributionAttrGetGridRank(MlirAttribute attribute);
MLIR_CAPI_EXPORTED int64_t
hpfDistributionAttrGetGridSize(MlirAttribute attribute, intptr_t gridAxis);

MLIR_CAPI_EXPORTED MlirAttribute
hpfTemplateAttrGetChecked(MlirLocation location, intptr_t rank,
                          const int64_t *shape, MlirAttribute distribution);
MLIR_CAPI_EXPORTED bool hpfAttributeIsATemplate(MlirAttribute attribute);
MLIR_CAPI_EXPORTED int64_t hpfTemplateAttrGetDimSize(MlirAttribute attribute,
                                                     intptr_t axis);
MLIR_CAPI_EXPORTED MlirAttribute
hpfTemplateAttrGetDistribution(MlirAttribute attribute);

/** What an axis of a template has in place of a dimension of the array. */
enum { HpfAlignReplicated = -1, HpfAlignFixedCell = -2 };

/** Index `i` of `dimension` lies in cell `stride * i + offset`. */
typedef struct HpfAlignmentEntry {
  int64_t dimension;
  int64_t stride;
  int64_t offset;
} HpfAlignmentEntry;

/** There is an entry for each axis of the template `target`. */
MLIR_CAPI_EXPORTED MlirAttribute hpfAlignmentAttrGetChecked(
    MlirLocation location, intptr_t rank, const HpfAlignmentEntry *entries,
    MlirAttribute target);
MLIR_CAPI_EXPORTED bool hpfAttributeIsAAlignment(MlirAttribute attribute);
MLIR_CAPI_EXPORTED HpfAlignmentEntry
hpfAlignmentAttrGetEntry(MlirAttribute attribute, intptr_t axis);
MLIR_CAPI_EXPORTED MlirAttribute
hpfAlignmentAttrGetTemplate(MlirAttribute attribute);

/** The triplet `lower:upper:stride`, or the one index `lower`. */
typedef struct HpfSubscript {
  int64_t lower;
  int64_t upper;
  int64_t stride;
  bool isScalar;
} HpfSubscript;

MLIR_CAPI_EXPORTED MlirAttribute hpfSubscriptsAttrGet(
    MlirContext context, intptr_t count, const HpfSubscript *subscripts);
MLIR_CAPI_EXPORTED bool hpfAttributeIsASubscripts(MlirAttribute attribute);
MLIR_CAPI_EXPORTED intptr_t
hpfSubscriptsAttrGetNumElements(MlirAttribute attribute);
MLIR_CAPI_EXPORTED HpfSubscript
hpfSubscriptsAttrGetElement(MlirAttribute attribute, intptr_t position);

#ifdef __cplusplus
}
#endif

#endif /* HPF_C_DIALECT_H */
