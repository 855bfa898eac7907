//===- HPFTypes.cpp - The distributed array type --------------------------===//

#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "Syntax.h"
#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hpf;
using layout::Format;
using layout::kUnknown;
using layout::TemplateAxis;

static_assert(kUnknown == ShapedType::kDynamic);

#define GET_TYPEDEF_CLASSES
#include "hpf/Dialect/HPF/IR/HPFTypes.cpp.inc"

void HPFDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "hpf/Dialect/HPF/IR/HPFTypes.cpp.inc"
      >();
}

int64_t hpf::getConstantOrUnknown(OpFoldResult value) {
  return getConstantIntValue(value).value_or(kUnknown);
}

SmallVector<int64_t> ArrayParameters::getConstantExtents() const {
  return llvm::map_to_vector(extents, getConstantOrUnknown);
}

SmallVector<TemplateAxis> ArrayParameters::getConstantAxes() const {
  return llvm::map_to_vector(axes, [](const MixedAxis &axis) {
    return TemplateAxis{getConstantOrUnknown(axis.extent),
                        axis.format,
                        getConstantOrUnknown(axis.blockSize),
                        getConstantOrUnknown(axis.processors),
                        axis.dimension,
                        getConstantOrUnknown(axis.alignStride),
                        getConstantOrUnknown(axis.alignOffset)};
  });
}

static SmallVector<TemplateAxis> getAxesOf(ArrayRef<int64_t> shape,
                                           Attribute mapping) {
  if (!mapping)
    return {};
  if (auto alignment = dyn_cast<AlignmentAttr>(mapping))
    return alignment.getAxes();
  return cast<DistributionAttr>(mapping).getAxes(shape);
}

static DistributionAttr getDistributionOf(Attribute mapping) {
  if (auto alignment = dyn_cast<AlignmentAttr>(mapping))
    return alignment.getTarget().getDistribution();
  return cast<DistributionAttr>(mapping);
}

Type ArrayType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<int64_t> shape;
  Type elementType;
  if (parser.parseLess() || parser.parseDimensionList(shape) ||
      parser.parseType(elementType))
    return {};
  Attribute mapping;
  if (succeeded(parser.parseOptionalComma())) {
    mapping = parseMapping(parser);
    if (!mapping)
      return {};
  }
  if (parser.parseGreater())
    return {};
  return parser.getChecked<ArrayType>(loc, ArrayRef(shape), elementType,
                                      mapping);
}

void ArrayType::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printDimensionList(getShape());
  printer << 'x' << getElementType();
  if (hasKnownMapping()) {
    printer << ", ";
    printMapping(printer, getMapping());
  }
  printer << '>';
}

LogicalResult ArrayType::verify(function_ref<InFlightDiagnostic()> emitError,
                                ArrayRef<int64_t> shape, Type elementType,
                                Attribute mapping) {
  if (!isValidElementType(elementType))
    return emitError() << "elements must be index, integers of 1 to 128 bits, "
                          "floats other than tf32, or complex, but got "
                       << elementType;
  if (mapping && !isa<DistributionAttr, AlignmentAttr>(mapping))
    return emitError() << "expected a distribution or an alignment, but got "
                       << mapping;
  auto distribution = dyn_cast_if_present<DistributionAttr>(mapping);
  if (distribution && distribution.getFormats().size() != shape.size())
    return emitError() << "the array has rank " << shape.size()
                       << ", but its distribution has rank "
                       << distribution.getFormats().size();
  if (layout::Problem problem = layout::checkMapping(
          shape, getAxesOf(shape, mapping), layout::Stage::CompileTime))
    return emitError() << *problem;
  return success();
}

bool ArrayType::isValidElementType(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    type = complex.getElementType();
  if (auto integer = dyn_cast<IntegerType>(type))
    return integer.getWidth() >= 1 && integer.getWidth() <= 128;
  return isa<IndexType, FloatType>(type) && !type.isTF32();
}

/// LLVM pads a scalar of up to 128 bits to a power of two bytes.
static int64_t getStorageBytes(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getStorageBytes(complex.getElementType());
  unsigned bits = type.isIndex() ? IndexType::kInternalStorageBitWidth
                                 : type.getIntOrFloatBitWidth();
  return llvm::PowerOf2Ceil(llvm::divideCeil(bits, 8));
}

int64_t ArrayType::getElementBytes() const {
  return getStorageBytes(getElementType());
}

bool ArrayType::isBalanced() const {
  return hasKnownMapping() && getDistributionOf(getMapping()).isBalanced();
}

SmallVector<TemplateAxis> ArrayType::getAxes() const {
  return getAxesOf(getShape(), getMapping());
}

layout::Dimension ArrayType::getDimension(int64_t dimension) const {
  int64_t extent = getShape()[dimension];
  if (!hasKnownMapping())
    return {extent, kUnknown, kUnknown, kUnknown, kUnknown, kUnknown, kUnknown};
  for (const TemplateAxis &axis : getAxes())
    if (axis.dimension == dimension && axis.format != Format::Undistributed)
      return {extent, axis.effectiveBlockSize(), axis.processors,
              0,      axis.alignStride,          axis.alignOffset};
  if (extent == kUnknown)
    return {.extent = kUnknown, .blockSize = kUnknown};
  return layout::Dimension::undistributed(extent);
}

/// Returns the numbers of `type`, with `getDynamic()` for each `?` in turn.
static ArrayParameters bindEach(ArrayType type,
                                function_ref<OpFoldResult()> getDynamic) {
  auto constant = [&](int64_t number) {
    return getAsIndexOpFoldResult(type.getContext(), number);
  };
  auto bind = [&](int64_t number) {
    return number == kUnknown ? getDynamic() : constant(number);
  };

  ArrayParameters result{llvm::map_to_vector(type.getShape(), bind), {}};
  SmallVector<TemplateAxis> axes = type.getAxes();
  result.axes.resize(axes.size());
  auto pairs = llvm::zip_equal(result.axes, axes);
  for (auto [mixed, axis] : pairs) {
    mixed.format = axis.format;
    mixed.dimension = axis.dimension;
    mixed.alignStride = bind(axis.alignStride);
    mixed.alignOffset = bind(axis.alignOffset);
  }
  for (auto [mixed, axis] : pairs)
    mixed.extent = isa<AlignmentAttr>(type.getMapping())
                       ? bind(axis.extent)
                       : result.extents[axis.dimension];
  for (auto [mixed, axis] : pairs)
    mixed.blockSize = bind(axis.blockSize);
  for (auto [mixed, axis] : pairs)
    mixed.processors =
        type.isBalanced() ? constant(axis.processors) : bind(axis.processors);
  return result;
}

size_t ArrayType::getNumDynamicParameters() const {
  size_t count = 0;
  bindEach(*this, [&] {
    ++count;
    return OpFoldResult();
  });
  return count;
}

ArrayParameters ArrayType::bind(ArrayRef<OpFoldResult> dynamic) const {
  return bindEach(*this, [&] {
    return dynamic.empty() ? getAsIndexOpFoldResult(getContext(), kUnknown)
                           : dynamic.consume_front();
  });
}

ArrayType ArrayType::withNumbers(ArrayRef<int64_t> shape,
                                 ArrayRef<TemplateAxis> axes) const {
  if (!hasKnownMapping())
    return get(shape, getElementType());

  auto collect = [&](auto field) {
    return llvm::map_to_vector(axes, std::mem_fn(field));
  };
  SmallVector<int64_t> grid;
  for (const TemplateAxis &axis : axes)
    if (axis.format != Format::Undistributed && !isBalanced())
      grid.push_back(axis.processors);
  auto distribution =
      DistributionAttr::get(getContext(), collect(&TemplateAxis::format),
                            collect(&TemplateAxis::blockSize), grid);
  if (isa<DistributionAttr>(getMapping()))
    return get(shape, getElementType(), distribution);

  auto target = TemplateAttr::get(getContext(), collect(&TemplateAxis::extent),
                                  distribution);
  return get(shape, getElementType(),
             AlignmentAttr::get(getContext(), collect(&TemplateAxis::dimension),
                                collect(&TemplateAxis::alignStride),
                                collect(&TemplateAxis::alignOffset), target));
}

static bool numberImplies(int64_t known, int64_t claimed) {
  return claimed == kUnknown || claimed == known;
}

static bool axisImplies(const TemplateAxis &known,
                        const TemplateAxis &claimed) {
  return known.format == claimed.format &&
         known.dimension == claimed.dimension &&
         numberImplies(known.extent, claimed.extent) &&
         numberImplies(known.blockSize, claimed.blockSize) &&
         numberImplies(known.processors, claimed.processors) &&
         numberImplies(known.alignStride, claimed.alignStride) &&
         numberImplies(known.alignOffset, claimed.alignOffset);
}

bool ArrayType::implies(ArrayType other) const {
  return getElementType() == other.getElementType() &&
         std::ranges::equal(getShape(), other.getShape(), numberImplies) &&
         (!other.hasKnownMapping() ||
          std::ranges::equal(getAxes(), other.getAxes(), axisImplies));
}
