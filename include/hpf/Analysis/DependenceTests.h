//===- DependenceTests.h - Can two accesses meet? ---------------*- C++ -*-===//
//
// Two accesses depend on each other if a system of linear constraints has an
// integer solution. Three tests decide that, each dearer and sharper than the
// one before. A test that does not *admit* a system proves it unsolvable.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_ANALYSIS_DEPENDENCETESTS_H
#define HPF_ANALYSIS_DEPENDENCETESTS_H

#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>

namespace hpf {

/// `constant + coefficients[0] * x0 + ...`; missing coefficients are 0.
struct LinearForm {
  llvm::SmallVector<int64_t> coefficients;
  int64_t constant = 0;

  int64_t operator[](unsigned variable) const {
    return variable < coefficients.size() ? coefficients[variable] : 0;
  }
};

struct DependenceSystem {
  /// The variables that count the iterations of the two accesses in the loop
  /// that carries the dependence. The first is less than the second.
  struct Direction {
    unsigned earlier;
    unsigned later;
  };

  unsigned numVariables = 0;
  /// Forms that are 0.
  llvm::SmallVector<LinearForm, 0> equations;
  /// Forms that are not negative.
  llvm::SmallVector<LinearForm, 0> inequalities;
  std::optional<Direction> direction;
};

/// Whether each equation, by itself and without bounds, has an integer
/// solution.
bool gcdTestAdmits(const DependenceSystem &system);

/// Whether each equation, by itself, has a real solution in the system's
/// direction and within the bounds that inequalities give to single variables.
bool banerjeeTestAdmits(const DependenceSystem &system);

/// Whether the system has an integer solution.
bool exactTestAdmits(const DependenceSystem &system);

} // namespace hpf

#endif // HPF_ANALYSIS_DEPENDENCETESTS_H
