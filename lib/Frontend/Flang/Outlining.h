//===- Outlining.h - The outline of a parse tree ----------------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_FLANG_OUTLINING_H
#define HPF_LIB_FRONTEND_FLANG_OUTLINING_H

#include "Source.h"

namespace Fortran::semantics {
class SemanticsContext;
class Scope;
} // namespace Fortran::semantics

namespace hpf::fortran {

/// Describes what `source` parsed last. Names are filled in if `semantics` is
/// given, which must then outlive the result.
Outline buildOutline(const Fortran::parser::Program &program,
                     const Source &source,
                     Fortran::semantics::SemanticsContext *semantics);

/// Fills in what `unit` knows of names.
void describeScope(const Fortran::semantics::Scope &scope, Unit &unit);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_FLANG_OUTLINING_H
