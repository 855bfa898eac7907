//===- hpfc.cpp - Compiles hpf programs to MPI executables ----------------===//

#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "hpf/Driver/Compiler.h"
#include "hpf/Driver/Config.h"
#include "hpf/Driver/Linker.h"
#include "hpf/Explain/Render.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/WithColor.h"

#include <set>

using namespace llvm;

namespace {
enum class Product { Executable, Object, Assembly, LLVM, MLIR, Report };
} // namespace

static cl::OptionCategory category("hpfc options");

static cl::list<std::string> inputPaths(cl::Positional, cl::OneOrMore,
                                        cl::desc("FILE..."), cl::cat(category));

static cl::opt<std::string> outputPath(
    "o", cl::value_desc("file"), cl::cat(category),
    cl::desc(
        "The output (a.out; FILE.o for -c; stdout for --emit and --explain)"));

static cl::opt<std::string>
    strategy("strategy", cl::init("auto"), cl::value_desc("name"),
             cl::cat(category),
             cl::desc("How statements become loops: auto (the default), rtr, "
                      "ibm, mines, riacs, rice, lsu, cmu or osu"));

static cl::opt<std::string>
    processor("march", cl::init("native"), cl::value_desc("processor"),
              cl::cat(category),
              cl::desc("The processor to compile for, such as x86-64-v3 "
                       "(native by default)"));

static cl::opt<bool> omitsProcessorCheck(
    "fno-processor-check", cl::cat(category),
    cl::desc("Let the program start on a processor older than -march"));

static cl::opt<Product> emit(
    "emit", cl::init(Product::Executable), cl::cat(category),
    cl::desc("Write text instead of an executable"),
    cl::values(clEnumValN(Product::MLIR, "mlir", "MLIR in the llvm dialect"),
               clEnumValN(Product::LLVM, "llvm", "Optimised LLVM IR"),
               clEnumValN(Product::Assembly, "asm", "Assembly")));

static cl::opt<bool> compileOnly("c", cl::cat(category),
                                 cl::desc("Write one object file"));

static cl::opt<bool> warningsAreErrors("Werror", cl::cat(category),
                                       cl::desc("Treat warnings as errors"));

static cl::opt<bool> remarksOnLoops(
    "Rloops", cl::cat(category),
    cl::desc("Tell of each dependence in a loop and of what was done"));

static cl::opt<bool> warnsOfSequentialLoops(
    "Wsequential-loops", cl::cat(category),
    cl::desc("Warn of innermost loops over elements that stay sequential"));

static cl::opt<bool>
    keepsLoops("fno-parallelize-loops", cl::cat(category),
               cl::desc("Run every loop over elements as it is written"));

static cl::opt<bool>
    remarksOnStencils("Rstencils", cl::cat(category),
                      cl::desc("Tell of fusion, halos and time tiling"));

static cl::opt<bool> keepsStatements(
    "fno-optimize-stencils", cl::cat(category),
    cl::desc("Run each statement by itself, and without halos"));

static cl::list<std::string> libraries("l", cl::Prefix, cl::value_desc("name"),
                                       cl::cat(category),
                                       cl::desc("Link a library"));

static cl::list<std::string>
    libraryDirectories("L", cl::Prefix, cl::value_desc("directory"),
                       cl::cat(category),
                       cl::desc("Search a directory for libraries"));

static cl::opt<bool>
    explains("explain", cl::cat(category),
             cl::desc("Write an HTML page that explains each statement"));

static cl::opt<int64_t> ranks("ranks", cl::value_desc("number"),
                              cl::cat(category),
                              cl::desc("For --explain, the size of the job"));

static cl::list<std::string>
    arguments("arg", cl::value_desc("[function:]name=value"), cl::cat(category),
              cl::desc("For --explain, an argument by name or position"));

static cl::list<unsigned>
    lines("line", cl::CommaSeparated, cl::value_desc("number"),
          cl::cat(category),
          cl::desc("For --explain, show only the statements on these lines"));

static Error checkExplainOptions() {
  if (explains && (compileOnly || emit != Product::Executable))
    return createStringError("--explain cannot be combined with -c or --emit");
  for (const cl::Option &option :
       std::array<std::reference_wrapper<cl::Option>, 3>{ranks, arguments,
                                                         lines})
    if (!explains && option.getNumOccurrences() != 0)
      return createStringError("--" + option.ArgStr + " needs --explain");
  return Error::success();
}

static Product getProduct() {
  if (explains)
    return Product::Report;
  return compileOnly && emit == Product::Executable ? Product::Object : emit;
}

static std::string getOutputPath() {
  if (outputPath.getNumOccurrences() != 0)
    return outputPath;
  if (getProduct() == Product::Object)
    return (sys::path::stem(inputPaths.front()) + ".o").str();
  return getProduct() == Product::Executable ? "a.out" : "-";
}

static Error writeFile(StringRef path, StringRef contents) {
  std::error_code error;
  ToolOutputFile file(path, error, sys::fs::OF_None);
  if (!error) {
    file.os() << contents;
    file.os().flush();
    error = file.os().error();
    file.os().clear_error();
  }
  if (error)
    return createStringError("cannot write '" + path + "': " + error.message());
  file.keep();
  return Error::success();
}

static bool isForLinker(StringRef contents) {
  return is_contained({file_magic::elf_relocatable,
                       file_magic::elf_shared_object, file_magic::archive},
                      identify_magic(contents));
}

/// Hands each input to `compiler`, or adds it to `linkerInputs`.
static Error readInputs(hpf::Compiler &compiler,
                        std::vector<std::string> &linkerInputs) {
  for (const std::string &path : inputPaths) {
    auto buffer = MemoryBuffer::getFileOrSTDIN(path);
    if (!buffer)
      return createStringError("cannot read '" + path +
                               "': " + buffer.getError().message());
    if (sys::fs::equivalent(path, getOutputPath()))
      return createStringError("the output would overwrite the input '" + path +
                               "'");
    if (!isForLinker((*buffer)->getBuffer())) {
      if (Error error = compiler.add(std::move(*buffer)))
        return error;
    } else if (getProduct() == Product::Executable) {
      linkerInputs.push_back(path);
    } else {
      return createStringError(
          "'" + path + "' is for the linker, but " +
          (explains ? "--explain does" : "-c and --emit do") + " not link");
    }
  }
  return Error::success();
}

/// Returns the contents of the output, or for an executable its object code.
static Expected<std::string> generate(const hpf::Compiler &compiler,
                                      const hpf::Target &target) {
  std::string text;
  raw_string_ostream stream(text);
  if (getProduct() == Product::MLIR) {
    compiler.print(stream);
    return text;
  }

  LLVMContext context;
  Expected<std::unique_ptr<Module>> module = compiler.translate(context);
  if (!module)
    return module.takeError();
  if (getProduct() == Product::LLVM)
    stream << **module;
  else
    text = target.emit(**module, getProduct() == Product::Assembly
                                     ? CodeGenFileType::AssemblyFile
                                     : CodeGenFileType::ObjectFile);
  if (context.getDiagHandlerPtr()->HasErrors)
    return createStringError("cannot generate machine code");
  return text;
}

static Error writeReport(hpf::Compiler &compiler, const hpf::Target &target) {
  hpf::explain::Request request = {arguments, std::nullopt, lines, strategy,
                                   target.getVectorBytes()};
  if (ranks.getNumOccurrences() != 0)
    request.ranks = ranks;
  Expected<hpf::explain::Report> report = compiler.explain(request);
  if (!report)
    return report.takeError();
  report->title = join(inputPaths, ", ");

  std::set<std::string> missing;
  for (const hpf::explain::Statement &statement : report->statements)
    missing.insert(statement.missingFlags.begin(),
                   statement.missingFlags.end());
  if (!missing.empty())
    WithColor::note(errs(), "hpfc")
        << "some statements need " << join(missing, " ") << '\n';
  return writeFile(getOutputPath(), hpf::explain::renderPage(*report));
}

static Error link(StringRef object, std::vector<std::string> inputs,
                  const char *programName) {
  SmallString<128> objectPath;
  if (std::error_code error =
          sys::fs::createTemporaryFile("hpfc", "o", objectPath))
    return createStringError("cannot create a temporary file: " +
                             error.message());
  FileRemover remover(objectPath);
  if (Error error = writeFile(objectPath, object))
    return error;

  inputs.emplace(inputs.begin(), objectPath);
  for (const std::string &directory : libraryDirectories)
    inputs.insert(inputs.end(), {"-L", directory});
  for (const std::string &library : libraries)
    inputs.push_back("-l" + library);
  std::string self = sys::fs::getMainExecutable(programName, &category);
  return hpf::linkExecutable(inputs,
                             (sys::path::parent_path(self) + "/../lib").str(),
                             getOutputPath());
}

static Error run(const char *programName) {
  if (hpf::layout::Problem problem = hpf::checkStrategy(strategy))
    return createStringError(*problem);
  if (Error error = checkExplainOptions())
    return error;
  Expected<hpf::Target> target = hpf::Target::create(processor);
  if (!target)
    return target.takeError();
  if (omitsProcessorCheck)
    target->omitProcessorCheck();
  hpf::LoopOptions loops{!keepsLoops, remarksOnLoops, warnsOfSequentialLoops};
  hpf::StencilOptions stencils{!keepsStatements, remarksOnStencils};
  hpf::Compiler compiler(
      *target, {strategy, warningsAreErrors, explains, loops, stencils});
  std::vector<std::string> linkerInputs;
  if (Error error = readInputs(compiler, linkerInputs))
    return error;
  if (explains)
    return writeReport(compiler, *target);

  bool isLinked = getProduct() == Product::Executable;
  if (isLinked && !compiler.definesMain() && linkerInputs.empty() &&
      libraries.empty())
    return createStringError("no input defines 'func.func @main'; add one, or "
                             "write an object file with -c");
  Expected<std::string> contents = generate(compiler, *target);
  if (!contents)
    return contents.takeError();
  return isLinked ? link(*contents, std::move(linkerInputs), programName)
                  : writeFile(getOutputPath(), *contents);
}

int main(int argc, char **argv) {
  InitLLVM llvm(argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::SetVersionPrinter([](raw_ostream &stream) {
    stream << "hpfc " << hpf::config::kVersion << " (LLVM " LLVM_VERSION_STRING
           << ")\n";
  });
  cl::ParseCommandLineOptions(
      argc, argv,
      "compiles statements on distributed arrays to an MPI program\n\n"
      "  Each FILE is MLIR, an object file or a library.\n");
  if (Error error = run(argv[0])) {
    WithColor::error(errs(), "hpfc") << toString(std::move(error)) << '\n';
    return 1;
  }
  return 0;
}
