//===- IntrinsicOps.cpp - Shifts, products, indirection -------------------===//

#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "Verification.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace hpf;
using layout::Problem;
using layout::Role;

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

static ParseResult parseUpdate(OpAsmParser &parser, ProductUpdateAttr &attr) {
  ProductUpdate update = ProductUpdate::Assign;
  if (succeeded(parser.parseOptionalPlus()))
    update = ProductUpdate::Add;
  else if (succeeded(parser.parseOptionalMinus()))
    update = ProductUpdate::Subtract;
  attr = ProductUpdateAttr::get(parser.getContext(), update);
  return parser.parseEqual();
}

static void printUpdate(OpAsmPrinter &printer, Operation *,
                        ProductUpdateAttr attr) {
  if (attr.getValue() != ProductUpdate::Assign)
    printer << (attr.getValue() == ProductUpdate::Add ? '+' : '-');
  printer << '=';
}

static ParseResult
parseIndices(OpAsmParser &parser,
             SmallVectorImpl<OpAsmParser::UnresolvedOperand> &arrays,
             SmallVectorImpl<Type> &types, ArrayAttr &subscripts,
             SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  SmallVector<Attribute> list;
  auto parseSection = [&]() -> ParseResult {
    SubscriptsAttr each;
    if (parser.parseOperand(arrays.emplace_back()) ||
        parseSubscripts(parser, each, operands))
      return failure();
    list.push_back(each);
    return parser.parseColonType(types.emplace_back());
  };
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::Paren, parseSection))
    return failure();
  subscripts = parser.getBuilder().getArrayAttr(list);
  return success();
}

static void appendIndices(SmallVectorImpl<IntrinsicOperand> &sections,
                          ValueRange arrays, ArrayAttr subscripts,
                          ValueRange operands);

static void printIndices(OpAsmPrinter &printer, Operation *op,
                         ValueRange arrays, TypeRange, ArrayAttr subscripts,
                         ValueRange operands) {
  SmallVector<IntrinsicOperand> sections;
  appendIndices(sections, arrays, subscripts, operands);
  printer << '(';
  llvm::interleaveComma(sections, printer, [&](const IntrinsicOperand &each) {
    printer << each.array;
    printSubscripts(printer, op, each.subscripts, each.operands);
    printer << " : " << each.array.getType();
  });
  printer << ')';
}

#include "hpf/Dialect/HPF/IR/IntrinsicEnums.cpp.inc"

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/IntrinsicOps.cpp.inc"

void HPFDialect::registerIntrinsicOps() {
  addOperations<
#define GET_OP_LIST
#include "hpf/Dialect/HPF/IR/IntrinsicOps.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Sections
//===----------------------------------------------------------------------===//

/// The first loop of the array that index arrays select from, which shares none
/// with them.
constexpr int64_t kIndexedLoop = layout::kMaxRank;

/// A section whose triplets follow the loops from `firstLoop` on.
static IntrinsicOperand makeSection(Role role, Value array,
                                    SubscriptsAttr subscripts,
                                    ValueRange operands, int64_t firstLoop) {
  int64_t rank = subscripts.getSectionRank();
  return {role, array, subscripts, operands,
          llvm::to_vector(llvm::seq(firstLoop, firstLoop + rank))};
}

template <typename Op>
static IntrinsicOperand makeTarget(Op op, int64_t firstLoop = 0) {
  return makeSection(Role::Target, op.getTarget(), op.getTargetSubscripts(),
                     op.getTargetOperands(), firstLoop);
}

template <typename Op>
static IntrinsicOperand makeSource(Op op, int64_t firstLoop = 0) {
  return makeSection(Role::Source, op.getSource(), op.getSourceSubscriptsAttr(),
                     op.getSourceOperands(), firstLoop);
}

static void appendIndices(SmallVectorImpl<IntrinsicOperand> &sections,
                          ValueRange arrays, ArrayAttr subscripts,
                          ValueRange operands) {
  for (const auto &[position, array, each] :
       llvm::enumerate(arrays, subscripts.getAsRange<SubscriptsAttr>())) {
    // The last array takes all that are left, for the verifier to count.
    ValueRange own = position + 1 == arrays.size()
                         ? operands
                         : operands.take_front(each.getNumDynamic());
    auto role = static_cast<Role>(llvm::to_underlying(Role::Index) + position);
    sections.push_back(makeSection(role, array, each, own, 0));
    operands = operands.drop_front(own.size());
  }
}

SmallVector<IntrinsicOperand> CShiftOp::getSections() {
  return {makeTarget(*this), makeSource(*this)};
}

SmallVector<IntrinsicOperand> EOShiftOp::getSections() {
  return {makeTarget(*this), makeSource(*this)};
}

SmallVector<IntrinsicOperand> SpreadOp::getSections() {
  IntrinsicOperand source = makeSource(*this);
  for (int64_t &loop : source.loops)
    loop += std::cmp_greater_equal(loop, getDim());
  return {makeTarget(*this), source};
}

SmallVector<IntrinsicOperand> MatmulOp::getSections() {
  using enum layout::ProductLoop;
  IntrinsicOperand target = makeTarget(*this);
  IntrinsicOperand lhs = {Role::LeftFactor,
                          getLhs(),
                          getLhsSubscripts(),
                          getLhsOperands(),
                          {InnerLoop}};
  IntrinsicOperand rhs = {Role::RightFactor,
                          getRhs(),
                          getRhsSubscripts(),
                          getRhsOperands(),
                          {InnerLoop}};
  target.loops.clear();
  if (lhs.subscripts.getSectionRank() == 2) {
    lhs.loops = {RowLoop, InnerLoop};
    target.loops.push_back(RowLoop);
  }
  if (rhs.subscripts.getSectionRank() == 2) {
    rhs.loops = {InnerLoop, ColumnLoop};
    target.loops.push_back(ColumnLoop);
  }
  return {target, lhs, rhs};
}

SmallVector<IntrinsicOperand> IndirectReadOp::getSections() {
  SmallVector<IntrinsicOperand> sections = {makeTarget(*this),
                                            makeSource(*this, kIndexedLoop)};
  appendIndices(sections, getIndices(), getIndexSubscripts(),
                getIndexOperands());
  return sections;
}

SmallVector<IntrinsicOperand> IndirectWriteOp::getSections() {
  SmallVector<IntrinsicOperand> sections = {makeTarget(*this, kIndexedLoop)};
  if (getSourceSubscripts())
    sections.push_back(makeSource(*this));
  appendIndices(sections, getIndices(), getIndexSubscripts(),
                getIndexOperands());
  return sections;
}

//===----------------------------------------------------------------------===//
// Checks that the runtime makes too
//===----------------------------------------------------------------------===//

static Problem checkSections(ArrayRef<IntrinsicOperand> sections,
                             Evidence evidence) {
  auto shapes = llvm::map_to_vector(sections, [&](const auto &section) {
    return layout::OperandShape{
        section.role, section.getType().getShape(),
        getKnownSubscripts(section.subscripts, section.operands, evidence),
        section.loops.data()};
  });
  return layout::checkShapes(shapes, layout::Stage::CompileTime);
}

Problem CShiftOp::findProblem(Evidence evidence) {
  return checkSections(getSections(), evidence);
}

Problem EOShiftOp::findProblem(Evidence evidence) {
  return checkSections(getSections(), evidence);
}

Problem SpreadOp::findProblem(Evidence evidence) {
  return checkSections(getSections(), evidence);
}

Problem MatmulOp::findProblem(Evidence evidence) {
  return checkSections(getSections(), evidence);
}

Problem IndirectReadOp::findProblem(Evidence evidence) {
  return checkSections(getSections(), evidence);
}

Problem IndirectWriteOp::findProblem(Evidence evidence) {
  return checkSections(getSections(), evidence);
}

//===----------------------------------------------------------------------===//
// Verifiers
//===----------------------------------------------------------------------===//

static LogicalResult verifyRank(Operation *op, const IntrinsicOperand &section,
                                size_t expected) {
  size_t rank = section.subscripts.getSectionRank();
  if (rank == expected)
    return success();
  return op->emitOpError() << "expected the " << getName(section.role)
                           << " to have " << expected << " triplets, but got "
                           << rank;
}

static bool isIndexType(Type type) {
  return type.isIndex() || type.isInteger(8) || type.isInteger(16) ||
         type.isInteger(32) || type.isInteger(64);
}

/// Checks the subscripts, the element types and then the bounds.
static LogicalResult verifySections(CheckedOpInterface op,
                                    ArrayRef<IntrinsicOperand> sections) {
  Type element = sections.front().getType().getElementType();
  for (const IntrinsicOperand &section : sections) {
    std::string name = getName(section.role);
    if (failed(verifySubscripts(op, name, section.getType(), section.subscripts,
                                section.operands)) ||
        failed(verifyRank(op, section, section.loops.size())))
      return failure();

    Type own = section.getType().getElementType();
    if (section.role >= Role::Index && !isIndexType(own))
      return op->emitOpError()
             << "expected " << name << " to hold index, or integers of 8, 16, "
             << "32 or 64 bits, but got " << own;
    if (section.role < Role::Index && own != element)
      return op->emitOpError() << "element types differ: target has " << element
                               << ", " << name << " has " << own;
  }
  return verifyNoProblem(op);
}

/// The source lacks `newDimensions` of the target's.
template <typename Op>
static LogicalResult verifyRearrangement(Op op, size_t newDimensions) {
  size_t rank = op.getTargetSubscripts().getSectionRank();
  if (op.getDim() >= rank)
    return op.emitOpError() << "names dimension " << op.getDim()
                            << " of a section of rank " << rank;
  SmallVector<IntrinsicOperand> sections = op.getSections();
  return failure(failed(verifyRank(op, sections[1], rank - newDimensions)) ||
                 failed(verifySections(op, sections)));
}

LogicalResult CShiftOp::verify() { return verifyRearrangement(*this, 0); }

LogicalResult EOShiftOp::verify() { return verifyRearrangement(*this, 0); }

LogicalResult SpreadOp::verify() { return verifyRearrangement(*this, 1); }

/// Processors have no arithmetic on floats of fewer than 16 bits.
static bool isTinyFloat(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    type = complex.getElementType();
  return isa<FloatType>(type) && type.getIntOrFloatBitWidth() < 16;
}

LogicalResult MatmulOp::verify() {
  Type element = getTarget().getType().getElementType();
  if (isTinyFloat(element))
    return emitOpError() << "cannot multiply elements of " << element;
  size_t lhsRank = getLhsSubscripts().getSectionRank();
  size_t rhsRank = getRhsSubscripts().getSectionRank();
  if (std::max(lhsRank, rhsRank) != 2 || std::min(lhsRank, rhsRank) == 0)
    return emitOpError() << "expected two matrices, or a matrix and a vector, "
                            "but got sections of ranks "
                         << lhsRank << " and " << rhsRank;
  if (getUpdate() == ProductUpdate::Subtract && element.isInteger(1))
    return emitOpError("cannot subtract a product of i1");
  return verifySections(*this, getSections());
}

/// `indexed` is the position among the sections of the one that is indexed.
template <typename Op>
static LogicalResult verifyIndirection(Op op, size_t indexed) {
  size_t count = op.getIndices().size();
  if (count == 0)
    return op.emitOpError("expected at least one index array");
  if (op.getIndexSubscripts().size() != count)
    return op.emitOpError()
           << "expected subscripts for " << count << " index arrays, but got "
           << op.getIndexSubscripts().size();
  if (!op.getOrigins().empty() && op.getOrigins().size() != count)
    return op.emitOpError() << "expected " << count << " origins, but got "
                            << op.getOrigins().size();

  SmallVector<IntrinsicOperand> sections = op.getSections();
  size_t rank = sections.back().loops.size();
  if (rank == 0)
    return op.emitOpError("expected the index arrays to have a triplet");
  for (auto [position, section] : llvm::enumerate(sections))
    if (failed(verifyRank(op, section, position == indexed ? count : rank)))
      return failure();
  return verifySections(op, sections);
}

LogicalResult IndirectReadOp::verify() { return verifyIndirection(*this, 1); }

static bool canCombine(arith::AtomicRMWKind kind, Type type) {
  using enum arith::AtomicRMWKind;
  switch (kind) {
  case assign:
    return true;
  case addf:
  case mulf:
    if (auto complex = dyn_cast<ComplexType>(type))
      type = complex.getElementType();
    [[fallthrough]];
  case maximumf:
  case maxnumf:
  case minimumf:
  case minnumf:
    return isa<FloatType>(type) && !isTinyFloat(type);
  default:
    return type.isIntOrIndex();
  }
}

LogicalResult IndirectWriteOp::verify() {
  Type element = getTarget().getType().getElementType();
  if (!canCombine(getKind(), element))
    return emitOpError() << "cannot combine elements of " << element << " by "
                         << stringifyEnum(getKind());

  Type source = getSource().getType();
  if (getSourceSubscripts() ? !isa<ArrayType>(source)
                            : source != element || !getSourceOperands().empty())
    return emitOpError() << "expected the source to be an array with "
                            "subscripts, or of type "
                         << element << " without, but got " << source;
  return verifyIndirection(*this, 0);
}
