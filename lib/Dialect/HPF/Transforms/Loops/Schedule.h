//===- Schedule.h - The statements of a nest, in order ----------*- C++ -*-===//
//
// Each store of a nest is a statement, with all that it needs, and so is each
// result of the nest. Statements that lie on no cycle of dependences can run in
// loops of their own, one after the other.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_SCHEDULE_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_SCHEDULE_H

#include "Accumulation.h"
#include "Slice.h"

#include "hpf/Analysis/Dependences.h"

namespace hpf::loops {

struct Statement {
  Slice slice;
  std::optional<ElementAccess> store = std::nullopt;
  /// The results of the nest that it computes.
  llvm::SmallVector<mlir::OpResult, 1> results = {};
  /// How it updates its result, or the element that it stores to.
  std::optional<Accumulation> accumulation = std::nullopt;

  /// Whether a parallel statement may cope with this dependence on itself.
  bool tolerates(const Dependence &dependence) const;
};

/// Statements that depend on each other in a cycle, or a single statement.
struct Component {
  llvm::SmallVector<const Statement *, 1> statements;
  /// All that they need.
  Slice slice;
  /// The dependences among them.
  llvm::SmallVector<const Dependence *> dependences;

  /// Whether no dependence keeps it from being a parallel statement.
  bool isAcyclic() const;
};

bool isSameElement(const ElementAccess &lhs, const ElementAccess &rhs);

/// `accesses` are those of the nest, in textual order.
llvm::SmallVector<Statement, 0>
findStatements(mlir::scf::ForOp root, llvm::ArrayRef<ElementAccess> accesses);

/// Returns the components in an order that keeps every dependence, and
/// otherwise the order of the text.
llvm::SmallVector<Component, 0>
schedule(mlir::scf::ForOp root, llvm::ArrayRef<Statement> statements,
         llvm::ArrayRef<Dependence> dependences);

/// Returns the reads that free statements from their cycles if they are made
/// beforehand, into temporaries.
llvm::SmallVector<mlir::Operation *>
choosePreloads(mlir::scf::ForOp root, llvm::ArrayRef<Statement> statements,
               llvm::ArrayRef<Dependence> dependences);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_SCHEDULE_H
