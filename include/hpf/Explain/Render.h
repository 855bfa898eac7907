//===- Render.h - Explanations as HTML --------------------------*- C++ -*-===//
//
// Every result carries its own style sheet, and has no script and no reference
// to another file.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_EXPLAIN_RENDER_H
#define HPF_EXPLAIN_RENDER_H

#include "hpf/Explain/Statement.h"

namespace hpf::explain {

std::string renderPage(const Report &report);

/// These two return a fragment, whose styles do not reach the page around it.
std::string renderStatement(const Statement &statement, const Machine &machine);
std::string renderOwnership(const Array &array);

} // namespace hpf::explain

#endif // HPF_EXPLAIN_RENDER_H
