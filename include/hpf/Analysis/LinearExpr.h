//===- LinearExpr.h - Linear views of arithmetic ----------------*- C++ -*-===//
//
// Arithmetic of 32 bits or more that yields a subscript or a loop bound is
// taken not to wrap, as in Fortran and C. Narrower arithmetic, and products
// with the large constants of hash functions, are left opaque.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_ANALYSIS_LINEAREXPR_H
#define HPF_ANALYSIS_LINEAREXPR_H

#include "mlir/IR/Builders.h"
#include "llvm/ADT/MapVector.h"

namespace hpf {

/// A constant plus multiples of *atoms*, which are signed integers that are not
/// themselves sums, multiples or casts.
struct LinearExpr {
  /// No coefficient is 0.
  llvm::SmallMapVector<mlir::Value, int64_t, 4> terms;
  int64_t constant = 0;

  LinearExpr(int64_t constant = 0) : constant(constant) {}

  /// The numbers in the result are so small that a few sums, and the product
  /// with another result's coefficient, do not overflow.
  static LinearExpr of(mlir::OpFoldResult value);
  static LinearExpr atom(mlir::Value value);

  std::optional<int64_t> getConstant() const;

  /// Emits the expression as an index. Equal expressions give equal ops.
  mlir::OpFoldResult emit(mlir::OpBuilder &builder, mlir::Location loc) const;
};

LinearExpr operator+(LinearExpr lhs, const LinearExpr &rhs);
LinearExpr operator-(const LinearExpr &lhs, const LinearExpr &rhs);
LinearExpr operator*(const LinearExpr &lhs, int64_t factor);
bool operator==(const LinearExpr &lhs, const LinearExpr &rhs);

/// A quotient or remainder by a positive constant.
struct Division {
  LinearExpr dividend;
  int64_t divisor;
  bool isRemainder;
  /// Whether the quotient is rounded towards zero rather than down.
  bool truncates;

  static std::optional<Division> match(mlir::Value atom);
};

/// What a condition says about integers.
struct LinearFacts {
  llvm::SmallVector<LinearExpr, 0> zeros;
  llvm::SmallVector<LinearExpr, 0> nonNegatives;
  /// Whether the facts also imply the condition's value.
  bool areComplete = true;

  static LinearFacts of(mlir::Value condition, bool holds);
};

} // namespace hpf

#endif // HPF_ANALYSIS_LINEAREXPR_H
