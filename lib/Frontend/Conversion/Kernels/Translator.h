//===- Translator.h - From HLFIR to the body of a kernel --------*- C++ -*-===//
//
// Scalars are translated where they stand, and scalar variables become SSA
// values. Designators and array expressions are translated where an element of
// them is needed.
//
// The first op without a translation is recorded as the obstacle. Translation
// goes on with placeholders, and the caller discards the kernel.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_KERNELS_TRANSLATOR_H
#define HPF_LIB_FRONTEND_CONVERSION_KERNELS_TRANSLATOR_H

#include "Intrinsics.h"
#include "Kernel.h"
#include "StatementBuilder.h"

namespace hpf::fortran {

/// A section or an element of a storage.
struct View {
  Storage *storage;
  /// They count from 0.
  llvm::SmallVector<MixedSubscript> subscripts = {};
  /// For each triplet, the index of its first element in a designator.
  llvm::SmallVector<mlir::Value> lowerBounds = {};
  /// For each subscript, the upper bound of an `Element`.
  llvm::SmallVector<mlir::Value> uppers = {};
  /// Of a complex element: whether it is the imaginary part, or the real one.
  std::optional<bool> part = std::nullopt;
};

class Translator {
public:
  explicit Translator(Kernel &kernel);

  /// Whether `op` only describes something that its users evaluate.
  static bool isLazy(mlir::Operation *op);

  /// Appends an op of the kernel's block.
  mlir::LogicalResult append(mlir::Operation *op);

  /// Stores the variables that are needed after `last`, and hands out
  /// `results`.
  void finish(mlir::Operation *last, llvm::ArrayRef<mlir::Value> results);

  /// Why `append` has failed.
  std::string obstacle;

private:
  using Value = mlir::Value;
  using Values = llvm::SmallVector<mlir::Value>;
  using Positions = llvm::ArrayRef<mlir::Value>;

  void fail(mlir::Operation *op);
  void fail(const llvm::Twine &reason);
  bool hasFailed() const { return !obstacle.empty(); }
  /// Fails, and returns a stand-in for an element of `entity`.
  Value failOn(Value entity);

  // ControlFlow.cpp
  void translate(mlir::Operation *op);
  /// Leaves out the terminator.
  void translate(mlir::Block &block);
  void translateLoop(fir::DoLoopOp loop);
  void translateConcurrentLoop(fir::DoConcurrentLoopOp loop, unsigned depth);
  void translateBranch(fir::IfOp branch);
  llvm::SmallVector<Storage *> findWrittenScalars(mlir::Operation *op);
  struct Bounds {
    Value lower;
    Value upper;
    Value step;
  };
  /// `body` takes the index. `source`, unless it is null, has the iterations
  /// that may write scalars.
  mlir::Operation *emitLoop(const Bounds &bounds, mlir::Operation *source,
                            llvm::function_ref<void(Value)> body);

  // Scalars.cpp
  /// Also loads a scalar variable.
  Value getScalar(Value scalar);
  Value getIndex(Value scalar) { return builder.toIndex(getScalar(scalar)); }
  Value getCondition(Value scalar);
  /// The types are FIR's.
  Value convert(Value value, mlir::Type from, mlir::Type to);
  void translateScalar(mlir::Operation *op);
  Value translateArithmetic(mlir::Operation *op);
  Value translateComplex(mlir::Operation *op);
  void translateInquiry(mlir::Operation *op);

  // Thunks.cpp
  void translateCall(mlir::Operation *op);
  bool isInvariant(Value value) const;
  void checkWhatCallsRead();

  // Views.cpp
  Storage *findStorage(Value variable);
  Storage *addStorage(Value variable, bool mayAlias);
  bool isPromoted(const Storage &storage) const;
  std::optional<View> getView(Value entity);
  std::optional<View> getDesignated(hlfir::DesignateOp designate);
  View getWhole(Storage &storage);
  Values getCounts(const View &view);
  View getElement(View view, Positions positions, bool conforms);
  Element describe(const View &element);
  Value load(const View &element);
  /// Loads an element once for a masked statement, unless it is out of bounds.
  Value loadIfInBounds(const View &element);
  Value loadVariable(Storage &storage);
  void store(const View &element, Value value);

  // Expressions.cpp
  /// Frees the temporaries of one statement of the program.
  class Scope;
  Values getExtents(Value array);
  Values getShape(Value shape);
  Value evaluate(Value entity, Positions positions);
  Value evaluateBody(mlir::Block &body, Positions positions);
  /// Runs `emit` outside the statement that is being built.
  void beforeStatement(llvm::function_ref<void()> emit);
  std::optional<View> findHome(Value array);
  View createTemporary(Positions extents, mlir::Type type,
                       const std::optional<View> &like);
  View adoptTemporary(const Access &section);
  std::optional<View> getSection(Value array, mlir::Type elementType);
  void emitIntrinsic(mlir::Operation *op, const View &target);
  struct Computed {
    llvm::SmallVector<View, 1> arrays;
    Values scalars;
  };
  const Computed *compute(Value array);

  // Reductions.cpp
  Value translateReduction(const ReductionCall &call);
  Value evaluateTerm(const ReductionCall &call, Positions positions);
  Computed emitReduction(const ReductionCall &call);
  Value emitReductionLoops(const ReductionCall &call, Positions extents,
                           Values positions, Value total);
  Value finishReduction(const ReductionCall &call, Positions parts);

  // Assignments.cpp
  /// An index or a mask of the FORALL and WHERE constructs around a statement.
  struct Control {
    mlir::Operation *op;
    bool isNegated = false;
    /// Of an index whose bounds depend on no other.
    std::optional<Bounds> bounds = std::nullopt;
    /// Of a mask whose operands a statement may change.
    std::optional<View> saved = std::nullopt;
  };
  void translateAssignment(hlfir::AssignOp assign);
  void translateConstruct(mlir::Operation *op);
  void translateControlled(mlir::Operation *op, mlir::Region &body);
  void translateAssignment(hlfir::RegionAssignOp assign);
  bool tryStatement(llvm::function_ref<void()> emit);
  void emitAsLoops(hlfir::RegionAssignOp assign);
  void saveMask(Control &control);
  Value evaluateRegion(mlir::Region &region);
  Bounds evaluateBounds(hlfir::ForallOp forall);
  Value evaluateMask(const Control &control, Positions positions);
  void forEachIndex(llvm::ArrayRef<Control> rest,
                    llvm::function_ref<void()> emit);
  void forEachElement(Positions extents, Values positions,
                      llvm::function_ref<void(Positions)> emit);
  void underMasks(llvm::ArrayRef<Control> rest, Positions positions,
                  llvm::function_ref<void()> emit);
  void under(Value condition, llvm::function_ref<void()> emit);
  void emitElements(hlfir::RegionAssignOp assign);
  void assignElement(const View &element, Value value);
  void assignArray(const View &target, Value source, mlir::Type elementType);

  Kernel &kernel;
  Program &program;
  IndexBuilder builder;
  /// By the value of the procedure. An address stands for what it points to.
  llvm::DenseMap<Value, Value> values;
  /// The positions from 0 of the indices of elemental expressions.
  llvm::DenseMap<Value, Value> positionOf;
  /// What depends on such an index, or on that of a FORALL.
  llvm::DenseSet<Value> varying;
  llvm::DenseMap<Value, Storage *> storages;
  llvm::DenseMap<std::pair<Value, mlir::Attribute>, Value> components;
  /// The current values of the scalar variables that have been written.
  llvm::DenseMap<Storage *, Value> variables;

  /// Null unless the builder is in its body.
  StatementBuilder *statement = nullptr;
  /// Whether the builder is in loops that stand for one statement.
  bool isInElementLoops = false;
  /// The replicated array that the statement writes.
  Storage *replicatedTarget = nullptr;
  /// A copy that reads take in place of their array.
  std::pair<Storage *, Value> snapshot;
  Values temporaries;
  llvm::DenseMap<Value, std::unique_ptr<Computed>> computed;
  llvm::SmallVector<Control, 0> controls;

  /// The variables whose addresses go to procedures.
  llvm::DenseSet<mlir::Operation *> lent;
  mlir::Operation *procedureCall = nullptr;
};

class Translator::Scope {
public:
  explicit Scope(Translator &translator) : translator(translator) {
    temporaries.swap(translator.temporaries);
    computed.swap(translator.computed);
  }
  Scope(const Scope &) = delete;
  Scope &operator=(const Scope &) = delete;
  ~Scope();

private:
  Translator &translator;
  Values temporaries;
  llvm::DenseMap<Value, std::unique_ptr<Computed>> computed;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_KERNELS_TRANSLATOR_H
