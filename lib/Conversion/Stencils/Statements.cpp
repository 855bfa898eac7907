//===- Statements.cpp - Assignments as elementwise statements -------------===//

#include "Statements.h"
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::stencils;

namespace {
struct Sections {
  std::optional<Access> target;
  SmallVector<Access> inputs;
};
} // namespace

static std::optional<Sections> getSections(Operation *op) {
  if (auto statement = dyn_cast<ElementwiseOpInterface>(op)) {
    Sections sections = {std::nullopt, statement.getInputAccesses()};
    if (auto forall = dyn_cast<ForallOp>(op))
      sections.target = forall.getTargetAccess();
    else if (statement.getTarget())
      sections.target = cast<ReduceOp>(op).getTargetAccess();
    return sections;
  }
  if (auto shift = dyn_cast<CShiftOp>(op))
    return Sections{
        Access(shift.getTarget(), joinSubscripts(shift.getTargetSubscripts(),
                                                 shift.getTargetOperands())),
        {{shift.getSource(), joinSubscripts(shift.getSourceSubscripts(),
                                            shift.getSourceOperands())}}};
  auto assign = dyn_cast<SectionAssignOp>(op);
  if (!assign)
    return std::nullopt;
  Sections sections = {
      Access(assign.getTarget(), assign.getMixedTargetSubscripts()), {}};
  if (assign.getSourceArrayType())
    sections.inputs.emplace_back(assign.getSource(),
                                 assign.getMixedSourceSubscripts());
  return sections;
}

bool stencils::isOnlyCopied(Value element) {
  auto get = element.getDefiningOp<GetOp>();
  if (!get || !element.hasOneUse())
    return false;
  Operation *set = *element.user_begin();
  return isa<SetOp>(set) && set->getBlock() == get->getBlock() &&
         !anyBetween(get, set,
                     [](Operation &op) { return !isMemoryEffectFree(&op); });
}

template <typename Op>
static Access getElement(Op op) {
  return {op.getArray(),
          joinSubscripts(op.getSubscripts(), op.getSubscriptOperands())};
}

/// Assigns the one input, or else `value`.
static ForallOp createCopy(Operation *op,
                           const std::optional<Sections> &sections,
                           Value value) {
  if (!sections || !sections->target)
    return nullptr;
  OpBuilder builder(op->getContext());
  return ForallOp::create(
      builder, op->getLoc(), *sections->target, sections->inputs,
      [&](OpBuilder &body, Location loc, ValueRange, ValueRange elements) {
        ResultOp::create(body, loc, elements.empty() ? value : elements[0]);
      });
}

OwningOpRef<ForallOp> stencils::copyAsForall(Operation *op) {
  if (auto forall = dyn_cast<ForallOp>(op))
    return forall.clone();
  if (isa<CShiftOp>(op))
    return createCopy(op, getSections(op), nullptr);
  if (auto set = dyn_cast<SetOp>(op)) {
    Sections sections = {getElement(set), {}};
    if (isOnlyCopied(set.getValue()))
      sections.inputs = {getElement(set.getValue().getDefiningOp<GetOp>())};
    return createCopy(op, sections, set.getValue());
  }
  auto assign = dyn_cast<SectionAssignOp>(op);
  if (!assign)
    return nullptr;
  ForallOp forall = createCopy(op, getSections(op), assign.getSource());
  forall.setStrategyAttr(assign.getStrategyAttr());
  return forall;
}

std::optional<Temporary> Temporary::match(Value array) {
  auto create = array.getDefiningOp<CreateOp>();
  if (!create)
    return std::nullopt;
  SmallVector<Operation *> users(array.getUsers());
  if (llvm::any_of(users, [&](Operation *user) {
        return user->getBlock() != create->getBlock();
      }))
    return std::nullopt;
  llvm::sort(users, [](Operation *left, Operation *right) {
    return left->isBeforeInBlock(right);
  });
  users.erase(llvm::unique(users), users.end());
  if (users.size() < 3 || !isa<FreeOp>(users.back()))
    return std::nullopt;

  Temporary temporary = {
      users.front(), {users.begin() + 1, users.end() - 1}, users.back()};
  std::optional<Sections> written = getSections(temporary.writer);
  if (!written || !written->target || written->target->array != array ||
      llvm::count(temporary.writer->getOperands(), array) != 1)
    return std::nullopt;
  for (Operation *reader : temporary.readers) {
    std::optional<Sections> read = getSections(reader);
    if (!read || llvm::count(read->inputs, *written->target) !=
                     llvm::count(reader->getOperands(), array))
      return std::nullopt;
  }
  return temporary;
}

bool stencils::anyBetween(Operation *first, Operation *last,
                          function_ref<bool(Operation &)> predicate) {
  return std::any_of(std::next(first->getIterator()), last->getIterator(),
                     predicate);
}
