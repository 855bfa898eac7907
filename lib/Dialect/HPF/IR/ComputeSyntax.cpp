//===- ComputeSyntax.cpp - The text of elementwise statements -------------===//

#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace hpf;

//===----------------------------------------------------------------------===//
// Parsing
//===----------------------------------------------------------------------===//

namespace {
struct ParsedSection {
  OpAsmParser::UnresolvedOperand array;
  ArrayType type;
  SubscriptsAttr subscripts;
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  SmallVector<int64_t> axes;
};

class StatementParser {
public:
  StatementParser(OpAsmParser &parser, OperationState &state)
      : parser(parser), state(state) {}

  /// `%a[0:7, 3] along [1] : !a`
  ParseResult parseSection(ParsedSection &section);

  /// `at (%i, %j) with (%x = section, ...)`, of which either may be missing.
  ParseResult parseArguments();

  /// Resolves the two groups of arrays, and parses attributes and the region.
  ParseResult finish(ArrayRef<ParsedSection> leading,
                     ArrayRef<ParsedSection> trailing);

  SmallVector<ParsedSection, 2> inputs;

private:
  OpAsmParser &parser;
  OperationState &state;
  SmallVector<OpAsmParser::Argument> iterations;
  SmallVector<OpAsmParser::Argument> elements;
};
} // namespace

ParseResult StatementParser::parseSection(ParsedSection &section) {
  if (parser.parseOperand(section.array) ||
      parseSubscripts(parser, section.subscripts, section.operands))
    return failure();
  if (failed(parser.parseOptionalKeyword("along")))
    llvm::append_range(section.axes,
                       llvm::seq<int64_t>(section.subscripts.getSectionRank()));
  else if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
             return parser.parseInteger(section.axes.emplace_back());
           }))
    return failure();
  return parser.parseColonType(section.type);
}

ParseResult StatementParser::parseArguments() {
  if (succeeded(parser.parseOptionalKeyword("at")) &&
      parser.parseArgumentList(iterations, AsmParser::Delimiter::Paren))
    return failure();
  if (failed(parser.parseOptionalKeyword("with")))
    return success();
  return parser.parseCommaSeparatedList(
      AsmParser::Delimiter::Paren, [&]() -> ParseResult {
        if (parser.parseArgument(elements.emplace_back()) ||
            parser.parseEqual() || parseSection(inputs.emplace_back()))
          return failure();
        elements.back().type = inputs.back().type.getElementType();
        return success();
      });
}

ParseResult StatementParser::finish(ArrayRef<ParsedSection> leading,
                                    ArrayRef<ParsedSection> trailing) {
  Builder &builder = parser.getBuilder();
  Type index = builder.getIndexType();
  SmallVector<Attribute> subscripts;
  SmallVector<Attribute> axes;
  SmallVector<Value> operands;
  for (const ParsedSection &section :
       llvm::concat<const ParsedSection>(leading, trailing)) {
    if (parser.resolveOperand(section.array, section.type, state.operands) ||
        parser.resolveOperands(section.operands, index, operands))
      return failure();
    subscripts.push_back(section.subscripts);
    axes.push_back(builder.getDenseI64ArrayAttr(section.axes));
  }
  state.addOperands(operands);
  if (parser.parseOptionalAttrDictWithKeyword(state.attributes))
    return failure();
  state.attributes.set("subscripts", builder.getArrayAttr(subscripts));
  state.attributes.set("axes", builder.getArrayAttr(axes));
  state.attributes.set(
      ForallOp::getOperandSegmentSizeAttr(),
      builder.getDenseI32ArrayAttr({static_cast<int32_t>(leading.size()),
                                    static_cast<int32_t>(trailing.size()),
                                    static_cast<int32_t>(operands.size())}));

  size_t rank = leading.empty() ? 0 : leading[0].subscripts.getSectionRank();
  if (!iterations.empty() && iterations.size() != rank)
    return parser.emitError(iterations.front().ssaName.location)
           << "expected " << rank << " iterations after 'at', but got "
           << iterations.size();
  for (OpAsmParser::Argument &iteration : iterations)
    iteration.type = index;
  Region &region = *state.addRegion();
  if (parser.parseRegion(region,
                         llvm::to_vector(llvm::concat<OpAsmParser::Argument>(
                             iterations, elements))))
    return failure();
  if (iterations.empty() && !region.empty())
    for (size_t added = 0; added < rank; ++added)
      region.insertArgument(0U, index, state.location);
  return success();
}

ParseResult ForallOp::parse(OpAsmParser &parser, OperationState &result) {
  StatementParser statement(parser, result);
  ParsedSection target;
  return failure(statement.parseSection(target) || statement.parseArguments() ||
                 statement.finish(target, statement.inputs));
}

ParseResult ReduceOp::parse(OpAsmParser &parser, OperationState &result) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef keyword;
  if (parser.parseKeyword(&keyword))
    return failure();
  std::optional<ReductionKind> kind = symbolizeReductionKind(keyword);
  if (!kind)
    return parser.emitError(loc)
           << "expected sum, product, min, max, umin, umax, minnum, maxnum, "
              "and, or or xor, but got '"
           << keyword << "'";
  auto &properties = result.getOrAddProperties<Properties>();
  properties.kind = ReductionKindAttr::get(parser.getContext(), *kind);
  if (succeeded(parser.parseOptionalKeyword("location")))
    properties.location = UnitAttr::get(parser.getContext());

  StatementParser statement(parser, result);
  SmallVector<ParsedSection, 1> target;
  return failure((succeeded(parser.parseOptionalKeyword("into")) &&
                  statement.parseSection(target.emplace_back())) ||
                 statement.parseArguments() ||
                 parser.parseOptionalArrowTypeList(result.types) ||
                 statement.finish(statement.inputs, target));
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

static void printSection(OpAsmPrinter &printer, const Access &access) {
  SmallVector<Value> operands;
  SubscriptsAttr subscripts =
      splitSubscripts(access.array.getContext(), access.subscripts, operands);
  printer << access.array;
  printSubscripts(printer, nullptr, subscripts, operands);
  if (!llvm::equal(access.axes, llvm::seq<int64_t>(access.axes.size()))) {
    printer << " along [";
    llvm::interleaveComma(access.axes, printer);
    printer << ']';
  }
  printer << " : " << access.array.getType();
}

static void printRest(OpAsmPrinter &printer, ElementwiseOpInterface op) {
  if (llvm::any_of(op.getIterations(),
                   [](Value iteration) { return !iteration.use_empty(); }))
    printer << " at (" << op.getIterations() << ')';
  if (!op.getInputs().empty()) {
    SmallVector<Access> inputs = op.getInputAccesses();
    printer << " with (";
    llvm::interleaveComma(llvm::seq(inputs.size()), printer, [&](size_t index) {
      printer << op.getElements()[index] << " = ";
      printSection(printer, inputs[index]);
    });
    printer << ')';
  }
  printer.printOptionalArrowTypeList(op->getResultTypes());
  printer.printOptionalAttrDictWithKeyword(
      op->getAttrs(), {"subscripts", "axes", "kind", "location",
                       ForallOp::getOperandSegmentSizeAttr()});
  printer << ' ';
  printer.printRegion(op->getRegion(0), /*printEntryBlockArgs=*/false);
}

void ForallOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printSection(printer, getTargetAccess());
  printRest(printer, *this);
}

void ReduceOp::print(OpAsmPrinter &printer) {
  printer << ' ' << stringifyReductionKind(getKind());
  if (getLocation())
    printer << " location";
  if (getTarget()) {
    printer << " into ";
    printSection(printer, getTargetAccess());
  }
  printRest(printer, *this);
}
