//===- Expressions.cpp - The elements of array expressions ----------------===//

#include "Translator.h"

#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Dialect/HPF/IR/Temporaries.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

Translator::Scope::~Scope() {
  for (Value temporary : translator.temporaries)
    FreeOp::create(translator.builder, temporary);
  translator.temporaries = std::move(temporaries);
  translator.computed = std::move(computed);
}

void Translator::beforeStatement(function_ref<void()> emit) {
  if (!statement)
    return emit();
  llvm::SaveAndRestore outside(builder, statement->outer);
  llvm::SaveAndRestore<StatementBuilder *> none(statement, nullptr);
  emit();
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

Translator::Values Translator::getShape(Value shape) {
  if (auto shapeOf = shape.getDefiningOp<hlfir::ShapeOfOp>())
    return getExtents(shapeOf.getExpr());
  auto extents = shape.getDefiningOp<fir::ShapeOp>();
  if (!extents)
    return Values(cast<fir::ShapeType>(shape.getType()).getRank(),
                  failOn(shape));
  return llvm::map_to_vector(extents.getExtents(),
                             [&](Value extent) { return getIndex(extent); });
}

Translator::Values Translator::getExtents(Value array) {
  Operation *op = array.getDefiningOp();
  std::optional<View> view;
  if (!op || !isArrayExpression(op)) {
    view = getView(array);
  } else if (auto elemental = dyn_cast<hlfir::ElementalOp>(op)) {
    return getShape(elemental.getShape());
  } else if (isa<hlfir::TransposeOp>(op)) {
    return llvm::to_vector(llvm::reverse(getExtents(op->getOperand(0))));
  } else if (isa<hlfir::NoReassocOp>(op) || getShiftDimension(op)) {
    return getExtents(op->getOperand(0));
  } else if (isa<hlfir::MatmulOp>(op)) {
    Values extents = getExtents(op->getOperand(0));
    extents.pop_back();
    llvm::append_range(extents,
                       llvm::drop_begin(getExtents(op->getOperand(1))));
    return extents;
  } else if (const Computed *result = compute(array)) {
    if (result->arrays.empty())
      return {builder.number(std::ssize(result->scalars))};
    view = result->arrays.front();
  }
  if (view)
    return getCounts(*view);
  failOn(array);
  return Values(getRank(array), builder.number(0));
}

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

/// Returns the operand of the terminator.
Value Translator::evaluateBody(Block &body, Positions positions) {
  Location loc = builder.getLoc();
  for (auto [index, position] : llvm::zip(body.getArguments(), positions)) {
    positionOf[index] = position;
    values[index] = builder.add(position, 1);
    varying.insert(index);
  }
  translate(body);
  builder.setLoc(loc);
  return body.back().getOperand(0);
}

Value Translator::evaluate(Value entity, Positions positions) {
  Operation *op = entity.getDefiningOp();
  if (hasFailed())
    return failOn(entity);
  if (getRank(entity) == 0)
    return getScalar(entity);
  if (!op || !isArrayExpression(op)) {
    std::optional<View> view = getView(entity);
    return view ? load(getElement(*view, positions, /*conforms=*/true))
                : failOn(entity);
  }
  if (auto elemental = dyn_cast<hlfir::ElementalOp>(op)) {
    Value element = evaluateBody(*elemental.getBody(), positions);
    return convert(getScalar(element),
                   hlfir::getFortranElementType(element.getType()),
                   hlfir::getFortranElementType(entity.getType()));
  }
  if (isa<hlfir::NoReassocOp>(op))
    return evaluate(op->getOperand(0), positions);
  if (isa<hlfir::TransposeOp>(op))
    return evaluate(op->getOperand(0), {positions[1], positions[0]});

  const Computed *result = compute(entity);
  if (!result)
    return failOn(entity);
  Values parts = llvm::map_to_vector(result->arrays, [&](const View &array) {
    return load(getElement(array, positions, /*conforms=*/true));
  });
  // The place of an extremum has a scalar for each element.
  for (auto [index, scalar] : llvm::enumerate(result->scalars))
    parts = {index == 0
                 ? scalar
                 : builder.select(builder.compare(arith::CmpIPredicate::eq,
                                                  positions[0],
                                                  builder.number(index)),
                                  scalar, parts[0])};
  std::optional<ReductionCall> reduction = ReductionCall::match(op);
  return reduction ? finishReduction(*reduction, parts) : parts[0];
}

//===----------------------------------------------------------------------===//
// Temporaries
//===----------------------------------------------------------------------===//

/// A distributed section of the shape of `array` from which it is computed.
std::optional<View> Translator::findHome(Value array) {
  std::optional<View> home;
  forEachConforming(array, [&](Value operand) {
    if (!home && findDistributed(operand))
      home = getView(operand);
  });
  return home;
}

View Translator::adoptTemporary(const Access &section) {
  auto create = section.array.getDefiningOp<CreateOp>();
  ArrayType type = create.getType();
  Storage &storage = kernel.storages.emplace_back(
      Storage{nullptr, type.getElementType(), /*isDistributed=*/true});
  storage.array = create;
  storage.mapping = type.getMapping();
  storage.parameters = create.getParameters();
  storage.extents = create.getParameters().take_front(type.getRank());
  return {&storage,
          {section.subscripts.begin(), section.subscripts.end()},
          {},
          Values(type.getRank())};
}

View Translator::createTemporary(Positions extents, Type type,
                                 const std::optional<View> &like) {
  if (like && like->storage->isDistributed &&
      like->subscripts.size() == extents.size()) {
    temporaries.push_back(kernel.createLike(builder, *like->storage, type));
    return adoptTemporary({temporaries.back(), like->subscripts});
  }
  temporaries.push_back(
      createInBlocks(builder, builder.getLoc(), extents, type));
  return adoptTemporary(
      {temporaries.back(), llvm::map_to_vector(extents, [&](Value extent) {
         return builder.all(extent);
       })});
}

/// Makes `array` a section whose elements have the given type of FIR's.
std::optional<View> Translator::getSection(Value array, Type elementType) {
  Operation *op = array.getDefiningOp();
  if (hlfir::getFortranElementType(array.getType()) == elementType) {
    std::optional<View> view;
    if (!op || !isArrayExpression(op))
      view = getView(array);
    else if (isa<hlfir::MatmulOp>(op) || getShiftDimension(op))
      if (const Computed *result = compute(array))
        view = result->arrays.front();
    if (view && !view->part)
      return view;
  }
  Values extents = getExtents(array);
  View temporary =
      createTemporary(extents, convertType(elementType), findHome(array));
  assignArray(temporary, array, elementType);
  return hasFailed() ? std::nullopt : std::optional(temporary);
}

namespace {
/// The three operands with which an intrinsic op takes a section.
struct SectionOperands {
  SectionOperands(Kernel &kernel, const View &view)
      : array(kernel.getArray(*view.storage)),
        subscripts(
            splitSubscripts(array.getContext(), view.subscripts, operands)) {}

  Value array;
  SmallVector<Value> operands;
  SubscriptsAttr subscripts;
};
} // namespace

void Translator::emitIntrinsic(Operation *op, const View &target) {
  Type type = hlfir::getFortranElementType(op->getResult(0).getType());
  std::optional<View> first = getSection(op->getOperand(0), type);
  std::optional<int64_t> dimension = getShiftDimension(op);
  std::optional<View> second =
      dimension ? first : getSection(op->getOperand(1), type);
  if (!first || !second)
    return fail(op);
  target.storage->isWritten = true;
  SectionOperands to(kernel, target);
  SectionOperands lhs(kernel, *first);
  SectionOperands rhs(kernel, *second);
  if (!dimension) {
    MatmulOp::create(builder, to.array, to.subscripts, to.operands,
                     ProductUpdate::Assign, lhs.array, lhs.subscripts,
                     lhs.operands, rhs.array, rhs.subscripts, rhs.operands);
    return;
  }
  Value amount = getIndex(op->getOperand(1));
  auto endOff = dyn_cast<hlfir::EOShiftOp>(op);
  if (!endOff) {
    CShiftOp::create(builder, to.array, to.subscripts, to.operands, lhs.array,
                     lhs.subscripts, lhs.operands, *dimension, amount);
    return;
  }
  Value boundary = endOff.getBoundary();
  boundary =
      boundary ? convert(getScalar(boundary),
                         hlfir::getFortranElementType(boundary.getType()), type)
               : builder.zero(convertType(type));
  EOShiftOp::create(builder, to.array, to.subscripts, to.operands, lhs.array,
                    lhs.subscripts, lhs.operands, *dimension, amount, boundary);
}

/// Computes all of an array whose elements depend on more than one other.
const Translator::Computed *Translator::compute(Value array) {
  Operation *op = array.getDefiningOp();
  if (auto known = computed.find(array); known != computed.end())
    return known->second.get();
  if (varying.contains(array) || isInElementLoops) {
    fail(op);
    return nullptr;
  }
  auto result = std::make_unique<Computed>();
  beforeStatement([&] {
    if (std::optional<ReductionCall> reduction = ReductionCall::match(op)) {
      *result = emitReduction(*reduction);
      return;
    }
    Values extents = getExtents(array);
    result->arrays.push_back(createTemporary(
        extents, convertType(hlfir::getFortranElementType(array.getType())),
        findHome(array)));
    emitIntrinsic(op, result->arrays.front());
  });
  return hasFailed() ? nullptr : (computed[array] = std::move(result)).get();
}
