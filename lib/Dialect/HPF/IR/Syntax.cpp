//===- Syntax.cpp - The text of mappings and numbers ----------------------===//

#include "Syntax.h"

using namespace mlir;
using namespace hpf;
using layout::Format;
using layout::kUnknown;
using layout::TemplateAxis;

ParseResult hpf::parseKnownNumber(AsmParser &parser, int64_t &number) {
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseInteger(number))
    return failure();
  if (number == kUnknown)
    return parser.emitError(loc)
           << "a constant must be greater than " << number;
  return success();
}

ParseResult hpf::parseNumber(AsmParser &parser, int64_t &number) {
  if (failed(parser.parseOptionalQuestion()))
    return parseKnownNumber(parser, number);
  number = kUnknown;
  return success();
}

void hpf::printNumber(AsmPrinter &printer, int64_t number) {
  if (number == kUnknown)
    printer << '?';
  else
    printer << number;
}

//===----------------------------------------------------------------------===//
// Parsing mappings
//===----------------------------------------------------------------------===//

namespace {
/// Only what follows its list of axes tells an alignment from a distribution,
/// so this collects the entries of both.
class MappingParser {
public:
  explicit MappingParser(AsmParser &parser) : parser(parser) {}

  /// Parses what follows the opening bracket.
  Attribute parse();

private:
  ParseResult parseAxis();
  ParseResult parseFormat(StringRef keyword, TemplateAxis &axis);
  ParseResult parseTerm(bool isNegated, TemplateAxis &axis, bool &hasOffset);
  Attribute finishDistribution();
  Attribute finishAlignment();

  AsmParser &parser;
  SMLoc start = parser.getCurrentLocation();
  SmallVector<TemplateAxis> axes;
};
} // namespace

Attribute MappingParser::parse() {
  if (parser.parseCommaSeparatedList([&] { return parseAxis(); }) ||
      parser.parseRSquare())
    return {};
  return succeeded(parser.parseOptionalKeyword("in")) ? finishAlignment()
                                                      : finishDistribution();
}

ParseResult MappingParser::parseAxis() {
  TemplateAxis &axis = axes.emplace_back();
  axis.dimension = TemplateAxis::kReplicated;
  if (succeeded(parser.parseOptionalStar()))
    return success();

  StringRef keyword;
  if (succeeded(parser.parseOptionalKeyword(&keyword, {"block", "cyclic"})))
    return parseFormat(keyword, axis);

  axis.dimension = TemplateAxis::kFixedCell;
  bool hasOffset = false;
  bool isNegated = succeeded(parser.parseOptionalMinus());
  do {
    if (parseTerm(isNegated, axis, hasOffset))
      return failure();
    isNegated = succeeded(parser.parseOptionalMinus());
  } while (isNegated || succeeded(parser.parseOptionalPlus()));
  return success();
}

ParseResult MappingParser::parseFormat(StringRef keyword, TemplateAxis &axis) {
  bool hasSize = succeeded(parser.parseOptionalLParen());
  Format block = hasSize ? Format::SizedBlock : Format::Block;
  axis.format = keyword == "cyclic" ? Format::Cyclic : block;
  return failure(hasSize &&
                 (parseNumber(parser, axis.blockSize) || parser.parseRParen()));
}

/// Parses `b`, `dN` or `a * dN`.
ParseResult MappingParser::parseTerm(bool isNegated, TemplateAxis &axis,
                                     bool &hasOffset) {
  SMLoc loc = parser.getCurrentLocation();
  int64_t number = 1;
  StringRef name;
  if (failed(parser.parseOptionalKeyword(&name)) &&
      (parseNumber(parser, number) ||
       (succeeded(parser.parseOptionalStar()) && parser.parseKeyword(&name))))
    return failure();
  if (isNegated && number == kUnknown)
    return parser.emitError(loc, "'?' takes its sign at run time");
  if (isNegated)
    number = -number;

  unsigned dimension = 0;
  if (!name.empty() &&
      (name.front() != 'd' || name.drop_front().getAsInteger(10, dimension)))
    return parser.emitError(loc)
           << "expected 'block', 'cyclic', '*' or a dimension such as 'd0', "
              "but got '"
           << name << "'";
  if (name.empty() ? hasOffset : axis.dimension >= 0)
    return parser.emitError(
        loc, "an axis is aligned with at most one dimension and one offset");

  if (name.empty()) {
    hasOffset = true;
    axis.alignOffset = number;
  } else {
    axis.dimension = dimension;
    axis.alignStride = number;
  }
  return success();
}

Attribute MappingParser::finishDistribution() {
  SmallVector<Format> formats;
  SmallVector<int64_t> blockSizes;
  for (const TemplateAxis &axis : axes) {
    if (axis.dimension != TemplateAxis::kReplicated) {
      parser.emitError(start, "expected 'in' and a template after an "
                              "alignment, or 'block', 'cyclic' or '*' for "
                              "each axis of a distribution");
      return {};
    }
    formats.push_back(axis.format);
    blockSizes.push_back(axis.blockSize);
  }

  SmallVector<int64_t> grid;
  auto parseProcessors = [&] {
    return parseNumber(parser, grid.emplace_back());
  };
  if (succeeded(parser.parseOptionalKeyword("onto")) &&
      (parser.parseLSquare() ||
       parser.parseCommaSeparatedList(parseProcessors) ||
       parser.parseRSquare()))
    return {};
  return parser.getChecked<DistributionAttr>(
      start, parser.getContext(), ArrayRef(formats), ArrayRef(blockSizes),
      ArrayRef(grid));
}

Attribute MappingParser::finishAlignment() {
  SmallVector<int64_t> dimensions;
  SmallVector<int64_t> strides;
  SmallVector<int64_t> offsets;
  for (const TemplateAxis &axis : axes) {
    if (axis.format != Format::Undistributed) {
      parser.emitError(start, "an aligned array takes its distribution from "
                              "the template, so it has no 'block' or 'cyclic'");
      return {};
    }
    dimensions.push_back(axis.dimension);
    strides.push_back(axis.alignStride);
    offsets.push_back(axis.alignOffset);
  }

  TemplateAttr target;
  if (parser.parseAttribute(target))
    return {};
  return parser.getChecked<AlignmentAttr>(
      start, parser.getContext(), ArrayRef(dimensions), ArrayRef(strides),
      ArrayRef(offsets), target);
}

Attribute hpf::parseMapping(AsmParser &parser) {
  if (succeeded(parser.parseOptionalLSquare()))
    return MappingParser(parser).parse();
  Attribute mapping;
  return parser.parseAttribute(mapping) ? Attribute() : mapping;
}

//===----------------------------------------------------------------------===//
// Printing mappings
//===----------------------------------------------------------------------===//

static void printFormat(AsmPrinter &printer, Format format, int64_t blockSize) {
  if (format == Format::Undistributed) {
    printer << '*';
    return;
  }
  printer << (format == Format::Cyclic ? "cyclic" : "block");
  if (format == Format::SizedBlock || blockSize != 1) {
    printer << '(';
    printNumber(printer, blockSize);
    printer << ')';
  }
}

static void printDistribution(AsmPrinter &printer, DistributionAttr mapping) {
  printer << '[';
  llvm::interleaveComma(
      llvm::zip_equal(mapping.getFormats(), mapping.getBlockSizes()), printer,
      [&](auto axis) {
        printFormat(printer, std::get<0>(axis), std::get<1>(axis));
      });
  printer << ']';
  if (mapping.getGrid().empty())
    return;
  printer << " onto [";
  llvm::interleaveComma(mapping.getGrid(), printer, [&](int64_t processors) {
    printNumber(printer, processors);
  });
  printer << ']';
}

static void printAlignedAxis(AsmPrinter &printer, const TemplateAxis &axis) {
  if (axis.dimension == TemplateAxis::kReplicated) {
    printer << '*';
    return;
  }
  if (axis.dimension == TemplateAxis::kFixedCell) {
    printNumber(printer, axis.alignOffset);
    return;
  }

  if (axis.alignStride == -1) {
    printer << '-';
  } else if (axis.alignStride != 1) {
    printNumber(printer, axis.alignStride);
    printer << " * ";
  }
  printer << 'd' << axis.dimension;
  if (axis.alignOffset == kUnknown)
    printer << " + ?";
  else if (axis.alignOffset != 0)
    printer << (axis.alignOffset < 0 ? " - " : " + ")
            << std::abs(axis.alignOffset);
}

void hpf::printMapping(AsmPrinter &printer, Attribute mapping) {
  auto alignment = dyn_cast<AlignmentAttr>(mapping);
  if (!alignment) {
    printDistribution(printer, cast<DistributionAttr>(mapping));
    return;
  }
  printer << '[';
  llvm::interleaveComma(
      alignment.getAxes(), printer,
      [&](const TemplateAxis &axis) { printAlignedAxis(printer, axis); });
  printer << "] in " << alignment.getTarget();
}
