//===- Polyhedron.cpp - Loops over the integer points of a system ---------===//

#include "Polyhedron.h"

using namespace mlir;
using namespace mlir::presburger;
using namespace hpf;
using namespace hpf::blockcyclic;
using llvm::DynamicAPInt;

/// A basis of the integer solutions of the equalities, one vector a column. It
/// is in Hermite form, so ascending coordinates give ascending solutions.
static IntMatrix solveEqualities(const IntegerPolyhedron &system) {
  unsigned equalities = system.getNumEqualities();
  unsigned variables = system.getNumVars();
  IntMatrix matrix(equalities, variables);
  for (unsigned row = 0; row < equalities; ++row)
    matrix.setRow(row, system.getEquality(row).drop_back());
  IntMatrix kernel = matrix.computeHermiteNormalForm().second;
  kernel.removeColumns(0, equalities);
  return kernel.computeHermiteNormalForm().first;
}

/// The inequalities of `system` on the coordinates in `basis`.
static IntegerPolyhedron changeBasis(const IntegerPolyhedron &system,
                                     const IntMatrix &basis) {
  IntegerPolyhedron result(PresburgerSpace::getSetSpace(basis.getNumColumns()));
  for (unsigned row = 0; row < system.getNumInequalities(); ++row) {
    ArrayRef<DynamicAPInt> inequality = system.getInequality(row);
    auto changed = basis.preMultiplyWithRow(inequality.drop_back());
    changed.push_back(inequality.back());
    result.addInequality(changed);
  }
  return result;
}

namespace {

/// Turns rows of coefficients into affine expressions, from the outermost loop
/// inwards, and tracks how large their values can be.
class Translator {
public:
  Translator(ArrayRef<int64_t> parameterLimits, MLIRContext *context)
      : context(context), parameters(parameterLimits.size()),
        limits(parameterLimits.begin(), parameterLimits.end()) {}

  IntegerSet translateGuard(const IntegerPolyhedron &shadow);
  /// Bounds the last variable of `shadow`.
  PointNest::Loop translateLoop(const IntegerPolyhedron &shadow);
  AffineMap translateVariables(const IntMatrix &basis);

  bool mayOverflow() const { return overflows; }

private:
  /// These two read the coefficients of the variables translated so far.
  DynamicAPInt limitOf(ArrayRef<DynamicAPInt> row,
                       const DynamicAPInt &constant) const;
  AffineExpr translate(ArrayRef<DynamicAPInt> row,
                       const DynamicAPInt &constant);

  AffineMap mapOf(ArrayRef<AffineExpr> results) const {
    return AffineMap::get(limits.size() - parameters, parameters, results,
                          context);
  }

  MLIRContext *context;
  unsigned parameters;
  SmallVector<DynamicAPInt> limits;
  bool overflows = false;
};

} // namespace

static constexpr int64_t kLargestValue = int64_t{1} << 62;

DynamicAPInt Translator::limitOf(ArrayRef<DynamicAPInt> row,
                                 const DynamicAPInt &constant) const {
  DynamicAPInt sum = abs(constant);
  for (auto [limit, coefficient] : llvm::zip_first(limits, row))
    sum += limit * abs(coefficient);
  return sum;
}

AffineExpr Translator::translate(ArrayRef<DynamicAPInt> row,
                                 const DynamicAPInt &constant) {
  AffineExpr sum = getAffineConstantExpr(0, context);
  overflows |= limitOf(row, constant) > kLargestValue;
  if (overflows)
    return sum;
  for (unsigned position = 0; position < limits.size(); ++position) {
    AffineExpr variable =
        position < parameters
            ? getAffineSymbolExpr(position, context)
            : getAffineDimExpr(position - parameters, context);
    sum = sum + variable * static_cast<int64_t>(row[position]);
  }
  return sum + static_cast<int64_t>(constant);
}

IntegerSet Translator::translateGuard(const IntegerPolyhedron &shadow) {
  SmallVector<AffineExpr> constraints;
  for (unsigned row = 0; row < shadow.getNumInequalities(); ++row)
    constraints.push_back(
        translate(shadow.getInequality(row), shadow.getInequality(row).back()));
  return IntegerSet::get(0, parameters, constraints,
                         SmallVector<bool>(constraints.size(), false));
}

PointNest::Loop Translator::translateLoop(const IntegerPolyhedron &shadow) {
  SmallVector<AffineExpr> lower;
  SmallVector<AffineExpr> upper;
  DynamicAPInt lowerLimit(kLargestValue);
  DynamicAPInt upperLimit(kLargestValue);
  for (unsigned number = 0; number < shadow.getNumInequalities(); ++number) {
    ArrayRef<DynamicAPInt> row = shadow.getInequality(number);
    const DynamicAPInt &coefficient = row[limits.size()];
    if (coefficient == 0)
      continue;
    overflows |= abs(coefficient) > kLargestValue;
    AffineExpr rest = translate(row, row.back());
    if (overflows)
      break;

    DynamicAPInt limit = limitOf(row, row.back()) / abs(coefficient) + 1;
    auto divisor = static_cast<int64_t>(abs(coefficient));
    if (coefficient > 0) {
      lower.push_back((-rest).ceilDiv(divisor));
      lowerLimit = std::min(lowerLimit, limit);
    } else {
      upper.push_back(rest.floorDiv(divisor) + 1);
      upperLimit = std::min(upperLimit, limit);
    }
  }
  PointNest::Loop loop{mapOf(lower), mapOf(upper)};
  limits.push_back(std::max(lowerLimit, upperLimit));
  return loop;
}

AffineMap Translator::translateVariables(const IntMatrix &basis) {
  SmallVector<AffineExpr> variables;
  for (unsigned row = 0; row < basis.getNumRows(); ++row)
    variables.push_back(translate(basis.getRow(row), DynamicAPInt(0)));
  return mapOf(variables);
}

std::optional<PointNest>
blockcyclic::scanPoints(const IntegerPolyhedron &system,
                        ArrayRef<int64_t> parameterLimits,
                        MLIRContext *context) {
  IntMatrix basis = solveEqualities(system);

  // Fourier-Motzkin, from the innermost loop outwards. A shadow may hold points
  // that have none above them, so inner loops may be empty, but each inequality
  // is enforced at its innermost variable and the nest is exact.
  SmallVector<IntegerPolyhedron, 4> shadows;
  IntegerPolyhedron shadow = changeBasis(system, basis);
  while (shadow.getNumVars() > parameterLimits.size()) {
    shadow.removeRedundantInequalities();
    shadows.push_back(shadow);
    shadow.projectOut(shadow.getNumVars() - 1, 1);
  }
  shadow.removeRedundantInequalities();

  Translator translator(parameterLimits, context);
  PointNest nest;
  nest.guard = translator.translateGuard(shadow);
  for (const IntegerPolyhedron &level : llvm::reverse(shadows))
    nest.loops.push_back(translator.translateLoop(level));
  nest.variables = translator.translateVariables(basis);
  if (translator.mayOverflow())
    return std::nullopt;
  return nest;
}
