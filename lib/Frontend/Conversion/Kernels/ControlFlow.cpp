//===- ControlFlow.cpp - Blocks, loops and branches of a kernel -----------===//

#include "Translator.h"

#include "../Liveness.h"
#include "../OwnedLoops.h"
#include "../Warnings.h"
#include "hpf/Analysis/Dependences.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

Translator::Translator(Kernel &kernel)
    : kernel(kernel), program(kernel.program),
      builder(kernel.first->getLoc(), &kernel.function->front(),
              kernel.function->front().end()) {}

void Translator::fail(const Twine &reason) {
  if (!hasFailed())
    obstacle = reason.str();
}

void Translator::fail(Operation *op) { fail(describeObstacle(op)); }

Value Translator::failOn(Value entity) {
  Operation *op = entity.getDefiningOp();
  fail(op ? op : entity.getParentBlock()->getParentOp());
  Type type = convertType(hlfir::getFortranElementType(entity.getType()));
  return UnrealizedConversionCastOp::create(
             builder, type ? type : builder.getIndexType(), ValueRange())
      .getResult(0);
}

bool Translator::isLazy(Operation *op) {
  if (auto associate = dyn_cast<hlfir::AssociateOp>(op))
    return convertType(associate.getSource().getType()) != nullptr;
  if (op->getNumResults() != 1 || convertType(op->getResult(0).getType()))
    return isCleanup(op);
  if (isa<fir::LoadOp>(op))
    return isa<fir::BaseBoxType>(op->getResult(0).getType());
  return isArrayExpression(op) ||
         isa<hlfir::DesignateOp, hlfir::ShapeOfOp, hlfir::AsExprOp,
             hlfir::ForallIndexOp, fir::ShapeOp, fir::ShapeShiftOp,
             fir::ShiftOp, fir::EmboxOp, fir::ReboxOp, fir::BoxAddrOp,
             fir::ConvertOp, fir::AddrOfOp, fir::AbsentOp, fir::ZeroOp>(op);
}

LogicalResult Translator::append(Operation *op) {
  if (isa<hlfir::DeclareOp, fir::AllocaOp>(op))
    fail(op);
  translate(op);
  checkWhatCallsRead();
  return failure(hasFailed());
}

void Translator::finish(Operation *last, ArrayRef<Value> results) {
  for (Value result : results)
    kernel.exportValue(builder, result, getScalar(result));
  for (Storage &storage : kernel.storages) {
    Value value = variables.lookup(&storage);
    auto declare =
        value ? storage.variable.getDefiningOp<hlfir::DeclareOp>() : nullptr;
    if (value && !(declare && kernel.contains(storage.variable)) &&
        isLiveBefore(program, storage.variable, last->getNextNode()))
      memref::StoreOp::create(builder, value, kernel.getMemref(storage));
  }
}

void Translator::translate(Operation *op) {
  if (hasFailed() || isLazy(op))
    return;
  builder.setLoc(op->getLoc());
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](hlfir::AssignOp assign) { translateAssignment(assign); })
      .Case([&](fir::StoreOp assign) {
        std::optional<View> target = getView(assign.getMemref());
        if (!target || !convertType(assign.getValue().getType()))
          return fail(op);
        store(*target, getScalar(assign.getValue()));
      })
      .Case<hlfir::OrderedAssignmentTreeOpInterface>([&](auto) {
        if (!usesDistributed(op))
          return fail(op);
        translateConstruct(op);
      })
      .Case([&](fir::DoLoopOp loop) { translateLoop(loop); })
      .Case([&](fir::DoConcurrentOp loop) {
        translateConcurrentLoop(
            cast<fir::DoConcurrentLoopOp>(loop.getBody()->back()), 0);
      })
      .Case([&](fir::IfOp branch) { translateBranch(branch); })
      // What they name is checked where it is used.
      .Case<hlfir::DeclareOp, fir::AllocaOp>([](auto) {})
      .Default([&](Operation *) { translateScalar(op); });
}

/// Whether `op` helps to find a section or its shape, which a WHERE needs
/// whatever its mask.
static bool selectsElements(Operation *op) {
  return llvm::any_of(op->getUsers(), [](Operation *user) {
    return isa<hlfir::DesignateOp, fir::ShapeOp>(user) ||
           (llvm::all_of(user->getResultTypes(), convertType) &&
            selectsElements(user));
  });
}

void Translator::translate(Block &block) {
  for (Operation &op : llvm::drop_end(block)) {
    bool varies = false;
    op.walk([&](Operation *inner) {
      varies = varies || llvm::any_of(inner->getOperands(), [&](Value operand) {
                 return varying.contains(operand) &&
                        !op.isAncestor(operand.getParentBlock()->getParentOp());
               });
    });
    // A mask may guard a division, and that of a FORALL also a subscript.
    bool hasMask = statement && statement->mask;
    bool isMasked = hasMask && op.getParentOfType<hlfir::ForallMaskOp>();
    varies |= hasMask && isa<arith::DivSIOp, arith::RemSIOp>(op) &&
              !op.getOperand(1).getType().isIndex() &&
              !getConstant(op.getOperand(1)) &&
              (isMasked || !selectsElements(&op));
    if (varies)
      varying.insert_range(op.getResults());
    // A branch of the body may be there to keep its ops from running.
    if (varies || !statement || builder.getBlock() != &statement->body) {
      translate(&op);
      continue;
    }
    std::optional<View> element;
    if (isMasked && isa<fir::LoadOp>(op) && !isLazy(&op) &&
        findDistributed(op.getOperand(0)))
      beforeStatement([&] { element = getView(op.getOperand(0)); });
    if (element && !element->part && !hasFailed())
      values[op.getResult(0)] = loadIfInBounds(*element);
    else
      beforeStatement([&] { translate(&op); });
  }
}

SmallVector<Storage *> Translator::findWrittenScalars(Operation *op) {
  llvm::SetVector<Storage *> written;
  op->walk([&](Operation *inner) {
    if (!isa<fir::StoreOp, hlfir::AssignOp, fir::CallOp>(inner))
      return;
    for (OpOperand &use : inner->getOpOperands()) {
      if (!fir::isa_ref_type(use.get().getType()) || getRank(use.get()) != 0 ||
          !program.mayWrite(use))
        continue;
      Storage *storage = findStorage(use.get());
      if (storage && isPromoted(*storage))
        written.insert(storage);
    }
  });
  return written.takeVector();
}

Operation *Translator::emitLoop(const Bounds &bounds, Operation *source,
                                function_ref<void(Value)> body) {
  SmallVector<Storage *> written;
  if (source)
    written = findWrittenScalars(source);
  auto carried = llvm::filter_to_vector(written, [&](Storage *storage) {
    Operation *outer =
        isa<fir::DoConcurrentLoopOp>(source) ? source->getParentOp() : source;
    return isReadFirst(program, storage->variable,
                       source->getRegion(0).front()) ||
           isLiveBefore(program, storage->variable, outer->getNextNode());
  });
  auto getCarried = [&] {
    return llvm::map_to_vector(
        carried, [&](Storage *storage) { return loadVariable(*storage); });
  };
  auto setCarried = [&](ValueRange current) {
    for (Storage *storage : written)
      variables.erase(storage);
    for (auto [storage, value] : llvm::zip_equal(carried, current))
      variables[storage] = value;
  };

  auto [lower, upper, step] = bounds;
  bool ascends = getConstantIntValue(step).value_or(0) > 0;
  auto loop = ascends
                  ? scf::ForOp::create(builder, lower, builder.add(upper, 1),
                                       step, getCarried(), [](auto &&...) {})
                  : scf::ForOp::create(builder, builder.number(0),
                                       builder.count(lower, upper, step),
                                       builder.number(1), getCarried(),
                                       [](auto &&...) {});
  builder.setInsertionPointToStart(loop.getBody());
  setCarried(loop.getRegionIterArgs());
  Value index = loop.getInductionVar();
  body(ascends ? index : builder.add(lower, builder.multiply(index, step)));
  scf::YieldOp::create(builder, getCarried());
  builder.setInsertionPointAfter(loop);
  setCarried(loop.getResults());
  return loop;
}

/// Whether the directive says that the iterations share no element.
static bool assertsIndependence(const IndependentLoop &directive,
                                Operation *loop) {
  auto isShared = [&](Operation *op) {
    hlfir::DeclareOp variable;
    if (Value address = getAssignedAddress(op))
      variable = findDeclaration(address);
    return variable && getRank(variable.getBase()) != 0 &&
                   llvm::is_contained(llvm::concat<const std::string>(
                                          directive.newVariables,
                                          directive.reductionVariables),
                                      variable.getUniqName().str())
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return !loop->walk(isShared).wasInterrupted();
}

void Translator::translateLoop(fir::DoLoopOp loop) {
  fir::StoreOp indexStore = getIndexStore(loop);
  if (statement || (!indexStore && loop.getNumResults() != 0))
    return fail(loop);
  if (prefersOwners(program, loop))
    return fail("a loop in it runs on the owners of its elements");
  Bounds bounds{getIndex(loop.getLowerBound()), getIndex(loop.getUpperBound()),
                getIndex(loop.getStep())};
  Type index = builder.getIndexType();
  Operation *result = emitLoop(bounds, loop, [&](Value current) {
    values[loop.getInductionVar()] = current;
    if (Value carried = indexStore ? indexStore.getValue() : nullptr)
      values[carried] = convert(current, index, carried.getType());
    translate(*loop.getBody());
  });
  const IndependentLoop *directive = program.findIndependent(loop);
  if (directive && assertsIndependence(*directive, loop))
    result->setAttr(kIndependentAttrName, builder.getUnitAttr());
  if (!indexStore)
    return;
  Value trips = builder.count(bounds.lower, bounds.upper, bounds.step);
  values[loop.getResult(0)] =
      convert(builder.add(bounds.lower, builder.multiply(trips, bounds.step)),
              index, loop.getResult(0).getType());
}

void Translator::translateConcurrentLoop(fir::DoConcurrentLoopOp loop,
                                         unsigned depth) {
  if (!loop.getLocalVars().empty() || !loop.getReduceVars().empty())
    return fail("it has a locality specifier");
  if (depth == loop.getLowerBound().size()) {
    for (Operation &op : *loop.getBody())
      translate(&op);
    return;
  }
  // The first index is usually that of the first dimension.
  size_t position = loop.getLowerBound().size() - 1 - depth;
  emitLoop({getIndex(loop.getLowerBound()[position]),
            getIndex(loop.getUpperBound()[position]),
            getIndex(loop.getStep()[position])},
           loop, [&](Value index) {
             values[loop.getBody()->getArgument(position)] = index;
             translateConcurrentLoop(loop, depth + 1);
           });
}

void Translator::translateBranch(fir::IfOp branch) {
  SmallVector<Storage *> written = findWrittenScalars(branch);
  auto live = llvm::filter_to_vector(written, [&](Storage *storage) {
    return isLiveBefore(program, storage->variable, branch->getNextNode());
  });
  SmallVector<Type> types =
      llvm::map_to_vector(branch.getResultTypes(), convertType);
  if (llvm::is_contained(types, Type()))
    return fail(branch);
  for (Storage *storage : live)
    types.push_back(storage->elementType);

  auto result =
      scf::IfOp::create(builder, types, getScalar(branch.getCondition()),
                        /*addThenBlock=*/true, /*addElseBlock=*/true);
  DenseMap<Storage *, Value> before = variables;
  for (auto [from, to] :
       llvm::zip(branch->getRegions(), result->getRegions())) {
    builder.setInsertionPointToStart(&to.front());
    Values yielded;
    for (Block &block : from) {
      translate(block);
      for (Value operand : block.back().getOperands())
        yielded.push_back(getScalar(operand));
    }
    for (Storage *storage : live)
      yielded.push_back(loadVariable(*storage));
    scf::YieldOp::create(builder, yielded);
    variables = before;
  }
  builder.setInsertionPointAfter(result);
  for (auto [from, to] : llvm::zip(branch.getResults(), result.getResults()))
    values[from] = to;
  for (auto [storage, value] :
       llvm::zip(live, result.getResults().take_back(live.size())))
    variables[storage] = value;
}
