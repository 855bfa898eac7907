//===- Converter.h - The state of one conversion ----------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_CONVERTER_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_CONVERTER_H

#include "Convert.h"
#include "Expression.h"

namespace hpf::loops {

using Subscripts = llvm::SmallVector<LinearExpr, 2>;

/// The sections of an expression's reads. Reads of one element share a section.
struct Inputs {
  llvm::SmallVector<Access, 0> sections;
  llvm::SmallVector<unsigned> sectionOfRead;
};

/// Until a statement is built, the `axes` of an `Access` are depths in the
/// nest.
class Converter {
public:
  Converter(mlir::OpBuilder &builder, mlir::scf::ForOp root,
            const Statement &statement, bool hasCompetingStores)
      : builder(builder), root(root), statement(statement),
        hasCompetingStores(hasCompetingStores),
        loc(statement.store ? statement.store->op->getLoc() : root.getLoc()),
        domain(builder, root), accumulation(statement.accumulation) {}

  Conversion run();

private:
  struct Indirection;

  void fail(llvm::StringRef obstacle) {
    if (!hasFailed())
      conversion.obstacle = obstacle;
  }
  bool hasFailed() const { return !conversion.obstacle.empty(); }
  int64_t getDepth() const { return domain.getAxes().size(); }

  bool isInput(mlir::Operation *op) const;
  mlir::Value getExtent(mlir::Value array, int64_t dimension);
  mlir::Value getArray(mlir::Value array);
  /// The subscripts, if they select a section: each follows at most one axis,
  /// and no two the same.
  std::optional<Subscripts> getRegularSubscripts(const ElementAccess &access);
  llvm::SmallVector<int64_t>
  getAxesOf(llvm::ArrayRef<LinearExpr> subscripts) const;
  void requireInBounds(const ElementAccess &access);
  void requireInBounds();
  bool needsIterations();

  mlir::Value emitFallback(mlir::Value state, mlir::Value lower = nullptr,
                           mlir::Value upper = nullptr);
  /// Runs the loop in place of `emit` where `isInDoubt`, which may be null,
  /// holds.
  mlir::Value emitUnless(mlir::Value isInDoubt, mlir::Value state,
                         llvm::function_ref<mlir::Value()> emit);
  /// Emits whether `Accumulation::emitIsInDoubt` holds for any iteration of
  /// `sections`. The first has the initial values, and the last the totals
  /// unless `total` is given.
  mlir::Value emitAnyInDoubt(llvm::ArrayRef<Access> sections,
                             mlir::Value total = nullptr);
  mlir::Value emitClipped(mlir::Value state);
  mlir::Value emitStatement(mlir::Value state);
  void emitStore();
  void emitAssignment(const Access &target);
  mlir::Value emitScalarUpdate(mlir::Value state);
  void emitAccumulation(const Access &target);
  void emitIndirectWrite();
  mlir::Value emitReduce(const Access *target);

  Access emitSection(mlir::Value array, llvm::ArrayRef<LinearExpr> subscripts);
  Access emitTemporary(mlir::Type elementType, llvm::ArrayRef<int64_t> axes);
  Access emitIndirectRead(const ElementAccess &read);
  Indirection emitIndirection(const ElementAccess &access);
  Inputs emitInputs(const Expression &expression);
  /// Stores `expression` in `target`. Where it is masked, `filler` is stored
  /// unless it is null.
  void emitForall(const Access &target, const Expression &expression,
                  const Inputs &inputs, mlir::Value filler = nullptr);
  Expression getExpression(mlir::Value value, mlir::Block *block,
                           std::optional<Accumulation> partial = std::nullopt);

  mlir::OpBuilder &builder;
  mlir::scf::ForOp root;
  const Statement &statement;
  bool hasCompetingStores;
  mlir::Location loc;
  Domain domain;
  std::optional<Accumulation> accumulation;
  mlir::Block *site = nullptr;
  /// The bounds of the iterations that are left if the line is clipped.
  mlir::Value clippedLower;
  mlir::Value clippedUpper;
  mlir::Value wrappedTarget;
  llvm::SmallVector<mlir::Value> temporaries;
  Conversion conversion;
};

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_CONVERTER_H
