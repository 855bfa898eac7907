//===- SourceForm.h - Directive lines in free and fixed form ----*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_SOURCEFORM_H
#define HPF_LIB_FRONTEND_DIRECTIVES_SOURCEFORM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace hpf::fortran {

/// Goes by the suffix of `path`, and for `.hpf` by the look of `contents`.
bool isFixedForm(llvm::StringRef path, llvm::StringRef contents);

/// Makes each directive line of a file look like part of a statement, so that
/// Fortran's own rules join the lines, drop comments and expand macros. Nothing
/// moves. Returns for each line whether it belongs to a directive.
std::vector<bool> uncoverDirectives(llvm::MutableArrayRef<char> contents,
                                    bool isFixedForm);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_SOURCEFORM_H
