//===- Frontend.cpp - From a Fortran file to HLFIR and directives ---------===//

#include "hpf/Frontend/Frontend.h"

#include "Directives/Nesting.h"
#include "Directives/Resolver.h"
#include "Flang/Analysis.h"
#include "Flang/Outlining.h"
#include "llvm/Support/Path.h"

using namespace hpf::fortran;

std::string FrontendOptions::spellPath(std::string_view file) const {
  llvm::SmallString<128> full{llvm::StringRef(file)};
  llvm::sys::path::make_absolute(workingDirectory, full);
  llvm::sys::path::remove_dots(full, /*remove_dot_dot=*/true);
  llvm::StringRef spelling = full;
  if (!hasDebugInfo)
    spelling.consume_front(workingDirectory + "/");
  return spelling.str();
}

namespace {
class SourceEnvironment final : public Environment {
public:
  explicit SourceEnvironment(Source &source) : source(source) {}

  void error(size_t place, const llvm::Twine &message) override {
    source.error(place, message);
  }
  void warn(size_t place, const llvm::Twine &message) override {
    source.warn(place, message);
  }
  llvm::Expected<Declarations> readModule(llvm::StringRef name) override {
    return readMappingFile(source.parserOptions.searchDirectories, name);
  }
  IndependentLoop describeLoop(size_t place) override {
    mlir::FileLineColLoc loc = source.getLocation(place);
    return {loc.getFilename().str(), loc.getLine(), {}, {}};
  }

private:
  Source &source;
};
} // namespace

std::optional<LoweredFile>
hpf::fortran::lowerFile(const FrontendOptions &options,
                        const llvm::TargetMachine &machine,
                        mlir::MLIRContext &context) {
  Source source(options, context);
  if (failed(source.read()))
    return std::nullopt;
  const Text &text = source.getText();
  checkNesting(text, source);
  std::vector<Directive> directives;
  for (Span line : text.directives)
    llvm::append_range(directives, parseDirectives(text, line, source));
  Extensions extensions = findExtensions(text, source);
  if (source.hasErrors())
    return std::nullopt;
  if (!extensions.inquiries.empty()) {
    const Fortran::parser::Program *program = source.parse(extensions.edits);
    if (!program)
      return std::nullopt;
    declareInquiries(extensions, buildOutline(*program, source, nullptr));
  }

  // Directives can be resolved only after semantic analysis, but their markers
  // must be there before it. So a file that needs markers is analysed twice.
  Analysis analysis(source, options, machine);
  if (failed(analysis.run(extensions.edits)))
    return std::nullopt;
  SourceEnvironment environment(source);
  Resolution resolution = resolveDirectives(text, directives, extensions,
                                            analysis.getOutline(), environment);
  llvm::append_range(extensions.edits, resolution.markers);
  if (source.hasErrors() ||
      (!resolution.markers.empty() && failed(analysis.run(extensions.edits))))
    return std::nullopt;

  for (const auto &[name, declarations] : resolution.modules)
    if (analysis.isModule(name))
      if (llvm::Error error =
              writeMappingFile(options.moduleDirectory, name, declarations))
        source.error(0, toString(std::move(error)));
  LoweredFile file = {analysis.lower(context),
                      std::move(resolution.directives)};
  if (!file.program || source.hasErrors())
    return std::nullopt;
  return file;
}
