//===- Dependences.h - Dependences in a loop nest ---------------*- C++ -*-===//

#ifndef HPF_ANALYSIS_DEPENDENCES_H
#define HPF_ANALYSIS_DEPENDENCES_H

#include "hpf/Analysis/LinearExpr.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace hpf {

/// On a loop, this unit attribute asserts that no iteration writes an element
/// that another one reads or writes.
inline constexpr llvm::StringLiteral kIndependentAttrName = "hpf.independent";

/// A read or write of one element of an array or a memref.
struct ElementAccess {
  mlir::Operation *op;
  mlir::Value array;
  llvm::SmallVector<mlir::OpFoldResult> subscripts;
  /// Null for a read.
  mlir::Value stored;

  /// Matches `hpf.get`, `hpf.set`, `memref.load` and `memref.store`.
  static std::optional<ElementAccess> match(mlir::Operation *op);

  bool isDistributed() const;
};

/// `source` runs first, and `sink` may touch the same element later.
struct Dependence {
  /// Named for what goes wrong if the two change places.
  enum class Kind {
    /// `source` writes and `sink` reads: a flow dependence.
    LoadBeforeStore,
    /// `source` reads and `sink` writes: an anti-dependence.
    StoreBeforeLoad,
    /// Both write: an output dependence.
    CompetingStores,
  };

  mlir::Operation *source;
  mlir::Operation *sink;
  Kind kind;
  /// The outermost loop whose iterations differ. Null if none does.
  mlir::scf::ForOp carrier;
  /// Whether it is only assumed, since two arrays may share memory.
  bool isByAliasing;
};

/// The loops around `op` from `root` inwards. Empty if `op` is `root`.
llvm::SmallVector<mlir::scf::ForOp> getLoopsAround(mlir::Operation *op,
                                                   mlir::scf::ForOp root);

/// Finds the dependences within one execution of `root`. `accesses` are in
/// textual order, and only `scf.for` and `scf.if` lie between them and `root`.
/// Fails if that takes more than `maxExactTests` uses of the exact test.
mlir::FailureOr<llvm::SmallVector<Dependence>>
findDependences(mlir::scf::ForOp root, llvm::ArrayRef<ElementAccess> accesses,
                unsigned maxExactTests);

/// Whether the loops and conditions around `op` prove that `expr >= 0`.
bool isNonNegativeAt(const LinearExpr &expr, mlir::Operation *op);

} // namespace hpf

#endif // HPF_ANALYSIS_DEPENDENCES_H
