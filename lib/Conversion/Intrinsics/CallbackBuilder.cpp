//===- CallbackBuilder.cpp - Functions that the runtime calls -------------===//

#include "CallbackBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace hpf;

CallbackBuilder::CallbackBuilder(Operation *op, SymbolTable &symbols)
    : ImplicitLocOpBuilder(op->getLoc(), op), runtime(*this, op),
      word(runtime.getWordType()), pointer(runtime.getPointerType()),
      symbols(symbols) {}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

Value CallbackBuilder::getAddress(Operation *op) {
  auto function = cast<func::FuncOp>(op);
  return castTo(pointer,
                func::ConstantOp::create(*this, function.getFunctionType(),
                                         SymbolRefAttr::get(function)));
}

Value CallbackBuilder::define(StringRef name, TypeRange parameters, Body body) {
  auto function = func::FuncOp::create(getLoc(), ("hpf." + name).str(),
                                       getFunctionType(parameters, {}));
  function.setPrivate();
  symbols.insert(function);
  {
    InsertionGuard guard(*this);
    setInsertionPointToStart(function.addEntryBlock());
    Value result = body(function.getArguments());
    ValueRange results = result ? ValueRange(result) : ValueRange();
    func::ReturnOp::create(*this, results);
    function.setType(getFunctionType(parameters, results.getTypes()));
  }
  return getAddress(function);
}

Value CallbackBuilder::defineShared(StringRef name, TypeRange types,
                                    TypeRange parameters, Body body) {
  std::string fullName = name.str();
  llvm::raw_string_ostream stream(fullName);
  for (Type type : types)
    stream << '.' << type;
  if (auto function = symbols.lookup<func::FuncOp>("hpf." + fullName))
    return getAddress(function);
  return define(fullName, parameters, body);
}

Value CallbackBuilder::declare(StringRef name, FunctionType type) {
  auto function = symbols.lookup<func::FuncOp>(name);
  if (!function) {
    function = func::FuncOp::create(getLoc(), name, type);
    function.setPrivate();
    symbols.insert(function);
  }
  return getAddress(function);
}

//===----------------------------------------------------------------------===//
// Control and memory
//===----------------------------------------------------------------------===//

Type CallbackBuilder::getStoredType(Type element) {
  return LLVMTypeConverter(getContext()).convertType(element);
}

Value CallbackBuilder::castTo(Type type, Value value) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

Value CallbackBuilder::getNull() {
  return LLVM::ZeroOp::create(*this, pointer);
}

void CallbackBuilder::forEach(Value count, function_ref<void(Value)> body) {
  Value zero = runtime.getWord(int64_t{0});
  auto loop = scf::ForOp::create(*this, zero, count, runtime.getWord(1));
  InsertionGuard guard(*this);
  setInsertionPointToStart(loop.getBody());
  body(loop.getInductionVar());
}

void CallbackBuilder::branch(Value condition, function_ref<void()> then,
                             function_ref<void()> otherwise) {
  auto choice =
      scf::IfOp::create(*this, condition, static_cast<bool>(otherwise));
  InsertionGuard guard(*this);
  setInsertionPointToStart(choice.thenBlock());
  then();
  if (!otherwise)
    return;
  setInsertionPointToStart(choice.elseBlock());
  otherwise();
}

Value CallbackBuilder::isEqual(Value word, int64_t number) {
  return arith::CmpIOp::create(*this, arith::CmpIPredicate::eq, word,
                               runtime.getWord(number));
}

Value CallbackBuilder::advance(Value pointer, Value count, Type type) {
  return LLVM::GEPOp::create(*this, pointer.getType(),
                             type ? type : getI8Type(), pointer,
                             ValueRange(count));
}

Value CallbackBuilder::load(Type type, Value pointer) {
  return LLVM::LoadOp::create(*this, type, pointer, /*alignment=*/1);
}

void CallbackBuilder::store(Value value, Value pointer) {
  LLVM::StoreOp::create(*this, value, pointer, /*alignment=*/1);
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

static bool isComplex(Value value) {
  return isa<LLVM::LLVMStructType>(value.getType());
}

Value CallbackBuilder::getPart(Value complex, int64_t position) {
  return LLVM::ExtractValueOp::create(*this, complex, position);
}

Value CallbackBuilder::makeComplex(Type type, Value real, Value imaginary) {
  Value complex = LLVM::PoisonOp::create(*this, type);
  complex = LLVM::InsertValueOp::create(*this, complex, real,
                                        getDenseI64ArrayAttr({0}));
  return LLVM::InsertValueOp::create(*this, complex, imaginary, int64_t{1});
}

template <typename IntegerOp, typename FloatOp>
Value CallbackBuilder::applyToParts(Value lhs, Value rhs) {
  if (isa<IntegerType>(lhs.getType()))
    return IntegerOp::create(*this, lhs, rhs);
  if (!isComplex(lhs))
    return FloatOp::create(*this, lhs, rhs);
  auto applyTo = [&](int64_t position) {
    Value left = getPart(lhs, position);
    return applyToParts<IntegerOp, FloatOp>(left, getPart(rhs, position));
  };
  Value real = applyTo(0);
  return makeComplex(lhs.getType(), real, applyTo(1));
}

Value CallbackBuilder::add(Value lhs, Value rhs) {
  return applyToParts<arith::AddIOp, arith::AddFOp>(lhs, rhs);
}

Value CallbackBuilder::subtract(Value lhs, Value rhs) {
  return applyToParts<arith::SubIOp, arith::SubFOp>(lhs, rhs);
}

Value CallbackBuilder::multiply(Value lhs, Value rhs) {
  if (!isComplex(lhs))
    return applyToParts<arith::MulIOp, arith::MulFOp>(lhs, rhs);
  Value a = getPart(lhs, 0);
  Value b = getPart(lhs, 1);
  Value c = getPart(rhs, 0);
  Value d = getPart(rhs, 1);
  Value ac = multiply(a, c);
  Value ad = multiply(a, d);
  Value real = subtract(ac, multiply(b, d));
  return makeComplex(lhs.getType(), real, add(ad, multiply(b, c)));
}
