//===- Source.h - One file as Flang's parser sees it ------------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_FLANG_SOURCE_H
#define HPF_LIB_FRONTEND_FLANG_SOURCE_H

#include "../Directives/Outline.h"
#include "../Directives/Text.h"
#include "flang/Parser/options.h"
#include "flang/Parser/provenance.h"
#include "hpf/Frontend/Options.h"
#include "mlir/IR/Location.h"

namespace Fortran::parser {
class Parsing;
struct Program;
} // namespace Fortran::parser

namespace hpf::fortran {

/// Flang parses edited copies of the preprocessed text. Each character keeps
/// its provenance, so messages and locations show what the user wrote.
class Source final : public Reporter {
public:
  Source(const FrontendOptions &options, mlir::MLIRContext &context);
  ~Source() override;

  /// Preprocesses the file and finds its directives.
  mlir::LogicalResult read();

  const Text &getText() const { return text; }

  /// Parses the text after `edits`, of which those at one place keep their
  /// order. Returns null after an error.
  Fortran::parser::Program *parse(std::vector<Edit> edits);

  /// Of what was parsed last.
  Fortran::parser::Parsing &getParsing() { return *parsings.back(); }

  /// The place in the text of a character that was parsed last.
  size_t getPlace(const char *character) const;

  mlir::FileLineColLoc getLocation(size_t place) const;

  void error(size_t place, const llvm::Twine &message) override;
  void warn(size_t place, const llvm::Twine &message) override;
  bool hasErrors() const { return hasReportedError; }

  Fortran::parser::AllSources allSources;
  Fortran::parser::AllCookedSources allCooked{allSources};
  Fortran::parser::Options parserOptions;

private:
  using DirectiveLines =
      std::map<const Fortran::parser::SourceFile *, std::vector<bool>>;

  DirectiveLines prescan();
  void appendLine(Fortran::parser::CharBlock line,
                  const DirectiveLines &directiveLines);
  bool reportMessages(Fortran::parser::Parsing &parsing) const;

  const FrontendOptions &options;
  mlir::MLIRContext &context;
  std::vector<std::unique_ptr<Fortran::parser::Parsing>> parsings;
  Text text;
  /// For each character of `text`.
  std::vector<Fortran::parser::Provenance> provenances;
  /// For each character that was parsed last.
  std::vector<size_t> places;
  bool hasReportedError = false;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_FLANG_SOURCE_H
