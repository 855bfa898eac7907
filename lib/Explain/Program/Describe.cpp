//===- Describe.cpp - From an op to a statement ---------------------------===//

#include "Describe.h"

#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Layout/Operands.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::explain;
using llvm::formatv;

constexpr layout::Stage kStage = layout::Stage::RunTime;

namespace {
class Describer {
public:
  Describer(Reader &reader, const Sources &sources)
      : reader(reader), sources(sources) {
    statement.kind = Statement::Kind::Compute;
  }

  /// These return early once the reader has met an obstacle.
  void describe(SectionAssignOp op);
  void describe(TransposeOp op);
  void describe(ForallOp op);
  void describe(ReduceOp op);
  void describe(CShiftOp op) { describeShift(op, /*isCircular=*/true); }
  void describe(EOShiftOp op) { describeShift(op, /*isCircular=*/false); }
  void describe(SpreadOp op);
  void describe(MatmulOp op);
  void describe(IndirectReadOp op);
  void describe(IndirectWriteOp op);

  Statement statement;

private:
  void describeShift(auto op, bool isCircular);

  std::string nameOf(Value array) const;
  void addOperand(Value value, ArrayRef<MixedSubscript> subscripts,
                  ArrayRef<int64_t> axes = {});
  /// These return whether all operands are known and valid.
  bool addOperands(ElementwiseOpInterface op);
  bool addOperands(ArrayRef<IntrinsicOperand> sections);
  bool passes(const layout::Problem &problem);
  bool passesAsAssignment(ArrayRef<int64_t> permutation);

  /// The operands from `first` on.
  std::string spellFrom(size_t first) const;
  /// Makes an operand the one whose traffic is not counted.
  std::string setAside(size_t position);

  Reader &reader;
  const Sources &sources;
  std::vector<Operand> &operands = statement.operands;
  /// Of each operand's array.
  std::vector<std::vector<int64_t>> extents;
};
} // namespace

/// A view that the compiler made has the name of what it shows.
std::string Describer::nameOf(Value array) const {
  std::string name = sources.findName(array);
  if (!name.empty())
    return array.getLoc()->findInstanceOf<NameLoc>() ? name : "%" + name;
  if (auto wrap = array.getDefiningOp<WrapOp>())
    return nameOf(wrap.getMemref());
  if (auto view = array.getDefiningOp<ViewLikeOpInterface>())
    return nameOf(view.getViewSource());
  return "array";
}

void Describer::addOperand(Value value, ArrayRef<MixedSubscript> subscripts,
                           ArrayRef<int64_t> axes) {
  std::shared_ptr<const Array> array = reader.read(value).array;
  std::vector<layout::Subscript> known;
  for (const MixedSubscript &subscript : subscripts)
    known.push_back({reader.readInteger(subscript.lower),
                     reader.readInteger(subscript.upper),
                     reader.readInteger(subscript.stride), subscript.isScalar});
  if (reader.ignorance)
    return;
  extents.push_back(array->getExtents());
  operands.emplace_back(*array, std::move(known), axes).array.name =
      nameOf(value);
}

bool Describer::passes(const layout::Problem &problem) {
  reader.ignorance.problem = problem.value_or("");
  return !problem;
}

bool Describer::passesAsAssignment(ArrayRef<int64_t> permutation) {
  for (auto [index, operand] : llvm::enumerate(operands))
    if (!passes(layout::checkSection(index == 0 ? "target" : "source",
                                     extents[index], operand.subscripts,
                                     kStage)))
      return false;
  return operands.size() == 1 ||
         passes(layout::checkConformance(operands[0].subscripts,
                                         operands[1].subscripts, kStage,
                                         permutation));
}

bool Describer::addOperands(ElementwiseOpInterface op) {
  SmallVector<Access> accesses = op.getAccesses();
  for (const Access &access : accesses)
    addOperand(access.array, access.subscripts, access.axes);
  if (reader.ignorance)
    return false;
  std::vector<layout::Operand> shapes;
  for (auto [index, access] : llvm::enumerate(accesses))
    shapes.push_back({extents[index], operands[index].subscripts, access.axes});
  if (op.getTarget())
    (isa<ForallOp>(*op) ? shapes.front() : shapes.back()).isTarget = true;
  return passes(layout::checkOperands(shapes, kStage));
}

bool Describer::addOperands(ArrayRef<IntrinsicOperand> sections) {
  for (const IntrinsicOperand &section : sections)
    addOperand(section.array,
               joinSubscripts(section.subscripts, section.operands),
               section.loops);
  if (reader.ignorance)
    return false;
  std::vector<layout::OperandShape> shapes;
  for (auto [index, section] : llvm::enumerate(sections))
    shapes.push_back({section.role, extents[index], operands[index].subscripts,
                      section.loops.data()});
  return passes(layout::checkShapes(shapes, kStage));
}

std::string Describer::spellFrom(size_t first) const {
  return llvm::join(llvm::map_to_vector(llvm::drop_begin(operands, first),
                                        std::mem_fn(&Operand::spell)),
                    ", ");
}

std::string Describer::setAside(size_t position) {
  statement.uncounted = std::move(operands[position]);
  operands.erase(operands.begin() + position);
  return statement.uncounted->spell();
}

void Describer::describe(SectionAssignOp op) {
  bool isCopy = op.getSourceArrayType() != nullptr;
  statement.kind = isCopy ? Statement::Kind::Copy : Statement::Kind::Fill;
  addOperand(op.getTarget(), op.getMixedTargetSubscripts());
  if (isCopy)
    addOperand(op.getSource(), op.getMixedSourceSubscripts());
  if (!reader.ignorance && passesAsAssignment({}))
    statement.summary =
        operands[0].spell() + " = " + (isCopy ? spellFrom(1) : "scalar");
}

void Describer::describe(TransposeOp op) {
  statement.kind = Statement::Kind::Compute;
  SmallVector<int64_t> axes = invertPermutationVector(op.getPermutation());
  addOperand(op.getTarget(),
             joinSubscripts(op.getTargetSubscripts(), op.getTargetOperands()));
  addOperand(op.getSource(),
             joinSubscripts(op.getSourceSubscripts(), op.getSourceOperands()),
             axes);
  if (!reader.ignorance && passesAsAssignment(op.getPermutation()))
    statement.summary =
        formatv("{0} = transpose({1})", operands[0].spell(), spellFrom(1));
}

void Describer::describe(ForallOp op) {
  if (!addOperands(op))
    return;
  statement.summary =
      formatv("{0} = forall({1})", operands[0].spell(), spellFrom(1));
  if (op.getMask())
    statement.remark = "The figures include the elements that the mask skips.";
}

void Describer::describe(ReduceOp op) {
  if (!addOperands(op))
    return;
  std::string target =
      op.getTarget() ? setAside(operands.size() - 1) + " = " : "";
  statement.summary =
      formatv("{0}{1}{2}({3})", target, stringifyEnum(op.getKind()),
              op.getLocation() ? " location" : "", spellFrom(0));
  statement.remark = formatv(
      "The owners of {0} each reduce their part, and then combine the results, "
      "which the figures leave out.",
      operands[0].spell());
}

void Describer::describeShift(auto op, bool isCircular) {
  int64_t amount = reader.readInteger(op.getShift());
  if (!addOperands(op.getSections()))
    return;
  operands[1].shift = Shift{op.getDim(), amount, isCircular};
  statement.summary =
      formatv("{0} = {1}({2}, dim {3}, by {4})", operands[0].spell(),
              op->getName().stripDialect(), spellFrom(1), op.getDim(), amount);
}

void Describer::describe(SpreadOp op) {
  if (addOperands(op.getSections()))
    statement.summary = formatv("{0} = spread({1}, dim {2})",
                                operands[0].spell(), spellFrom(1), op.getDim());
}

void Describer::describe(MatmulOp op) {
  if (!addOperands(op.getSections()))
    return;
  const char *sign = op.getUpdate() == ProductUpdate::Add ? "+" : "-";
  statement.summary = formatv(
      "{0} {1}= matmul({2})", operands[0].spell(),
      op.getUpdate() == ProductUpdate::Assign ? "" : sign, spellFrom(1));
  statement.remark = "The figures count the whole rows and columns of the "
                     "factors that each part of the target depends on.";
}

static std::string remarkOnIndexed(StringRef indexed) {
  return formatv("Which elements of {0} travel depends on the indices, so the "
                 "figures leave them out; HPF_STATS=1 measures them.",
                 indexed);
}

void Describer::describe(IndirectReadOp op) {
  if (!addOperands(op.getSections()))
    return;
  std::string source = setAside(1);
  statement.summary =
      formatv("{0} = {1} at ({2})", operands[0].spell(), source, spellFrom(1));
  statement.remark = remarkOnIndexed(source);
}

void Describer::describe(IndirectWriteOp op) {
  if (!addOperands(op.getSections()))
    return;
  std::string target = setAside(0);
  bool hasSource = op.getSourceSubscripts().has_value();
  statement.summary = formatv("{0} at ({1}) {2} {3}", target,
                              spellFrom(hasSource), stringifyEnum(op.getKind()),
                              hasSource ? operands[0].spell() : "scalar");
  statement.remark = remarkOnIndexed(target);
  // The owners of the first index array do the work.
  if (hasSource)
    std::swap(operands[0], operands[1]);
}

std::optional<Statement> explain::describe(Operation *op, Reader &reader,
                                           const Sources &sources) {
  return TypeSwitch<Operation *, std::optional<Statement>>(op)
      .Case<SectionAssignOp, TransposeOp, ForallOp, ReduceOp, CShiftOp,
            EOShiftOp, SpreadOp, MatmulOp, IndirectReadOp, IndirectWriteOp>(
          [&](auto known) {
            Describer describer(reader, sources);
            describer.describe(known);
            return std::move(describer.statement);
          })
      .Default(std::nullopt);
}
