//===- Dialect.cpp - The types and attributes of hpf, for C ---------------===//

#include "hpf-c/Dialect.h"
#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;
using namespace hpf;

static_assert(HpfAlignReplicated == layout::TemplateAxis::kReplicated &&
              HpfAlignFixedCell == layout::TemplateAxis::kFixedCell);

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(HPF, hpf, HPFDialect)

template <typename T, typename... Parameters>
static auto getChecked(MlirLocation location, Parameters... parameters) {
  Location place = unwrap(location);
  place.getContext()->loadDialect<HPFDialect>();
  if (failed(T::verify([&] { return emitError(place); }, parameters...)))
    return wrap(T());
  return wrap(T::get(place.getContext(), parameters...));
}

/// Reports an attribute of another kind.
template <typename T>
static T expect(MlirLocation location, MlirAttribute attribute) {
  auto result = dyn_cast_if_present<T>(unwrap(attribute));
  if (!result)
    emitError(unwrap(location), "expected a #") << T::name;
  return result;
}

static ArrayType asArray(MlirType type) {
  return cast<ArrayType>(unwrap(type));
}

template <typename T>
static T as(MlirAttribute attribute) {
  return cast<T>(unwrap(attribute));
}

//===----------------------------------------------------------------------===//
// ArrayType
//===----------------------------------------------------------------------===//

MlirType hpfArrayTypeGetChecked(MlirLocation location, intptr_t rank,
                                const int64_t *shape, MlirType elementType,
                                MlirAttribute mapping) {
  return getChecked<ArrayType>(location, ArrayRef(shape, rank),
                               unwrap(elementType), unwrap(mapping));
}

bool hpfTypeIsAArray(MlirType type) { return isa<ArrayType>(unwrap(type)); }

MlirTypeID hpfArrayTypeGetTypeID() { return wrap(ArrayType::getTypeID()); }

intptr_t hpfArrayTypeGetRank(MlirType type) { return asArray(type).getRank(); }

int64_t hpfArrayTypeGetDimSize(MlirType type, intptr_t dimension) {
  return asArray(type).getShape()[dimension];
}

MlirType hpfArrayTypeGetElementType(MlirType type) {
  return wrap(asArray(type).getElementType());
}

int64_t hpfArrayTypeGetElementBytes(MlirType type) {
  return asArray(type).getElementBytes();
}

MlirAttribute hpfArrayTypeGetMapping(MlirType type) {
  return wrap(asArray(type).getMapping());
}

//===----------------------------------------------------------------------===//
// DistributionAttr
//===----------------------------------------------------------------------===//

MlirAttribute hpfDistributionAttrGetChecked(
    MlirLocation location, intptr_t rank, const HpfFormat *formats,
    const int64_t *blockSizes, intptr_t gridRank, const int64_t *grid) {
  SmallVector<layout::Format> known;
  for (int64_t format : ArrayRef(formats, rank)) {
    if (format > HpfFormatCyclic) {
      emitError(unwrap(location)) << format << " is no HpfFormat";
      return {};
    }
    known.push_back(static_cast<layout::Format>(format));
  }
  return getChecked<DistributionAttr>(location, ArrayRef(known),
                                      ArrayRef(blockSizes, rank),
                                      ArrayRef(grid, gridRank));
}

bool hpfAttributeIsADistribution(MlirAttribute attribute) {
  return isa<DistributionAttr>(unwrap(attribute));
}

intptr_t hpfDistributionAttrGetRank(MlirAttribute attribute) {
  return std::ssize(as<DistributionAttr>(attribute).getFormats());
}

HpfFormat hpfDistributionAttrGetFormat(MlirAttribute attribute, intptr_t axis) {
  return static_cast<HpfFormat>(
      as<DistributionAttr>(attribute).getFormats()[axis]);
}

int64_t hpfDistributionAttrGetBlockSize(MlirAttribute attribute,
                                        intptr_t axis) {
  return as<DistributionAttr>(attribute).getBlockSizes()[axis];
}

intptr_t hpfDistributionAttrGetGridRank(MlirAttribute attribute) {
  return std::ssize(as<DistributionAttr>(attribute).getGrid());
}

int64_t hpfDistributionAttrGetGridSize(MlirAttribute attribute,
                                       intptr_t gridAxis) {
  return as<DistributionAttr>(attribute).getGrid()[gridAxis];
}

//===----------------------------------------------------------------------===//
// TemplateAttr and AlignmentAttr
//===----------------------------------------------------------------------===//

MlirAttribute hpfTemplateAttrGetChecked(MlirLocation location, intptr_t rank,
                                        const int64_t *shape,
                                        MlirAttribute distribution) {
  auto checked = expect<DistributionAttr>(location, distribution);
  if (!checked)
    return {};
  return getChecked<TemplateAttr>(location, ArrayRef(shape, rank), checked);
}

bool hpfAttributeIsATemplate(MlirAttribute attribute) {
  return isa<TemplateAttr>(unwrap(attribute));
}

int64_t hpfTemplateAttrGetDimSize(MlirAttribute attribute, intptr_t axis) {
  return as<TemplateAttr>(attribute).getShape()[axis];
}

MlirAttribute hpfTemplateAttrGetDistribution(MlirAttribute attribute) {
  return wrap(as<TemplateAttr>(attribute).getDistribution());
}

MlirAttribute hpfAlignmentAttrGetChecked(MlirLocation location, intptr_t rank,
                                         const HpfAlignmentEntry *entries,
                                         MlirAttribute target) {
  auto checked = expect<TemplateAttr>(location, target);
  if (!checked)
    return {};
  SmallVector<int64_t> dimensions;
  SmallVector<int64_t> strides;
  SmallVector<int64_t> offsets;
  for (auto [dimension, stride, offset] : ArrayRef(entries, rank)) {
    dimensions.push_back(dimension);
    strides.push_back(dimension < 0 ? 1 : stride);
    offsets.push_back(dimension == HpfAlignReplicated ? 0 : offset);
  }
  return getChecked<AlignmentAttr>(location, ArrayRef(dimensions),
                                   ArrayRef(strides), ArrayRef(offsets),
                                   checked);
}

bool hpfAttributeIsAAlignment(MlirAttribute attribute) {
  return isa<AlignmentAttr>(unwrap(attribute));
}

HpfAlignmentEntry hpfAlignmentAttrGetEntry(MlirAttribute attribute,
                                           intptr_t axis) {
  auto alignment = as<AlignmentAttr>(attribute);
  return {alignment.getDimensions()[axis], alignment.getStrides()[axis],
          alignment.getOffsets()[axis]};
}

MlirAttribute hpfAlignmentAttrGetTemplate(MlirAttribute attribute) {
  return wrap(as<AlignmentAttr>(attribute).getTarget());
}

//===----------------------------------------------------------------------===//
// SubscriptsAttr
//===----------------------------------------------------------------------===//

MlirAttribute hpfSubscriptsAttrGet(MlirContext context, intptr_t count,
                                   const HpfSubscript *subscripts) {
  unwrap(context)->loadDialect<HPFDialect>();
  SmallVector<layout::Subscript> list;
  for (auto [lower, upper, stride, isScalar] : ArrayRef(subscripts, count))
    list.push_back(isScalar ? layout::Subscript{.lower = lower, .isScalar = 1}
                            : layout::Subscript{lower, upper, stride});
  return wrap(SubscriptsAttr::get(unwrap(context), list));
}

bool hpfAttributeIsASubscripts(MlirAttribute attribute) {
  return isa<SubscriptsAttr>(unwrap(attribute));
}

intptr_t hpfSubscriptsAttrGetNumElements(MlirAttribute attribute) {
  return std::ssize(as<SubscriptsAttr>(attribute).getList());
}

HpfSubscript hpfSubscriptsAttrGetElement(MlirAttribute attribute,
                                         intptr_t position) {
  auto [lower, upper, stride, isScalar] =
      as<SubscriptsAttr>(attribute).getList()[position];
  return {lower, upper, stride, isScalar != 0};
}
