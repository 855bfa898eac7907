//===- Annotations.h - What a front end tells of its functions --*- C++ -*-===//

#ifndef HPF_ANALYSIS_ANNOTATIONS_H
#define HPF_ANALYSIS_ANNOTATIONS_H

#include "llvm/ADT/StringRef.h"

namespace hpf {

/// On a function argument, this type attribute says how the source declares the
/// array. `--explain` takes it for the type; generated code does not rely on
/// it.
inline constexpr llvm::StringLiteral kDeclaredAttrName = "hpf.declared";

} // namespace hpf

#endif // HPF_ANALYSIS_ANNOTATIONS_H
