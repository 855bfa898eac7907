//===- Options.h - How to compile a Fortran file ----------------*- C++ -*-===//

#ifndef HPF_FRONTEND_OPTIONS_H
#define HPF_FRONTEND_OPTIONS_H

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hpf::fortran {

struct FrontendOptions {
  std::string path;
  std::string workingDirectory;
  /// By default the suffix decides.
  std::optional<bool> isFixedForm;
  int fixedLineLength = 72;
  /// Whether `definitions` apply whatever the suffix.
  bool preprocesses = false;
  /// Each is `NAME` or `NAME=VALUE`.
  std::vector<std::string> definitions;
  std::vector<std::string> includeDirectories;
  std::vector<std::string> intrinsicModuleDirectories;
  std::string moduleDirectory = ".";
  bool hasDefaultReal8 = false;
  unsigned optimizationLevel = 3;
  bool hasDebugInfo = false;
  bool warningsAreErrors = false;

  /// How locations name a file: in full for a debugger, and otherwise from the
  /// working directory if it lies there.
  std::string spellPath(std::string_view file) const;
};

} // namespace hpf::fortran

#endif // HPF_FRONTEND_OPTIONS_H
