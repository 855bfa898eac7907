//===- Views.cpp - Variables, sections and elements in a kernel -----------===//

#include "Translator.h"

#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

//===----------------------------------------------------------------------===//
// Storage
//===----------------------------------------------------------------------===//

Storage *Translator::addStorage(Value variable, bool mayAlias) {
  if (Storage *known = storages.lookup(variable))
    return known;
  Type element = convertType(hlfir::getFortranElementType(variable.getType()));
  int64_t rank = getRank(variable);
  if (!element || !hlfir::isFortranEntity(variable) ||
      hlfir::Entity(variable).isAssumedRank() || rank > layout::kMaxRank ||
      (rank == 0 && fir::isBoxAddress(variable.getType())))
    return nullptr;
  Storage &storage = kernel.storages.emplace_back(Storage{
      variable, element, findDistributed(variable) != nullptr, mayAlias});
  storages[variable] = &storage;

  hlfir::Entity entity(variable);
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  Operation *shape = declare && declare.getShape()
                         ? declare.getShape().getDefiningOp()
                         : nullptr;
  auto bounds = dyn_cast_if_present<fir::ShapeShiftOp>(shape);
  auto ask = [&](Value (Emitter::*get)(Value, int64_t), int64_t dimension) {
    return kernel.addArgument(
        builder.getIndexType(), [=, &kernel = kernel](Emitter &emitter) {
          return Kernel::Operands{(emitter.*get)(
              kernel.rematerialize(emitter, variable), dimension)};
        });
  };
  for (int64_t dimension : llvm::seq(rank)) {
    std::optional<int64_t> lower =
        bounds ? getConstant(bounds.getOrigins()[dimension]) : std::nullopt;
    if (!entity.mayHaveNonDefaultLowerBounds())
      lower = 1;
    storage.lowerBounds.push_back(
        lower ? kernel.prologue.number(*lower)
              : ask(&Emitter::getLowerBound, dimension));
    int64_t extent = cast<fir::SequenceType>(entity.getElementOrSequenceType())
                         .getShape()[dimension];
    storage.extents.push_back(extent != fir::SequenceType::getUnknownExtent()
                                  ? kernel.prologue.number(extent)
                                  : ask(&Emitter::getExtent, dimension));
  }
  return &storage;
}

/// The one value that stands for a variable or a component of a scalar, however
/// often the procedure designates it. Null for anything else.
static Value
findCanonical(Value variable,
              DenseMap<std::pair<Value, Attribute>, Value> &components) {
  if (auto declare = variable.getDefiningOp<hlfir::DeclareOp>())
    return isAssociateName(declare)
               ? findCanonical(stripBoxes(declare.getMemref()), components)
               : declare.getBase();
  auto designate = variable.getDefiningOp<hlfir::DesignateOp>();
  if (!designate || !designate.getComponent() ||
      !designate.getIndices().empty() || designate.getComplexPart() ||
      getRank(designate.getMemref()) != 0)
    return nullptr;
  Value parent = findCanonical(designate.getMemref(), components);
  if (!parent || hlfir::Entity(parent).mayBeOptional())
    return nullptr;
  return components
      .try_emplace({parent, designate.getComponentAttr()}, variable)
      .first->second;
}

Storage *Translator::findStorage(Value variable) {
  auto load = variable.getDefiningOp<fir::LoadOp>();
  Value canonical = findCanonical(
      load && isa<fir::BaseBoxType>(variable.getType()) ? load.getMemref()
                                                        : variable,
      components);
  if (!canonical)
    return nullptr;
  auto declare = canonical.getDefiningOp<hlfir::DeclareOp>();
  bool isLocalScalar = declare && getRank(canonical) == 0 &&
                       declare.getMemref().getDefiningOp<fir::AllocaOp>() &&
                       !mayHaveOtherNames(canonical);
  if (!isLocalScalar && !isInvariant(canonical))
    return nullptr;
  return addStorage(canonical, mayHaveOtherNames(canonical));
}

bool Translator::isPromoted(const Storage &storage) const {
  return storage.getRank() == 0 && !storage.mayAlias;
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

View Translator::getWhole(Storage &storage) {
  return {
      &storage,
      llvm::map_to_vector(storage.extents,
                          [&](Value extent) { return builder.all(extent); }),
      storage.lowerBounds, Values(storage.getRank())};
}

Translator::Values Translator::getCounts(const View &view) {
  Values counts;
  for (const MixedSubscript &subscript : view.subscripts)
    if (!subscript.isScalar)
      counts.push_back(builder.count(builder.toIndex(subscript.lower),
                                     builder.toIndex(subscript.upper),
                                     builder.toIndex(subscript.stride)));
  return counts;
}

View Translator::getElement(View view, Positions positions, bool conforms) {
  for (auto [subscript, upper] : llvm::zip(view.subscripts, view.uppers)) {
    if (subscript.isScalar)
      continue;
    Value position = positions.consume_front();
    if (conforms && statement && statement->isIteration(position))
      upper = builder.toIndex(subscript.upper);
    subscript = builder.scalar(builder.add(
        builder.toIndex(subscript.lower),
        builder.multiply(position, builder.toIndex(subscript.stride))));
  }
  view.lowerBounds.clear();
  return view;
}

std::optional<View> Translator::getDesignated(hlfir::DesignateOp designate) {
  std::optional<View> view =
      designate.getComponent() ? std::nullopt : getView(designate.getMemref());
  if (!view)
    return std::nullopt;
  if (designate.getComplexPart())
    view->part = designate.getComplexPart();
  ValueRange indices = designate.getIndices();
  if (indices.empty()) {
    view->lowerBounds.assign(view->lowerBounds.size(), builder.number(1));
    return view;
  }
  Values positions = llvm::map_to_vector(indices, [&](Value index) {
    return positionOf.lookup(findElementalIndex(index));
  });
  if (!llvm::is_contained(positions, Value()))
    return getElement(*view, positions, /*conforms=*/true);

  Values origins = std::exchange(view->lowerBounds, {});
  size_t dimension = 0;
  for (MixedSubscript &subscript : view->subscripts) {
    if (subscript.isScalar)
      continue;
    Value stride = builder.toIndex(subscript.stride);
    auto locate = [&](Value index) {
      Value position = builder.subtract(getIndex(index), origins[dimension]);
      return builder.add(builder.toIndex(subscript.lower),
                         builder.multiply(position, stride));
    };
    bool isTriplet = designate.getIsTriplet()[dimension];
    Value lower = locate(indices[0]);
    if (isTriplet) {
      Value upper = locate(indices[1]);
      subscript = builder.triplet(
          lower, upper, builder.multiply(getIndex(indices[2]), stride));
      view->lowerBounds.push_back(builder.number(1));
    } else {
      subscript = builder.scalar(lower);
    }
    indices = indices.drop_front(isTriplet ? 3 : 1);
    ++dimension;
  }
  return view;
}

std::optional<View> Translator::getView(Value entity) {
  std::optional<View> view;
  auto declare = entity.getDefiningOp<hlfir::DeclareOp>();
  if (auto value = entity.getDefiningOp<hlfir::AsExprOp>()) {
    view = getView(value.getVar());
  } else if (declare && isAssociateName(declare)) {
    view = getView(stripBoxes(declare.getMemref()));
    auto variable = cast<fir::FortranVariableOpInterface>(*declare);
    Operation *shape =
        variable.getShape() ? variable.getShape().getDefiningOp() : nullptr;
    if (auto bounds = dyn_cast_if_present<fir::ShapeShiftOp>(shape);
        bounds && view)
      view->lowerBounds = llvm::map_to_vector(
          bounds.getOrigins(), [&](Value lower) { return getIndex(lower); });
  } else if (Storage *storage = findStorage(entity)) {
    view = getWhole(*storage);
  } else if (auto designate = entity.getDefiningOp<hlfir::DesignateOp>()) {
    view = getDesignated(designate);
  }
  if (view || kernel.contains(entity) || findDistributed(entity))
    return view;
  Storage *storage = addStorage(entity, /*mayAlias=*/true);
  return storage ? std::optional(getWhole(*storage)) : std::nullopt;
}

//===----------------------------------------------------------------------===//
// Elements
//===----------------------------------------------------------------------===//

static SmallVector<Value> getIndices(const View &element) {
  return llvm::map_to_vector(element.subscripts,
                             [](const MixedSubscript &subscript) {
                               return cast<Value>(subscript.lower);
                             });
}

Element Translator::describe(const View &element) {
  return {kernel.getArray(*element.storage), element.storage->extents,
          getIndices(element), element.uppers};
}

Value Translator::loadVariable(Storage &storage) {
  if (Value current = variables.lookup(&storage))
    return current;
  if (storage.initialValue)
    return storage.initialValue;
  if (!isInvariant(storage.variable))
    return storage.initialValue = kernel.prologue.zero(storage.elementType);
  return storage.initialValue =
             memref::LoadOp::create(kernel.prologue, kernel.getMemref(storage));
}

Value Translator::load(const View &element) {
  Storage &storage = *element.storage;
  Value value;
  if (isPromoted(storage)) {
    value = loadVariable(storage);
  } else if (statement && storage.getRank() != 0 &&
             (storage.isDistributed || &storage == replicatedTarget ||
              (storage.mayAlias && replicatedTarget) ||
              statement->select({Value(), storage.extents, getIndices(element),
                                 element.uppers}))) {
    value = statement->read(describe(element));
    if (!value) {
      fail("it has a subscript that only a condition computes");
      value = builder.zero(storage.elementType);
    }
  } else if (storage.isDistributed) {
    SmallVector<Value> operands;
    SubscriptsAttr subscripts =
        splitSubscripts(builder.getContext(), element.subscripts, operands);
    value = GetOp::create(builder, storage.elementType,
                          snapshot.first == &storage ? snapshot.second
                                                     : kernel.getArray(storage),
                          subscripts, operands);
  } else {
    value = memref::LoadOp::create(builder, kernel.getMemref(storage),
                                   getIndices(element));
  }
  if (!element.part)
    return value;
  return *element.part ? builder.createOrFold<complex::ImOp>(value)
                       : builder.createOrFold<complex::ReOp>(value);
}

Value Translator::loadIfInBounds(const View &element) {
  Value isValid;
  Value value;
  beforeStatement([&] {
    for (auto [index, extent] :
         llvm::zip(getIndices(element), element.storage->extents))
      isValid = builder.both(isValid, builder.isInBounds(index, extent));
    auto yield = [&](bool loads) {
      return [&, loads](OpBuilder &branch, Location loc) {
        llvm::SaveAndRestore inside(builder, IndexBuilder(loc, branch));
        scf::YieldOp::create(
            builder,
            loads ? load(element) : builder.zero(element.storage->elementType));
      };
    };
    value = scf::IfOp::create(builder, isValid, yield(true), yield(false))
                .getResult(0);
  });
  statement->hasValidScalars =
      statement->outer.both(statement->hasValidScalars, isValid);
  return value;
}

void Translator::store(const View &element, Value value) {
  Storage &storage = *element.storage;
  if (hasFailed())
    return;
  if (element.part) {
    View other = element;
    other.part = !*element.part;
    Value kept = load(other);
    value = complex::CreateOp::create(builder, storage.elementType,
                                      *element.part ? kept : value,
                                      *element.part ? value : kept);
  }
  storage.isWritten = true;
  if (statement) {
    assignElement(element, value);
  } else if (isPromoted(storage)) {
    variables[&storage] = value;
  } else if (storage.isDistributed) {
    SmallVector<Value> operands;
    SubscriptsAttr subscripts =
        splitSubscripts(builder.getContext(), element.subscripts, operands);
    SetOp::create(builder, kernel.getArray(storage), subscripts, operands,
                  value);
  } else {
    memref::StoreOp::create(builder, value, kernel.getMemref(storage),
                            getIndices(element));
  }
}
