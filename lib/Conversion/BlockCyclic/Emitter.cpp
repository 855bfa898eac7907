//===- Emitter.cpp - Writing index arithmetic and loops -------------------===//

#include "Emitter.h"

#include "hpf/Dialect/HPF/IR/RankOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

//===----------------------------------------------------------------------===//
// Index
//===----------------------------------------------------------------------===//

std::optional<int64_t> Index::getConstant() const {
  return getConstantIntValue(value);
}

Index Operand::get(Emitter &emitter) const {
  return value ? Index(emitter, value) : emitter.constant(constant);
}

template <typename Op>
static Index combine(Index lhs, Operand rhs) {
  Emitter &emitter = lhs.getEmitter();
  return {emitter,
          emitter.createOrFold<Op>(Value(lhs), Value(rhs.get(emitter)))};
}

static Value compare(arith::CmpIPredicate predicate, Index lhs, Operand rhs) {
  Emitter &emitter = lhs.getEmitter();
  return emitter.createOrFold<arith::CmpIOp>(predicate, lhs, rhs.get(emitter));
}

Index blockcyclic::operator+(Index lhs, Operand rhs) {
  return combine<arith::AddIOp>(lhs, rhs);
}
Index blockcyclic::operator-(Index lhs, Operand rhs) {
  return combine<arith::SubIOp>(lhs, rhs);
}
Index blockcyclic::operator*(Index lhs, Operand rhs) {
  return combine<arith::MulIOp>(lhs, rhs);
}
Index blockcyclic::operator-(Index operand) {
  return operand.getEmitter().constant(0) - operand;
}
Index blockcyclic::operator/(Index lhs, Operand rhs) {
  return combine<arith::DivUIOp>(lhs, rhs);
}
Index blockcyclic::operator%(Index lhs, Operand rhs) {
  return combine<arith::RemUIOp>(lhs, rhs);
}
Index blockcyclic::min(Index lhs, Operand rhs) {
  return combine<arith::MinSIOp>(lhs, rhs);
}
Index blockcyclic::max(Index lhs, Operand rhs) {
  return combine<arith::MaxSIOp>(lhs, rhs);
}

Index blockcyclic::floorDiv(Index lhs, Operand rhs) {
  // Complementing a negative dividend, and then the quotient, rounds down.
  Index sign = combine<arith::ShRSIOp>(lhs, 63);
  return combine<arith::XOrIOp>(combine<arith::XOrIOp>(lhs, sign) / rhs, sign);
}

Value blockcyclic::operator<(Index lhs, Operand rhs) {
  return compare(arith::CmpIPredicate::slt, lhs, rhs);
}
Value blockcyclic::operator>(Index lhs, Operand rhs) {
  return compare(arith::CmpIPredicate::sgt, lhs, rhs);
}
Value blockcyclic::isWithin(Index value, Operand end) {
  return compare(arith::CmpIPredicate::ult, value, end);
}
Value blockcyclic::isEqual(Index lhs, Operand rhs) {
  return compare(arith::CmpIPredicate::eq, lhs, rhs);
}
Value blockcyclic::isUnequal(Index lhs, Operand rhs) {
  return compare(arith::CmpIPredicate::ne, lhs, rhs);
}

//===----------------------------------------------------------------------===//
// Words
//===----------------------------------------------------------------------===//

Words::Words(Index address) : start(address.getEmitter().constant(0)) {
  Emitter &emitter = address.getEmitter();
  memref = emitter.memory(address, emitter.getI64Type());
}

Words::Words(Value table, Index row)
    : memref(table), row(row), start(row.getEmitter().constant(0)) {}

SmallVector<Value> Words::indicesOf(Operand position) const {
  Value column = start + position;
  if (row)
    return {row, column};
  return {column};
}

Index Words::operator[](Operand position) const {
  Emitter &emitter = start.getEmitter();
  return emitter.index(
      memref::LoadOp::create(emitter, memref, indicesOf(position)).getResult());
}

void Words::setField(size_t offset, Index word) const {
  Emitter &emitter = start.getEmitter();
  Value value = emitter.toWord(word);
  memref::StoreOp::create(emitter, value, memref,
                          indicesOf(static_cast<int64_t>(offset) / kWordBytes));
}

Words Words::from(Operand position) const {
  Words rest = *this;
  rest.start = start + position;
  return rest;
}

//===----------------------------------------------------------------------===//
// Emitter
//===----------------------------------------------------------------------===//

static SmallVector<Value> toValues(Emitter::State indices) {
  return llvm::to_vector_of<Value>(indices);
}

Emitter::Emitter(Operation *statement, SymbolTable &symbols)
    : ImplicitLocOpBuilder(statement->getLoc(), statement),
      statement(statement), symbols(symbols) {}

ModuleOp Emitter::getModule() const { return cast<ModuleOp>(symbols.getOp()); }

Emitter::Indices Emitter::toIndices(ValueRange values) {
  return llvm::map_to_vector(values,
                             [&](Value value) { return Index(*this, value); });
}

Index Emitter::constant(int64_t value) {
  return {*this, arith::ConstantIndexOp::create(*this, value)};
}

Index Emitter::index(OpFoldResult value) {
  if (std::optional<int64_t> known = getConstantIntValue(value))
    return constant(*known);
  auto integer = cast<Value>(value);
  if (!integer.getType().isIndex())
    integer = createOrFold<arith::IndexCastOp>(getIndexType(), integer);
  return {*this, integer};
}

Value Emitter::toWord(Index value) {
  // MLIR does not fold this round trip, as it cannot know an index's width.
  if (auto cast = Value(value).getDefiningOp<arith::IndexCastOp>())
    if (cast.getIn().getType() == getI64Type())
      return cast.getIn();
  return createOrFold<arith::IndexCastOp>(getI64Type(), Value(value));
}

Index Emitter::select(Value condition, Operand ifTrue, Operand ifFalse) {
  Index first = ifTrue.get(*this);
  Index second = ifFalse.get(*this);
  if (first.getConstant() && first.getConstant() == second.getConstant())
    return first;
  return {*this, createOrFold<arith::SelectOp>(condition, first, second)};
}

Value Emitter::rarely(Value condition) {
  Value no = arith::ConstantOp::create(*this, getBoolAttr(false));
  return LLVM::ExpectOp::create(*this, condition, no);
}

void Emitter::ifThen(Value condition, function_ref<void()> then,
                     function_ref<void()> otherwise) {
  if (std::optional<int64_t> known = getConstantIntValue(condition)) {
    if (function_ref<void()> taken = *known ? then : otherwise)
      taken();
    return;
  }
  auto branch =
      scf::IfOp::create(*this, condition, static_cast<bool>(otherwise));
  InsertionGuard guard(*this);
  setInsertionPoint(branch.thenYield());
  then();
  if (otherwise) {
    setInsertionPoint(branch.elseYield());
    otherwise();
  }
}

Emitter::Indices Emitter::choose(Value condition, function_ref<Indices()> then,
                                 function_ref<Indices()> otherwise) {
  if (std::optional<int64_t> known = getConstantIntValue(condition))
    return *known ? then() : otherwise();
  auto yielding = [&](function_ref<Indices()> branch) {
    return [this, branch](OpBuilder &, Location) {
      scf::YieldOp::create(*this, toValues(branch()));
    };
  };
  return toIndices(
      scf::IfOp::create(*this, condition, yielding(then), yielding(otherwise))
          .getResults());
}

void Emitter::forLoop(IndexRange range, function_ref<void(Index)> body) {
  forLoop(range, {}, [&](Index counter, State) {
    body(counter);
    return Indices();
  });
}

void Emitter::forLoop(IndexRange range, State initial,
                      function_ref<Indices(Index, State)> body) {
  scf::ForOp::create(
      *this, range.begin, range.end, constant(1), toValues(initial),
      [&](OpBuilder &, Location, Value counter, ValueRange state) {
        scf::YieldOp::create(
            *this, toValues(body({*this, counter}, toIndices(state))));
      });
}

Emitter::Indices Emitter::whileLoop(State initial,
                                    function_ref<Value(State)> condition,
                                    function_ref<Indices(State)> body) {
  SmallVector<Value> values = toValues(initial);
  auto loop = scf::WhileOp::create(
      *this, ValueRange(values).getTypes(), values,
      [&](OpBuilder &, Location, ValueRange state) {
        scf::ConditionOp::create(*this, condition(toIndices(state)), state);
      },
      [&](OpBuilder &, Location, ValueRange state) {
        scf::YieldOp::create(*this, toValues(body(toIndices(state))));
      });
  return toIndices(loop.getResults());
}

void Emitter::whileNonZero(function_ref<Index()> next,
                           function_ref<void(Index)> body) {
  scf::WhileOp::create(
      *this, TypeRange(getIndexType()), ValueRange(),
      [&](OpBuilder &, Location, ValueRange) {
        Index result = next();
        scf::ConditionOp::create(*this, isUnequal(result, 0), Value(result));
      },
      [&](OpBuilder &, Location, ValueRange results) {
        body({*this, results.front()});
        scf::YieldOp::create(*this);
      });
}

Value Emitter::memory(Index address, Type elementType) {
  return MemoryOp::create(*this, toWord(address), elementType);
}

Index Emitter::stackWords(int64_t count, State initial) {
  Value words;
  {
    // Anywhere else, a loop around the statement would grow the stack.
    InsertionGuard guard(*this);
    Operation *function =
        statement->getParentWithTrait<OpTrait::IsIsolatedFromAbove>();
    setInsertionPointToStart(&function->getRegion(0).front());
    words =
        memref::AllocaOp::create(*this, MemRefType::get({count}, getI64Type()));
  }
  for (auto [position, word] : llvm::enumerate(initial)) {
    Value value = toWord(word);
    memref::StoreOp::create(*this, value, words, Value(constant(position)));
  }
  return {*this, memref::ExtractAlignedPointerAsIndexOp::create(*this, words)};
}

Value Emitter::constantTable(StringRef name,
                             ArrayRef<std::vector<int64_t>> rows) {
  int64_t width = 1;
  for (const std::vector<int64_t> &row : rows)
    width = std::max(width, std::ssize(row));
  SmallVector<int64_t> words;
  for (const std::vector<int64_t> &row : rows) {
    llvm::append_range(words, row);
    words.append(width - row.size(), 0);
  }

  int64_t shape[] = {std::ssize(rows), width};
  auto type = MemRefType::get(shape, getI64Type());
  auto contents = DenseElementsAttr::get(
      RankedTensorType::get(shape, getI64Type()), ArrayRef(words));
  OpBuilder detached(getContext());
  auto global = memref::GlobalOp::create(
      detached, getLoc(), name, getStringAttr("private"), type, contents,
      /*constant=*/true, /*alignment=*/nullptr);
  Operation *function =
      getModule().getBody()->findAncestorOpInBlock(*statement);
  return memref::GetGlobalOp::create(
      *this, type, symbols.insert(global, function->getIterator()).getValue());
}

Operation *Emitter::emitCall(StringRef name, State arguments,
                             TypeRange results) {
  auto words =
      llvm::map_to_vector(arguments, [&](Index word) { return toWord(word); });
  if (!symbols.lookup(name)) {
    auto declaration = func::FuncOp::create(
        getLoc(), name, getFunctionType(ValueRange(words), results));
    declaration.setPrivate();
    symbols.insert(declaration);
  }
  return func::CallOp::create(*this, name, results, words);
}

Index Emitter::call(StringRef function, State arguments) {
  Value result = emitCall(function, arguments, getI64Type())->getResult(0);
  return index(result);
}

void Emitter::callProcedure(StringRef procedure, State arguments) {
  emitCall(procedure, arguments, {});
}
