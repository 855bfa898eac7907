//===- Polyhedron.h - Loops over the integer points of a system -*- C++ -*-===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_LINEARALGEBRAIC_POLYHEDRON_H
#define HPF_CONVERSION_BLOCKCYCLIC_LINEARALGEBRAIC_POLYHEDRON_H

#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "mlir/IR/AffineMap.h"
#include "mlir/IR/IntegerSet.h"

namespace hpf::blockcyclic {

/// A loop nest that visits the integer points of a system in lexicographic
/// order. Symbols are the parameters, and dimensions the enclosing counters.
struct PointNest {
  struct Loop {
    /// The counter runs from the greatest result of `lower` up to, but without,
    /// the least of `upper`.
    mlir::AffineMap lower;
    mlir::AffineMap upper;
  };

  /// The nest runs only if the parameters lie in this set.
  mlir::IntegerSet guard;
  llvm::SmallVector<Loop> loops;
  /// Each variable of the system, in terms of all the counters.
  mlir::AffineMap variables;
};

/// Scans `system`, whose equalities are independent and homogeneous and whose
/// first variables are free parameters with the given greatest magnitudes. The
/// equalities must determine the last variables from the others, which become
/// the loops. Fails if a bound might not fit in 64 bits.
std::optional<PointNest>
scanPoints(const mlir::presburger::IntegerPolyhedron &system,
           llvm::ArrayRef<int64_t> parameterLimits, mlir::MLIRContext *context);

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_LINEARALGEBRAIC_POLYHEDRON_H
