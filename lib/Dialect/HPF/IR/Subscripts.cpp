//===- Subscripts.cpp - Subscripts that mix constants and values ----------===//

#include "hpf/Dialect/HPF/IR/Subscripts.h"
#include "Syntax.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace hpf;
using layout::kUnknown;
using layout::Subscript;

size_t SubscriptsAttr::getNumDynamic() const {
  size_t count = 0;
  for (const Subscript &subscript : getList())
    for (int64_t number : {subscript.lower, subscript.upper, subscript.stride})
      count += number == kUnknown;
  return count;
}

size_t SubscriptsAttr::getSectionRank() const {
  return llvm::count_if(getList(), [](const Subscript &subscript) {
    return !subscript.isScalar;
  });
}

SmallVector<MixedSubscript> hpf::joinSubscripts(SubscriptsAttr subscripts,
                                                ValueRange operands) {
  auto nextOperand = operands.begin();
  auto join = [&](int64_t number) -> OpFoldResult {
    if (number == kUnknown)
      return *nextOperand++;
    return getAsIndexOpFoldResult(subscripts.getContext(), number);
  };
  return llvm::map_to_vector(subscripts.getList(), [&](const Subscript &each) {
    return MixedSubscript{join(each.lower), join(each.upper), join(each.stride),
                          each.isScalar != 0};
  });
}

/// Builds the attribute from `toNumber` of each part, in textual order.
static SubscriptsAttr
buildSubscripts(MLIRContext *context, ArrayRef<MixedSubscript> subscripts,
                function_ref<int64_t(OpFoldResult)> toNumber,
                SmallVectorImpl<Value> &operands) {
  auto split = [&](OpFoldResult part) {
    int64_t number = toNumber(part);
    if (number == kUnknown)
      operands.push_back(cast<Value>(part));
    return number;
  };
  auto list = llvm::map_to_vector(subscripts, [&](const MixedSubscript &each) {
    if (each.isScalar)
      return Subscript{.lower = split(each.lower), .isScalar = 1};
    return Subscript{split(each.lower), split(each.upper), split(each.stride)};
  });
  return SubscriptsAttr::get(context, list);
}

SubscriptsAttr hpf::splitSubscripts(MLIRContext *context,
                                    ArrayRef<MixedSubscript> subscripts,
                                    SmallVectorImpl<Value> &operands) {
  auto toNumber = [](OpFoldResult part) {
    return isa<Value>(part) ? kUnknown : getConstantOrUnknown(part);
  };
  return buildSubscripts(context, subscripts, toNumber, operands);
}

SubscriptsAttr hpf::foldSubscripts(SubscriptsAttr subscripts,
                                   ValueRange operands,
                                   SmallVectorImpl<Value> &remaining) {
  return buildSubscripts(subscripts.getContext(),
                         joinSubscripts(subscripts, operands),
                         getConstantOrUnknown, remaining);
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

/// Parses what follows the opening bracket.
static ParseResult parseList(AsmParser &parser, SubscriptsAttr &subscripts,
                             function_ref<ParseResult(int64_t &)> parsePart) {
  SmallVector<Subscript> list;
  auto parseSubscript = [&]() -> ParseResult {
    Subscript &subscript = list.emplace_back();
    if (parsePart(subscript.lower))
      return failure();
    subscript.isScalar = failed(parser.parseOptionalColon());
    if (subscript.isScalar)
      return success();
    return failure(parsePart(subscript.upper) ||
                   (succeeded(parser.parseOptionalColon()) &&
                    parsePart(subscript.stride)));
  };
  if (parser.parseCommaSeparatedList(parseSubscript) || parser.parseRSquare())
    return failure();
  subscripts = SubscriptsAttr::get(parser.getContext(), list);
  return success();
}

static void printList(AsmPrinter &printer, SubscriptsAttr subscripts,
                      function_ref<void(int64_t)> printPart) {
  printer << '[';
  llvm::interleaveComma(subscripts.getList(), printer,
                        [&](const Subscript &subscript) {
                          printPart(subscript.lower);
                          if (subscript.isScalar)
                            return;
                          printer << ':';
                          printPart(subscript.upper);
                          if (subscript.stride == 1)
                            return;
                          printer << ':';
                          printPart(subscript.stride);
                        });
  printer << ']';
}

Attribute SubscriptsAttr::parse(AsmParser &parser, Type) {
  SubscriptsAttr subscripts;
  auto parsePart = [&](int64_t &number) { return parseNumber(parser, number); };
  if (parser.parseLess() || parser.parseLSquare() ||
      parseList(parser, subscripts, parsePart) || parser.parseGreater())
    return {};
  return subscripts;
}

void SubscriptsAttr::print(AsmPrinter &printer) const {
  printer << '<';
  printList(printer, *this,
            [&](int64_t number) { printNumber(printer, number); });
  printer << '>';
}

static ParseResult parseListWithOperands(
    OpAsmParser &parser, SubscriptsAttr &subscripts,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  return parseList(parser, subscripts, [&](int64_t &number) {
    OpAsmParser::UnresolvedOperand operand;
    OptionalParseResult result = parser.parseOptionalOperand(operand);
    if (!result.has_value())
      return parseKnownNumber(parser, number);
    number = kUnknown;
    operands.push_back(operand);
    return *result;
  });
}

ParseResult hpf::parseSubscripts(
    OpAsmParser &parser, SubscriptsAttr &subscripts,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  return failure(parser.parseLSquare() ||
                 parseListWithOperands(parser, subscripts, operands));
}

void hpf::printSubscripts(OpAsmPrinter &printer, Operation *,
                          SubscriptsAttr subscripts, ValueRange operands) {
  auto nextOperand = operands.begin();
  printList(printer, subscripts, [&](int64_t number) {
    if (number == kUnknown)
      printer << *nextOperand++;
    else
      printer << number;
  });
}

ParseResult hpf::parseOptionalSubscripts(
    OpAsmParser &parser, SubscriptsAttr &subscripts,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  if (failed(parser.parseOptionalLSquare()))
    return success();
  return parseListWithOperands(parser, subscripts, operands);
}

void hpf::printOptionalSubscripts(OpAsmPrinter &printer, Operation *op,
                                  SubscriptsAttr subscripts,
                                  ValueRange operands) {
  if (subscripts)
    printSubscripts(printer, op, subscripts, operands);
}
