//===- HPFAttributes.cpp - Mappings and subscripts ------------------------===//

#include "hpf/Dialect/HPF/IR/HPFAttributes.h"
#include "Syntax.h"
#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace hpf;
using layout::Format;
using layout::TemplateAxis;

#define GET_ATTRDEF_CLASSES
#include "hpf/Dialect/HPF/IR/HPFAttributes.cpp.inc"

void HPFDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "hpf/Dialect/HPF/IR/HPFAttributes.cpp.inc"
      >();
}

/// Parses a mapping that must be a `MappingAttr`, and the closing `>`.
template <typename MappingAttr>
static MappingAttr parseFinalMapping(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  Attribute mapping = parseMapping(parser);
  if (!mapping || parser.parseGreater())
    return {};
  if (!isa<MappingAttr>(mapping))
    parser.emitError(loc) << "expected #" << MappingAttr::name << ", but got "
                          << mapping;
  return dyn_cast<MappingAttr>(mapping);
}

static void printEnclosedMapping(AsmPrinter &printer, Attribute mapping) {
  printer << '<';
  printMapping(printer, mapping);
  printer << '>';
}

//===----------------------------------------------------------------------===//
// DistributionAttr
//===----------------------------------------------------------------------===//

static size_t countDistributed(ArrayRef<Format> formats) {
  return formats.size() - llvm::count(formats, Format::Undistributed);
}

Attribute DistributionAttr::parse(AsmParser &parser, Type) {
  return parser.parseLess() ? Attribute()
                            : parseFinalMapping<DistributionAttr>(parser);
}

void DistributionAttr::print(AsmPrinter &printer) const {
  printEnclosedMapping(printer, *this);
}

LogicalResult
DistributionAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                         ArrayRef<Format> formats, ArrayRef<int64_t> blockSizes,
                         ArrayRef<int64_t> grid) {
  if (formats.empty() || formats.size() != blockSizes.size())
    return emitError() << "expected at least one format and a block size for "
                          "each, but got "
                       << formats.size() << " and " << blockSizes.size();
  for (auto [format, blockSize] : llvm::zip_equal(formats, blockSizes))
    if (blockSize != 1 &&
        (format == Format::Undistributed || format == Format::Block))
      return emitError() << "an axis without a block size must state 1, not "
                         << blockSize;
  if (!grid.empty() && grid.size() != countDistributed(formats))
    return emitError() << "the grid has rank " << grid.size()
                       << ", but the number of distributed axes is "
                       << countDistributed(formats);
  return success();
}

bool DistributionAttr::isBalanced() const {
  return getGrid().empty() && countDistributed(getFormats()) != 0;
}

SmallVector<TemplateAxis>
DistributionAttr::getAxes(ArrayRef<int64_t> shape) const {
  SmallVector<TemplateAxis> axes;
  const int64_t *nextInGrid = getGrid().begin();
  for (const auto &[position, extent, format, blockSize] :
       llvm::enumerate(shape, getFormats(), getBlockSizes())) {
    int64_t processors = 1;
    if (format != Format::Undistributed)
      processors = getGrid().empty() ? layout::kUnknown : *nextInGrid++;
    axes.push_back({extent, format, blockSize, processors,
                    static_cast<int64_t>(position)});
  }
  return axes;
}

//===----------------------------------------------------------------------===//
// TemplateAttr
//===----------------------------------------------------------------------===//

Attribute TemplateAttr::parse(AsmParser &parser, Type) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<int64_t> shape;
  if (parser.parseLess() ||
      parser.parseDimensionList(shape, /*allowDynamic=*/true,
                                /*withTrailingX=*/false) ||
      parser.parseComma())
    return {};
  auto distribution = parseFinalMapping<DistributionAttr>(parser);
  if (!distribution)
    return {};
  return parser.getChecked<TemplateAttr>(loc, parser.getContext(),
                                         ArrayRef(shape), distribution);
}

void TemplateAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printDimensionList(getShape());
  printer << ", ";
  printMapping(printer, getDistribution());
  printer << '>';
}

LogicalResult TemplateAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                   ArrayRef<int64_t> shape,
                                   DistributionAttr distribution) {
  if (shape.size() != distribution.getFormats().size())
    return emitError() << "the template has rank " << shape.size()
                       << ", but its distribution has rank "
                       << distribution.getFormats().size();

  // An array without elements fits any template, so only the template can be
  // at fault.
  SmallVector<int64_t> noElements(shape.size(), 0);
  if (layout::Problem problem = layout::checkMapping(
          noElements, distribution.getAxes(shape), layout::Stage::CompileTime))
    return emitError() << *problem;
  return success();
}

//===----------------------------------------------------------------------===//
// AlignmentAttr
//===----------------------------------------------------------------------===//

Attribute AlignmentAttr::parse(AsmParser &parser, Type) {
  return parser.parseLess() ? Attribute()
                            : parseFinalMapping<AlignmentAttr>(parser);
}

void AlignmentAttr::print(AsmPrinter &printer) const {
  printEnclosedMapping(printer, *this);
}

LogicalResult
AlignmentAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                      ArrayRef<int64_t> dimensions, ArrayRef<int64_t> strides,
                      ArrayRef<int64_t> offsets, TemplateAttr target) {
  size_t rank = target.getShape().size();
  for (ArrayRef<int64_t> list : {dimensions, strides, offsets})
    if (list.size() != rank)
      return emitError() << "the template has rank " << rank
                         << ", but the alignment has rank " << list.size();
  for (auto [dimension, stride, offset] :
       llvm::zip_equal(dimensions, strides, offsets))
    if ((dimension < 0 && stride != 1) ||
        (dimension == TemplateAxis::kReplicated && offset != 0))
      return emitError() << "an axis without a dimension must state stride 1, "
                            "and offset 0 if it is replicated";
  return success();
}

SmallVector<TemplateAxis> AlignmentAttr::getAxes() const {
  SmallVector<TemplateAxis> axes =
      getTarget().getDistribution().getAxes(getTarget().getShape());
  for (auto [position, axis] : llvm::enumerate(axes)) {
    axis.dimension = getDimensions()[position];
    axis.alignStride = getStrides()[position];
    axis.alignOffset = getOffsets()[position];
  }
  return axes;
}
