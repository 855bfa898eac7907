//===- Kernel.cpp - A function of statements, and its call ----------------===//

#include "Kernel.h"

#include "DeclaredType.h"
#include "hpf/Analysis/Aliasing.h"
#include "hpf/Analysis/Annotations.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

Kernel::Kernel(Program &program, Operation *first)
    : program(program), first(first),
      procedure(first->getParentOfType<func::FuncOp>()),
      function(func::FuncOp::create(
          first->getLoc(), "", FunctionType::get(first->getContext(), {}, {}))),
      prologue(first->getLoc(), first->getContext()) {
  // The prologue grows before this op, and the statements after it.
  prologue.setInsertionPointToStart(function->addEntryBlock());
  prologue.setInsertionPoint(prologue.number(0).getDefiningOp());
}

bool Kernel::contains(Value value) const {
  if (!value.getParentRegion()->isAncestor(first->getParentRegion()))
    return true;
  Operation *op = value.getDefiningOp();
  op = first->getBlock()->findAncestorOpInBlock(
      op ? *op : *value.getParentBlock()->getParentOp());
  return op && !op->isBeforeInBlock(first);
}

Value Kernel::addArgument(Type type, OperandEmitter emit) {
  operands.push_back(std::move(emit));
  return function->front().addArgument(type, first->getLoc());
}

/// The fields of a memref of rank 0.
static Kernel::Operands describeScalar(Emitter &emitter, Value address) {
  Value pointer = emitter.toPointer(address);
  return {pointer, pointer, emitter.getWord(0)};
}

Value Kernel::capture(Value scalar) {
  Type type = convertType(scalar.getType());
  if (!isa<ComplexType>(type))
    return addArgument(type, [=](Emitter &emitter) {
      return Operands{emitter.createConvert(emitter.loc, type, scalar)};
    });
  // Flang would pass a complex number as C does.
  return memref::LoadOp::create(
      prologue, addArgument(MemRefType::get({}, type), [=](Emitter &emitter) {
        Value slot = emitter.allocate(type);
        fir::StoreOp::create(emitter, emitter.loc, scalar, slot);
        return describeScalar(emitter, slot);
      }));
}

void Kernel::exportValue(IndexBuilder &builder, Value result, Value value) {
  Value memref = addArgument(
      MemRefType::get({}, value.getType()), [this, result](Emitter &emitter) {
        Value slot = emitter.allocate(result.getType());
        afterCall.push_back([=](Emitter &after) {
          Value(result).replaceAllUsesWith(
              fir::LoadOp::create(after, after.loc, slot));
        });
        return describeScalar(emitter, slot);
      });
  memref::StoreOp::create(builder, value, memref);
}

Value Kernel::rematerialize(Emitter &emitter, Value value) {
  if (contains(value) && !rematerialized.contains(value)) {
    for (Value operand : value.getDefiningOp()->getOperands())
      rematerialize(emitter, operand);
    emitter.clone(*value.getDefiningOp(), rematerialized);
  }
  return rematerialized.lookupOrDefault(value);
}

void Kernel::nameArgument(Value argument, const Storage &storage) {
  if (hlfir::DeclareOp declare = findDeclaration(storage.variable))
    argument.setLoc(NameLoc::get(
        prologue.getStringAttr(getSourceName(declare.getUniqName())),
        declare.getLoc()));
}

Value Kernel::getArray(Storage &storage) {
  if (storage.array)
    return storage.array;
  if (!storage.isDistributed) {
    Value memref = getMemref(storage);
    return storage.array =
               WrapOp::create(prologue, memref.getLoc(), memref, Value());
  }
  storage.array = addArgument(
      ArrayType::get(SmallVector<int64_t>(storage.getRank(), layout::kUnknown),
                     storage.elementType),
      [&storage](Emitter &emitter) {
        storage.descriptor =
            emitter.call("hpfFortranUse",
                         {emitter.getAddress(storage.variable),
                          emitter.getWord(storage.getRank()),
                          emitter.getWord(getElementBytes(storage.variable)),
                          emitter.getWord(storage.isWritten)},
                         emitter.getPointerType());
        return Operands{storage.descriptor};
      });
  nameArgument(storage.array, storage);
  return storage.array;
}

static bool isContiguous(Value variable) {
  hlfir::Entity entity(variable);
  return !entity.isVariable() || entity.isSimplyContiguous();
}

Kernel::Operands Kernel::describeMemory(Emitter &emitter,
                                        const Storage &storage) {
  Location loc = emitter.loc;
  Value variable = rematerialize(emitter, storage.variable);
  if (isa<hlfir::ExprType>(variable.getType())) {
    auto associate = hlfir::genAssociateExpr(
        loc, emitter, hlfir::Entity(variable), variable.getType(), "");
    variable = associate.getBase();
    afterCall.push_back([=](Emitter &after) {
      hlfir::EndAssociateOp::create(after, loc, associate);
    });
  }
  Value address = emitter.getAddress(variable);
  if (storage.getRank() == 0) {
    // The kernel loads even a scalar that is absent.
    if (hlfir::Entity(variable).mayBeOptional())
      address = arith::SelectOp::create(
          emitter, loc, emitter.genIsNotNullAddr(loc, address), address,
          emitter.toPointer(emitter.allocate(storage.elementType)));
    return describeScalar(emitter, address);
  }

  Operands fields = describeScalar(emitter, address);
  Operands strides;
  Value stride = emitter.getWord(1);
  for (int64_t dimension : llvm::seq(storage.getRank())) {
    Value extent = emitter.toWord(emitter.getExtent(variable, dimension));
    fields.push_back(extent);
    if (!isContiguous(storage.variable))
      stride = emitter.ifPresent(variable, emitter.getI64Type(), [&] {
        return Operands{
            emitter.call("hpfFortranGetStride",
                         {emitter.getSite(), emitter.getBox(variable),
                          emitter.getWord(dimension)},
                         emitter.getI64Type())};
      })[0];
    strides.push_back(stride);
    stride = arith::MulIOp::create(emitter, loc, stride, extent);
  }
  llvm::append_range(fields, strides);
  return fields;
}

Value Kernel::getMemref(Storage &storage) {
  if (storage.memref)
    return storage.memref;
  SmallVector<int64_t> shape(storage.getRank(), ShapedType::kDynamic);
  SmallVector<int64_t> strides(shape);
  MemRefLayoutAttrInterface layout;
  if (!shape.empty()) {
    if (isContiguous(storage.variable))
      strides.front() = 1;
    layout = StridedLayoutAttr::get(first->getContext(), 0, strides);
  }
  storage.memref =
      addArgument(MemRefType::get(shape, storage.elementType, layout),
                  [this, &storage](Emitter &emitter) {
                    return describeMemory(emitter, storage);
                  });
  nameArgument(storage.memref, storage);
  return storage.memref;
}

Value Kernel::createLike(IndexBuilder &builder, Storage &storage,
                         Type elementType) {
  using layout::TemplateAxis;
  int64_t rank = storage.getRank();
  SmallVector<int64_t> unknown(rank, layout::kUnknown);
  if (!storage.mapping) {
    MLIRContext *context = builder.getContext();
    auto distribution = DistributionAttr::get(
        context, SmallVector<layout::Format>(rank, layout::Format::Cyclic),
        unknown, unknown);
    storage.mapping = AlignmentAttr::get(
        context, llvm::to_vector(llvm::seq(rank)), unknown, unknown,
        TemplateAttr::get(context, unknown, distribution));

    Value array = getArray(storage);
    auto addField = [&](int64_t dimension, int64_t offset) {
      storage.parameters.push_back(
          addArgument(builder.getIndexType(), [=, &storage](Emitter &emitter) {
            return Operands{
                emitter.call("hpfFortranGetAxisField",
                             {storage.descriptor, emitter.getWord(dimension),
                              emitter.getWord(offset)},
                             emitter.getIndexType())};
          }));
    };
    for (int64_t dimension : llvm::seq(rank))
      storage.parameters.push_back(
          ExtentOp::create(prologue, array, dimension));
    for (int64_t dimension : llvm::seq(rank)) {
      addField(dimension, offsetof(TemplateAxis, alignStride));
      addField(dimension, offsetof(TemplateAxis, alignOffset));
    }
    for (size_t offset :
         {offsetof(TemplateAxis, extent), offsetof(TemplateAxis, blockSize),
          offsetof(TemplateAxis, processors)})
      for (int64_t dimension : llvm::seq(rank))
        addField(dimension, offset);
  }
  return CreateOp::create(builder,
                          ArrayType::get(unknown, elementType, storage.mapping),
                          storage.parameters);
}

func::FuncOp
Kernel::declareThunk(FunctionType type,
                     std::function<void(Emitter &, func::FuncOp)> define) {
  auto declaration = func::FuncOp::create(first->getLoc(),
                                          program.createName(procedure), type);
  thunks.push_back({declaration, std::move(define)});
  return declaration;
}

void Kernel::commit() {
  Block &block = function->front();
  IndexBuilder end(first->getLoc(), &block, block.end());
  function->setType(end.getFunctionType(block.getArgumentTypes(), {}));
  for (const Storage &storage : storages) {
    if (!storage.variable)
      continue;
    if (storage.array && !storage.isDistributed)
      FreeOp::create(end, storage.array);
    Value argument = storage.isDistributed ? storage.array : storage.memref;
    if (argument && !storage.mayAlias)
      function->setArgAttr(cast<BlockArgument>(argument).getArgNumber(),
                           kNoAliasAttrName, end.getUnitAttr());
    if (Type declared = argument ? getDeclaredType(program, storage) : nullptr)
      function->setArgAttr(cast<BlockArgument>(argument).getArgNumber(),
                           kDeclaredAttrName, TypeAttr::get(declared));
  }
  func::ReturnOp::create(end);
  std::string name = program.createName(procedure);
  function->setName(name);
  IRRewriter rewriter(first->getContext());
  DominanceInfo dominance;
  program.statements.push_back(*function);
  eliminateCommonSubExpressions(rewriter, dominance, function.release());

  for (Thunk &thunk : thunks) {
    Emitter emitter(program, first);
    func::FuncOp definition =
        emitter.createFunction(emitter.loc, thunk.declaration->getName(),
                               thunk.declaration->getFunctionType());
    emitter.setInsertionPointToStart(definition.addEntryBlock());
    definition.setPublic();
    thunk.define(emitter, definition);
    thunk.declaration->setPrivate();
    program.statements.push_back(thunk.declaration.release());
  }

  Emitter emitter(program, first);
  Operands arguments;
  for (const OperandEmitter &emit : operands)
    llvm::append_range(arguments, emit(emitter));
  if (callsUnknownCode)
    emitter.call("hpfFortranDiverge", emitter.getSite());
  emitter.call(name, arguments);
  if (callsUnknownCode)
    emitter.call("hpfFortranConverge", {});
  for (const auto &finish : afterCall)
    finish(emitter);
}
