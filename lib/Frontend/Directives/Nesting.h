//===- Nesting.h - Limits on the nesting of Fortran -------------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_NESTING_H
#define HPF_LIB_FRONTEND_DIRECTIVES_NESTING_H

#include "Text.h"

namespace hpf::fortran {

/// Reports parentheses or constructs that nest so deeply that Flang's parser
/// would overflow its stack, or take minutes.
void checkNesting(const Text &text, Reporter &reporter);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_NESTING_H
