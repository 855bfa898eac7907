//===- Emitter.h - Writing index arithmetic and loops -----------*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_EMITTER_H
#define HPF_CONVERSION_BLOCKCYCLIC_EMITTER_H

#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/SymbolTable.h"

namespace hpf::blockcyclic {

class Emitter;

inline constexpr int64_t kWordBytes = sizeof(int64_t);

/// An integer of the generated program. Arithmetic on it folds, or else emits
/// ops at its emitter's insertion point.
class Index {
public:
  Index(Emitter &emitter, mlir::Value value)
      : emitter(&emitter), value(value) {}

  operator mlir::Value() const { return value; }
  Emitter &getEmitter() const { return *emitter; }

  std::optional<int64_t> getConstant() const;
  bool is(int64_t constant) const { return getConstant() == constant; }

private:
  Emitter *emitter;
  mlir::Value value;
};

/// The right operand of an operation on an `Index`.
class Operand {
public:
  Operand(Index index) : value(index) {}
  Operand(int64_t constant) : constant(constant) {}

  Index get(Emitter &emitter) const;

private:
  mlir::Value value;
  int64_t constant = 0;
};

Index operator+(Index lhs, Operand rhs);
Index operator-(Index lhs, Operand rhs);
Index operator*(Index lhs, Operand rhs);
Index operator-(Index operand);
/// These two take their operands as unsigned.
Index operator/(Index lhs, Operand rhs);
Index operator%(Index lhs, Operand rhs);
/// The divisor must be positive.
Index floorDiv(Index lhs, Operand rhs);
Index min(Index lhs, Operand rhs);
Index max(Index lhs, Operand rhs);

mlir::Value operator<(Index lhs, Operand rhs);
mlir::Value operator>(Index lhs, Operand rhs);
/// Whether `0 <= value < end`, for an `end` that is not negative.
mlir::Value isWithin(Index value, Operand end);
mlir::Value isEqual(Index lhs, Operand rhs);
mlir::Value isUnequal(Index lhs, Operand rhs);

/// The iterations from `begin` up to, but without, `end`.
struct IndexRange {
  Index begin;
  Index end;
};

/// A row of 64-bit words in the runtime's memory or in a constant table.
class Words {
public:
  /// The words at a raw address.
  explicit Words(Index address);
  /// One row of a two-dimensional memref.
  Words(mlir::Value table, Index row);

  Index operator[](Operand position) const;
  /// The word that `offsetof` gives for a field of a record.
  Index field(size_t offset) const {
    return (*this)[static_cast<int64_t>(offset) / kWordBytes];
  }
  void setField(size_t offset, Index word) const;

  /// The words from `position` on.
  Words from(Operand position) const;

private:
  llvm::SmallVector<mlir::Value> indicesOf(Operand position) const;

  mlir::Value memref;
  mlir::Value row;
  Index start;
};

/// Builds ops for one statement. Callbacks are called at once, with the
/// insertion point where their ops belong.
class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  using Indices = llvm::SmallVector<Index>;
  using State = llvm::ArrayRef<Index>;

  /// `symbols` belongs to the module that holds the statement.
  Emitter(mlir::Operation *statement, mlir::SymbolTable &symbols);

  mlir::ModuleOp getModule() const;
  mlir::SymbolTable &getSymbols() const { return symbols; }

  Index constant(int64_t value);
  /// Takes an index, a constant, or a raw address or other i64.
  Index index(mlir::OpFoldResult value);
  mlir::Value toWord(Index value);
  Index select(mlir::Value condition, Operand ifTrue, Operand ifFalse);

  /// Makes LLVM branch on `condition`, where a conditional move would lengthen
  /// a loop's critical path.
  mlir::Value rarely(mlir::Value condition);

  /// Emits only the branch that a constant condition takes.
  void ifThen(mlir::Value condition, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise = nullptr);
  Indices choose(mlir::Value condition, llvm::function_ref<Indices()> then,
                 llvm::function_ref<Indices()> otherwise);

  void forLoop(IndexRange range, llvm::function_ref<void(Index)> body);
  /// `body` returns the state of the next trip.
  void forLoop(IndexRange range, State initial,
               llvm::function_ref<Indices(Index, State)> body);
  /// Returns the state that fails the condition.
  Indices whileLoop(State initial,
                    llvm::function_ref<mlir::Value(State)> condition,
                    llvm::function_ref<Indices(State)> body);
  /// Runs `body` on each result of `next`, until that is 0.
  void whileNonZero(llvm::function_ref<Index()> next,
                    llvm::function_ref<void(Index)> body);

  /// Views the memory at a raw address.
  mlir::Value memory(Index address, mlir::Type elementType);
  /// Returns the address of `count` words in the function's frame, of which the
  /// first are set to `initial`.
  Index stackWords(int64_t count, State initial = {});
  /// Defines a constant table, whose shorter rows are padded.
  mlir::Value constantTable(llvm::StringRef name,
                            llvm::ArrayRef<std::vector<int64_t>> rows);

  /// These call a function of the runtime, all of whose arguments are words.
  Index call(llvm::StringRef function, State arguments);
  void callProcedure(llvm::StringRef procedure, State arguments);

private:
  Indices toIndices(mlir::ValueRange values);
  mlir::Operation *emitCall(llvm::StringRef name, State arguments,
                            mlir::TypeRange results);

  mlir::Operation *statement;
  mlir::SymbolTable &symbols;
};

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_EMITTER_H
