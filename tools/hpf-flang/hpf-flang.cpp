//===- hpf-flang.cpp - The part of hpfc that reads Fortran ----------------===//
//
// Flang is large, so it has its own process, which hpfc starts for each file.
//
//===----------------------------------------------------------------------===//

#include "../hpfc/SourceOptions.h"
#include "hpf/Driver/Diagnostics.h"
#include "hpf/Driver/Registration.h"
#include "hpf/Driver/Target.h"
#include "hpf/Frontend/Conversion.h"
#include "hpf/Frontend/Frontend.h"
#include "hpf/Frontend/Translation.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/Verifier.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace hpf;

namespace {
enum class Stage { None, Directives, Input, Program, Statements };
} // namespace

static cl::opt<std::string> inputPath(cl::Positional, cl::Required,
                                      cl::desc("FILE"),
                                      cl::cat(options::category));

static cl::opt<std::string>
    programPath("program", cl::init("/dev/null"), cl::cat(options::category),
                cl::desc("Where to write the sequential part, as bitcode"));

static cl::opt<std::string>
    statementsPath("statements", cl::init("/dev/null"),
                   cl::cat(options::category),
                   cl::desc("Where to write the hpf statements, as bytecode"));

static cl::opt<Stage> printed(
    "print", cl::cat(options::category), cl::desc("Print one stage and stop"),
    cl::values(
        clEnumValN(Stage::Directives, "directives", "What the directives mean"),
        clEnumValN(Stage::Input, "input", "HLFIR as Flang lowers it"),
        clEnumValN(Stage::Program, "program",
                   "HLFIR without the distributed arrays"),
        clEnumValN(Stage::Statements, "statements", "The hpf statements")));

static fortran::FrontendOptions getFrontendOptions(const char *programName) {
  fortran::FrontendOptions frontend;
  frontend.path = inputPath;
  SmallString<128> directory;
  if (!sys::fs::current_path(directory))
    frontend.workingDirectory = directory.str();
  if (options::fixedForm || options::freeForm)
    frontend.isFixedForm = options::fixedForm;
  frontend.fixedLineLength = options::fixedLineLength;
  frontend.preprocesses = options::preprocess;
  frontend.definitions = options::definitions;
  frontend.includeDirectories = options::includeDirectories;
  std::string self = sys::fs::getMainExecutable(programName, &inputPath);
  frontend.includeDirectories.push_back(
      (sys::path::parent_path(self) + "/../lib/hpf-modules").str());
  frontend.intrinsicModuleDirectories = {HPF_FLANG_MODULES};
  frontend.moduleDirectory = options::moduleDirectory;
  frontend.hasDefaultReal8 = options::defaultReal8;
  frontend.optimizationLevel = options::getOptimizationLevel();
  frontend.hasDebugInfo = options::debugInfo;
  frontend.warningsAreErrors = options::warningsAreErrors;
  return frontend;
}

/// Flang tags the locations in included files with an attribute of its dialect,
/// which hpfc does not know.
static void dropInclusions(mlir::ModuleOp module) {
  mlir::AttrTypeReplacer replacer;
  replacer.addReplacement([](mlir::FusedLoc loc) -> mlir::Attribute {
    if (!loc.getMetadata())
      return loc;
    return mlir::LocationAttr(loc.getLocations().front());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/false,
                                        /*replaceLocs=*/true);
}

static bool print(mlir::ModuleOp module) {
  module.print(outs());
  return true;
}

static bool succeeds(Error error) {
  if (!error)
    return true;
  WithColor::error(errs(), "hpfc") << toString(std::move(error)) << '\n';
  return false;
}

static bool run(const fortran::FrontendOptions &frontend) {
  Expected<hpf::Target> target = hpf::Target::create(options::processor);
  if (!target)
    return succeeds(target.takeError());
  mlir::DialectRegistry registry;
  registerDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  fortran::loadFlangDialects(context);
  Diagnostics diagnostics(context, options::warningsAreErrors);

  std::optional<fortran::LoweredFile> file =
      fortran::lowerFile(frontend, target->getMachine(), context);
  if (!file ||
      failed(fortran::checkProgram(*file->program, fortran::kMarkerPrefix)))
    return false;
  if (printed == Stage::Directives) {
    fortran::printDirectives(file->directives, outs());
    return !diagnostics.hasPromotedWarning();
  }
  if (printed == Stage::Input)
    return print(*file->program);
  mlir::OwningOpRef<mlir::ModuleOp> statements =
      fortran::extractStatements(*file->program, file->directives);
  if (!statements || diagnostics.hasPromotedWarning())
    return false;
  if (printed != Stage::None)
    return print(printed == Stage::Program ? *file->program : *statements);
  if (failed(mlir::verify(*file->program)) || failed(mlir::verify(*statements)))
    return false;

  dropInclusions(*statements);
  LLVMContext llvmContext;
  std::unique_ptr<Module> program =
      fortran::translateProgram(*file->program, frontend, llvmContext);
  auto writeProgram = [&](raw_ostream &stream) {
    WriteBitcodeToFile(*program, stream);
    return Error::success();
  };
  auto writeStatements = [&](raw_ostream &stream) {
    // Only a request for an older version can fail.
    (void)mlir::writeBytecodeToFile(*statements, stream);
    return Error::success();
  };
  return program && succeeds(writeToOutput(programPath, writeProgram)) &&
         succeeds(writeToOutput(statementsPath, writeStatements));
}

int main(int argc, char **argv) {
  InitLLVM llvm(argc, argv);
  mlir::registerAsmPrinterCLOptions();
  cl::HideUnrelatedOptions(options::category);
  cl::ParseCommandLineOptions(
      argc, argv,
      "splits a Fortran file into hpf statements and a sequential program\n");
  return run(getFrontendOptions(argv[0])) ? 0 : 1;
}
