//===- Thunks.cpp - Running Flang's code from a kernel --------------------===//
//
// A thunk is a function of Flang's module that performs one call or one op. It
// takes and returns numbers by value, complex ones as their two parts, so that
// the loops of a kernel stay free of memory. LLVM inlines it.
//
//===----------------------------------------------------------------------===//

#include "Translator.h"

#include "../Warnings.h"
#include "flang/Optimizer/Builder/Complex.h"
#include "mlir/Dialect/Complex/IR/Complex.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

namespace {
enum class Passing {
  Value,
  /// The thunk stores the value, and passes the address.
  Reference,
  /// The same, and it returns what is there afterwards.
  Update,
  /// The thunk gets an address, or that of a slot which holds the operand.
  Opaque,
};
} // namespace

static void appendPartTypes(SmallVectorImpl<Type> &types, Type type) {
  if (auto complexType = dyn_cast<ComplexType>(type))
    types.append(2, complexType.getElementType());
  else
    types.push_back(convertType(type));
}

static void defineThunk(Emitter &emitter, func::FuncOp thunk, Operation *op,
                        ArrayRef<Passing> passings) {
  Location loc = op->getLoc();
  fir::factory::Complex complexBuilder(emitter, loc);
  ValueRange arguments = thunk.getArguments();
  auto takeArgument = [&] {
    return std::exchange(arguments, arguments.drop_front()).front();
  };
  auto takeNumber = [&](Type type) {
    Value first = takeArgument();
    return isa<ComplexType>(type)
               ? complexBuilder.createComplex(type, first, takeArgument())
               : emitter.createConvert(loc, type, first);
  };

  SmallVector<Value> operands;
  for (auto [type, passing] : llvm::zip(op->getOperandTypes(), passings)) {
    if (passing == Passing::Value) {
      operands.push_back(takeNumber(type));
    } else if (passing == Passing::Opaque && fir::isa_ref_type(type)) {
      operands.push_back(emitter.createConvert(loc, type, takeArgument()));
    } else if (passing == Passing::Opaque) {
      operands.push_back(fir::LoadOp::create(
          emitter, loc,
          emitter.createConvert(loc, emitter.getRefType(type),
                                takeArgument())));
    } else {
      Type pointee = fir::unwrapRefType(type);
      operands.push_back(fir::AllocaOp::create(emitter, loc, pointee));
      fir::StoreOp::create(emitter, loc, takeNumber(pointee), operands.back());
    }
  }
  Operation *copy = emitter.clone(*op);
  copy->setOperands(operands);

  SmallVector<Value> numbers(copy->getResults());
  for (auto [operand, passing] : llvm::zip(operands, passings))
    if (passing == Passing::Update)
      numbers.push_back(fir::LoadOp::create(emitter, loc, operand));
  SmallVector<Value> results;
  for (Value number : numbers) {
    if (!isa<ComplexType>(number.getType())) {
      results.push_back(
          emitter.createConvert(loc, convertType(number.getType()), number));
      continue;
    }
    auto [real, imaginary] = complexBuilder.extractParts(number);
    results.append({real, imaginary});
  }
  func::ReturnOp::create(emitter, loc, results);
}

bool Translator::isInvariant(Value value) const {
  Operation *op = value.getDefiningOp();
  if (!kernel.contains(value))
    return true;
  return op &&
         (isa<arith::ConstantOp, fir::ConvertOp, hlfir::DeclareOp>(op) ||
          (isLazy(op) && !isa<hlfir::ExprType>(value.getType()) &&
           !isa<hlfir::AssociateOp>(op))) &&
         llvm::all_of(op->getOperands(),
                      [&](Value operand) { return isInvariant(operand); });
}

static Value addressOf(Emitter &emitter, Value value) {
  if (fir::isa_ref_type(value.getType()))
    return emitter.toWord(value);
  Value slot = emitter.allocate(value.getType());
  fir::StoreOp::create(emitter, emitter.loc, value, slot);
  return emitter.toWord(slot);
}

static void appendParts(IndexBuilder &builder, SmallVectorImpl<Value> &parts,
                        Value number) {
  if (isa<ComplexType>(number.getType()))
    parts.append({complex::ReOp::create(builder, number),
                  complex::ImOp::create(builder, number)});
  else
    parts.push_back(number);
}

void Translator::translateCall(Operation *op) {
  auto call = dyn_cast<fir::CallOp>(op);
  bool isProcedure = call && !program.isIntrinsicFunction(call);
  if ((isProcedure &&
       (getCalleeName(op).starts_with("_Fortran") ||
        getCalleeName(op).empty() || !program.isSelfContained(call))) ||
      !llvm::all_of(op->getResultTypes(), convertType))
    return fail(op);

  SmallVector<Passing> passings;
  Values arguments;
  SmallVector<Type> resultTypes;
  for (Type type : op->getResultTypes())
    appendPartTypes(resultTypes, type);
  for (OpOperand &use : op->getOpOperands()) {
    Value operand = use.get();
    Type type = fir::unwrapRefType(operand.getType());
    bool isWritten = isProcedure && program.mayWrite(use) &&
                     !operand.getDefiningOp<hlfir::AssociateOp>();
    bool isNumber = convertType(type) &&
                    (type == operand.getType() ||
                     (isProcedure && !hlfir::Entity(operand).mayBeOptional() &&
                      !operand.getDefiningOp<fir::AbsentOp>()));
    if (!isNumber) {
      if (!isInvariant(operand) || findDistributed(operand) ||
          (isWritten && findDeclaration(operand)))
        return fail(op);
      passings.push_back(Passing::Opaque);
      lent.insert(findDeclaration(operand));
      arguments.push_back(kernel.addArgument(
          builder.getI64Type(), [&kernel = kernel, operand](Emitter &emitter) {
            return Kernel::Operands{
                addressOf(emitter, kernel.rematerialize(emitter, operand))};
          }));
      continue;
    }
    passings.push_back(type == operand.getType() ? Passing::Value
                                                 : Passing::Reference);
    if (isWritten) {
      passings.back() = Passing::Update;
      appendPartTypes(resultTypes, type);
    }
    appendParts(builder, arguments, getScalar(operand));
  }
  if (isProcedure) {
    procedureCall = op;
    kernel.callsUnknownCode = true;
  }

  func::FuncOp thunk = kernel.declareThunk(
      builder.getFunctionType(ValueRange(arguments).getTypes(), resultTypes),
      [op, passings](Emitter &emitter, func::FuncOp definition) {
        defineThunk(emitter, definition, op, passings);
      });
  auto thunkCall = func::CallOp::create(builder, thunk, arguments);
  thunkCall->setAttr("hpf.pure", builder.getUnitAttr());
  ValueRange parts = thunkCall.getResults();
  auto takeNumber = [&](Type type) -> Value {
    ValueRange taken =
        std::exchange(parts, parts.drop_front(isa<ComplexType>(type) ? 2 : 1));
    if (!isa<ComplexType>(type))
      return taken[0];
    return complex::CreateOp::create(builder, type, taken[0], taken[1]);
  };
  for (Value result : op->getResults())
    values[result] = takeNumber(result.getType());
  for (auto [operand, passing] : llvm::zip(op->getOperands(), passings)) {
    if (passing != Passing::Update)
      continue;
    std::optional<View> target = getView(operand);
    if (!target || statement)
      return fail(op);
    store(*target, takeNumber(fir::unwrapRefType(operand.getType())));
  }
}

/// The kernel reorders its stores, and keeps scalars out of memory.
void Translator::checkWhatCallsRead() {
  if (!procedureCall)
    return;
  for (const Storage &storage : kernel.storages) {
    if (!storage.variable || !storage.isWritten || storage.isDistributed)
      continue;
    hlfir::DeclareOp variable = findDeclaration(storage.variable);
    if (variable && (lent.contains(variable) || !program.isPrivate(variable)))
      fail("a procedure that it calls may read '" +
           getSourceName(variable.getUniqName()) + "', which it changes");
  }
}
