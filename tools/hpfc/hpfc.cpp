//===- hpfc.cpp - Compiles hpf programs to MPI executables ----------------===//

#include "Inputs.h"
#include "SourceOptions.h"
#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "hpf/Driver/Compiler.h"
#include "hpf/Driver/Config.h"
#include "hpf/Driver/LinkWarnings.h"
#include "hpf/Driver/Linker.h"
#include "hpf/Driver/Process.h"
#include "hpf/Explain/Render.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ToolOutputFile.h"
#include "llvm/Support/WithColor.h"

#include <set>

using namespace llvm;
using hpf::options::category;

namespace {
enum class Product { Executable, Object, Assembly, LLVM, MLIR, Report };
} // namespace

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

static cl::opt<bool> omitsProcessorCheck(
    "fno-processor-check", cl::cat(category),
    cl::desc("Let the program start on a processor older than -march"));

static cl::opt<bool> usesWidestVectors(
    "fwidest-vectors", cl::Hidden,
    cl::desc("Emit the kernels of AVX-512 for any -march, to test them"));

static cl::opt<Product> emit(
    "emit", cl::init(Product::Executable), cl::cat(category),
    cl::desc("Write text instead of an executable"),
    cl::values(clEnumValN(Product::MLIR, "mlir", "MLIR in the llvm dialect"),
               clEnumValN(Product::LLVM, "llvm", "Optimised LLVM IR"),
               clEnumValN(Product::Assembly, "asm", "Assembly")));

static cl::opt<bool> compileOnly(
    "c", cl::cat(category),
    cl::desc("Write an object file for each input, or one for all with -o"));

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

static cl::list<std::string> linkerFlags("Wl,", cl::Prefix,
                                         cl::value_desc("flags"),
                                         cl::cat(category),
                                         cl::desc("Pass flags to the linker"));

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

static std::string getOutputPath(StringRef firstInput) {
  if (outputPath.getNumOccurrences() != 0)
    return outputPath;
  if (getProduct() == Product::Object)
    return (sys::path::stem(firstInput) + ".o").str();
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

static Error installExecutable(StringRef linked, StringRef path) {
  auto contents = MemoryBuffer::getFile(linked);
  if (!contents)
    return createFileError(linked, contents.getError());
  // The old program may be running.
  if (sys::fs::is_regular_file(path))
    std::ignore = sys::fs::remove(path);
  if (Error error = writeFile(path, (*contents)->getBuffer()))
    return error;
  if (!sys::fs::is_regular_file(path))
    return Error::success();
  return errorCodeToError(sys::fs::setPermissions(
      path, sys::fs::all_all & ~sys::fs::perms(sys::fs::getUmask())));
}

namespace {
/// Some input files, and the one output that they make.
struct Job {
  ArrayRef<std::string> inputs;
  std::string output;
  std::string toolDirectory;
  hpf::TemporaryFiles temporaries = {};
  std::vector<std::string> linkerInputs = {};
  bool hasFortran = false;
  /// Whether Clang has written the output.
  bool isDone = false;
};
} // namespace

/// Hands an input to `compiler`, or adds it to those of the linker.
static Error readInput(const std::string &path, hpf::Compiler &compiler,
                       Job &job) {
  auto buffer = MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer)
    return createStringError("cannot read '" + path +
                             "': " + buffer.getError().message());
  if (sys::fs::equivalent(path, job.output))
    return createStringError("the output would overwrite the input '" + path +
                             "'");
  hpf::InputKind kind = hpf::classifyInput(path, (*buffer)->getBuffer());
  if (kind == hpf::InputKind::MLIR)
    return compiler.add(std::move(*buffer));
  if (kind == hpf::InputKind::Fortran) {
    job.hasFortran = true;
    return hpf::addFortran(compiler, path, job.toolDirectory);
  }

  bool isSource = kind != hpf::InputKind::ForLinker;
  if (isSource && explains)
    return Error::success();
  if (isSource && getProduct() == Product::Object && job.inputs.size() == 1) {
    job.isDone = true;
    return hpf::compileC(path, kind, job.output);
  }
  if (isSource && getProduct() != Product::Executable)
    return createStringError("'" + path +
                             "' is for Clang, and can be compiled only by "
                             "itself with -c, or into an executable");
  if (getProduct() != Product::Executable)
    return createStringError(
        "'" + path + "' is for the linker, but " +
        (explains ? "--explain does" : "-c and --emit do") + " not link");
  std::string &object = job.linkerInputs.emplace_back(path);
  if (!isSource)
    return Error::success();
  if (Error error = job.temporaries.create("o").moveInto(object))
    return error;
  return hpf::compileC(path, kind, object);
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

static Error writeReport(hpf::Compiler &compiler, const hpf::Target &target,
                         StringRef output) {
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
  return writeFile(output, hpf::explain::renderPage(*report));
}

static Error link(StringRef object, Job &job) {
  std::vector<std::string> inputs(1);
  if (Error error = job.temporaries.create("o").moveInto(inputs.front()))
    return error;
  if (Error error = writeFile(inputs.front(), object))
    return error;
  for (const std::string &flags : linkerFlags)
    inputs.push_back("-Wl," + flags);
  append_range(inputs, job.linkerInputs);
  for (const std::string &directory : libraryDirectories)
    inputs.insert(inputs.end(), {"-L", directory});
  for (const std::string &library : libraries)
    inputs.push_back("-l" + library);

  // lld writes through a mapping, so a full disk would kill it with SIGBUS.
  std::string linked;
  if (Error error = job.temporaries.create("out").moveInto(linked))
    return error;
  if (Error error =
          hpf::linkExecutable(inputs, job.toolDirectory + "/../lib", linked))
    return createStringError("cannot link '" + job.output +
                             "': " + toString(std::move(error)));
  if (Error error =
          hpf::reportLinkWarnings(linked, hpf::options::warningsAreErrors))
    return error;
  return installExecutable(linked, job.output);
}

static Error runJob(Job &job, const hpf::Target &target) {
  hpf::LoopOptions loops{!keepsLoops, remarksOnLoops, warnsOfSequentialLoops};
  hpf::StencilOptions stencils{!keepsStatements, remarksOnStencils};
  hpf::Compiler compiler(target,
                         {strategy, hpf::options::warningsAreErrors, explains,
                          loops, stencils, hpf::options::debugInfo});
  for (const std::string &path : job.inputs)
    if (Error error = readInput(path, compiler, job))
      return error;
  if (job.isDone)
    return Error::success();
  if (explains)
    return writeReport(compiler, target, job.output);

  bool isLinked = getProduct() == Product::Executable;
  if (isLinked && !compiler.definesMain() && !job.hasFortran &&
      job.linkerInputs.empty() && libraries.empty())
    return createStringError("no input defines 'func.func @main'; add one, or "
                             "write an object file with -c");
  Expected<std::string> contents = generate(compiler, target);
  if (!contents)
    return contents.takeError();
  return isLinked ? link(*contents, job) : writeFile(job.output, *contents);
}

static Error run(const char *programName) {
  if (hpf::layout::Problem problem = hpf::checkStrategy(strategy))
    return createStringError(*problem);
  if (Error error = checkExplainOptions())
    return error;
  Expected<hpf::Target> target = hpf::Target::create(
      hpf::options::processor, hpf::options::getOptimizationLevel());
  if (!target)
    return target.takeError();
  if (omitsProcessorCheck)
    target->omitProcessorCheck();
  if (usesWidestVectors)
    target->setVectorBytes(64);
  std::string self = sys::fs::getMainExecutable(programName, &category);
  bool hasObjectForEach =
      getProduct() == Product::Object && outputPath.getNumOccurrences() == 0;
  ArrayRef<std::string> rest = *&inputPaths;
  while (!rest.empty()) {
    Job job = {hasObjectForEach ? rest.take_front() : rest,
               getOutputPath(rest.front()), sys::path::parent_path(self).str()};
    if (Error error = runJob(job, *target))
      return error;
    rest = rest.drop_front(job.inputs.size());
  }
  return Error::success();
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
      "  Each FILE is Fortran, MLIR, C, C++, an object file or a library.\n");
  if (Error error = run(argv[0])) {
    WithColor::error(errs(), "hpfc") << toString(std::move(error)) << '\n';
    return 1;
  }
  return 0;
}
