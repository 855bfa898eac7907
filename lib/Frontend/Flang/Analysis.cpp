//===- Analysis.cpp - Flang's semantic analysis and lowering --------------===//

#include "Analysis.h"

#include "Outlining.h"
#include "flang/Lower/Bridge.h"
#include "flang/Optimizer/Support/Utils.h"
#include "flang/Parser/parsing.h"
#include "flang/Semantics/runtime-type-info.h"
#include "flang/Semantics/semantics.h"
#include "flang/Tools/TargetSetup.h"
#include "flang/Version.inc"
#include "mlir/IR/Verifier.h"

using namespace Fortran;
using namespace hpf::fortran;

Analysis::Analysis(Source &source, const FrontendOptions &options,
                   const llvm::TargetMachine &machine)
    : source(source), options(options), machine(machine) {
  if (options.hasDefaultReal8)
    kinds.set_defaultRealKind(8);
}

Analysis::~Analysis() = default;

mlir::LogicalResult Analysis::run(const std::vector<Edit> &edits) {
  program = source.parse(edits);
  if (!program)
    return mlir::failure();
  const parser::Options &parsing = source.parserOptions;
  semantics = std::make_unique<semantics::SemanticsContext>(
      kinds, parsing.features, language, source.allCooked);
  semantics->set_moduleDirectory(options.moduleDirectory)
      .set_searchDirectories(parsing.searchDirectories)
      .set_intrinsicModuleDirectories(parsing.intrinsicModuleDirectories)
      .set_warningsAreErrors(options.warningsAreErrors);
  tools::setUpTargetCharacteristics(semantics->targetCharacteristics(), machine,
                                    {}, "hpfc with flang " FLANG_VERSION_STRING,
                                    "");
  semantics->messages().Annex(std::move(source.getParsing().messages()));
  semantics::Semantics(*semantics, *program).Perform();
  return semantics->AnyFatalError() ? reportMessages() : mlir::success();
}

mlir::LogicalResult Analysis::reportMessages() {
  semantics::Semantics(*semantics, *program).EmitMessages(llvm::errs());
  return mlir::failure(semantics->AnyFatalError());
}

Outline Analysis::getOutline() const {
  return buildOutline(*program, source, semantics.get());
}

bool Analysis::isModule(const std::string &name) const {
  // NOLINTNEXTLINE(readability-container-contains): `Contains` takes a scope.
  return semantics->globalScope().find(name) != semantics->globalScope().end();
}

/// Flang's locations have full paths.
static void respellPaths(mlir::ModuleOp module,
                         const FrontendOptions &options) {
  llvm::DenseMap<mlir::StringAttr, mlir::StringAttr> spellings;
  mlir::AttrTypeReplacer replacer;
  replacer.addReplacement([&](mlir::FileLineColLoc loc) -> mlir::Attribute {
    mlir::StringAttr &file = spellings[loc.getFilename()];
    if (!file)
      file = mlir::StringAttr::get(
          loc.getContext(), options.spellPath(loc.getFilename().getValue()));
    return mlir::FileLineColLoc::get(file, loc.getLine(), loc.getColumn());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/true);
}

mlir::OwningOpRef<mlir::ModuleOp> Analysis::lower(mlir::MLIRContext &context) {
  // They own the names of the symbols that they add.
  [[maybe_unused]] const auto typeTables =
      semantics::BuildRuntimeDerivedTypeTables(*semantics);
  if (mlir::failed(reportMessages()))
    return nullptr;

  fir::KindMapping kindMap(&context, fir::fromDefaultKinds(kinds));
  lower::LoweringOptions lowering;
  lowering.setRegisterMLIRDiagnosticsHandler(false);
  lowering.setPreserveUseDebugInfo(options.hasDebugInfo);
  std::vector<lower::EnvironmentDefault> environment;
  frontend::TargetOptions target;
  target.cpu = machine.getTargetCPU();
  frontend::CodeGenOptions codeGeneration;
  auto bridge = lower::LoweringBridge::create(
      context, *semantics, kinds, semantics->intrinsics(),
      semantics->targetCharacteristics(), source.allCooked,
      machine.getTargetTriple().str(), kindMap, lowering, environment,
      semantics->languageFeatures(), machine, target, codeGeneration);
  bridge.lower(*program, *semantics);
  mlir::OwningOpRef<mlir::ModuleOp> module = bridge.getModuleAndRelease();
  respellPaths(*module, options);
  if (mlir::failed(mlir::verify(*module)))
    return nullptr;
  return module;
}
