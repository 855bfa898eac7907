//===- Extensions.h - What HPF adds to Fortran statements -------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_EXTENSIONS_H
#define HPF_LIB_FRONTEND_DIRECTIVES_EXTENSIONS_H

#include "Outline.h"
#include "Text.h"
#include "hpf/Frontend/Directives.h"

namespace hpf::fortran {

struct Extensions {
  /// They leave Fortran that Flang can parse, without directives.
  std::vector<Edit> edits;
  /// By the end of the line that has the EXTRINSIC prefix.
  std::map<size_t, Extrinsic> extrinsics;
  /// Where NUMBER_OF_PROCESSORS or PROCESSORS_SHAPE is called.
  std::vector<size_t> inquiries;
};

Extensions findExtensions(const Text &text, Reporter &reporter);

/// Adds the edits that declare what the inquiries have become.
void declareInquiries(Extensions &extensions, const Outline &outline);

/// Returns the Fortran for an expression of a directive.
std::string spellInFortran(const Text &text, Span expression);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_EXTENSIONS_H
