//===- Resolver.h - From directives to what they mean -----------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_RESOLVER_H
#define HPF_LIB_FRONTEND_DIRECTIVES_RESOLVER_H

#include "Extensions.h"
#include "MappingFile.h"

namespace hpf::fortran {

struct Resolution {
  Directives directives;
  /// The edits that add the markers.
  std::vector<Edit> markers;
  /// Of the modules that the file defines, by name.
  std::map<std::string, Declarations> modules;
};

/// What the resolver asks of its surroundings.
class Environment : public Reporter {
public:
  /// Of a module in another file.
  virtual llvm::Expected<Declarations> readModule(llvm::StringRef name) = 0;
  /// A loop at `place`, without variables.
  virtual IndependentLoop describeLoop(size_t place) = 0;
};

Resolution resolveDirectives(const Text &text,
                             llvm::ArrayRef<Directive> directives,
                             const Extensions &extensions,
                             const Outline &outline, Environment &environment);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_RESOLVER_H
