//===- SourceOptions.cpp - The options that hpfc passes on ----------------===//

#include "SourceOptions.h"

using namespace llvm;
using namespace hpf;

cl::opt<std::string>
    options::processor("march", cl::init("native"), cl::value_desc("processor"),
                       cl::cat(category),
                       cl::desc("The processor to compile for, such as "
                                "x86-64-v3 (native by default)"));

namespace {
enum class Level { None, Less, Default, Full };
} // namespace

static cl::opt<Level>
    level(cl::init(Level::Full), cl::cat(options::category),
          cl::desc("Optimisation"),
          cl::values(clEnumValN(Level::None, "O0", "None, for debugging"),
                     clEnumValN(Level::Less, "O1", "Some"),
                     clEnumValN(Level::Default, "O2", "Most"),
                     clEnumValN(Level::Full, "O3", "All (the default)"),
                     clEnumValN(Level::Full, "O", "The same as -O3"),
                     clEnumValN(Level::Full, "Ofast", "The same as -O3"),
                     clEnumValN(Level::Default, "Os", "The same as -O2"),
                     clEnumValN(Level::Less, "Og", "The same as -O1")));

cl::opt<bool> options::debugInfo("g", cl::cat(category),
                                 cl::desc("Add information for debuggers"));

cl::opt<bool> options::warningsAreErrors("Werror", cl::cat(category),
                                         cl::desc("Treat warnings as errors"));

cl::list<std::string> options::definitions("D", cl::Prefix,
                                           cl::value_desc("name[=value]"),
                                           cl::cat(category),
                                           cl::desc("Define a macro"));

cl::list<std::string> options::includeDirectories(
    "I", cl::Prefix, cl::value_desc("directory"), cl::cat(category),
    cl::desc("Search a directory for included files and modules"));

cl::opt<std::string> options::moduleDirectory(
    "J", cl::Prefix, cl::init("."), cl::value_desc("directory"),
    cl::cat(category), cl::desc("Write modules to a directory, and search it"));

cl::opt<bool>
    options::preprocess("cpp", cl::cat(category),
                        cl::desc("Define macros also for .f and .f90 files"));

cl::opt<bool> options::fixedForm("ffixed-form", cl::cat(category),
                                 cl::desc("Read Fortran in fixed form"));

cl::opt<bool> options::freeForm("ffree-form", cl::cat(category),
                                cl::desc("Read Fortran in free form"));

cl::opt<unsigned>
    options::fixedLineLength("ffixed-line-length", cl::init(72),
                             cl::value_desc("columns"), cl::cat(category),
                             cl::desc("The last column in fixed form (72)"));

/// The spelling of gfortran and Flang, which also takes `none`.
static cl::opt<std::string> fixedLineSuffix(
    "ffixed-line-length-", cl::Prefix, cl::Hidden,
    cl::callback([](const std::string &columns) {
      if (options::fixedLineLength.addOccurrence(
              0, "ffixed-line-length", columns == "none" ? "1000000" : columns))
        std::exit(EXIT_FAILURE);
    }));

// Makefiles pass these, and they ask for what hpfc does anyway.
static cl::opt<bool> allWarnings("Wall", cl::Hidden);
static cl::opt<bool> extraWarnings("Wextra", cl::Hidden);
static cl::opt<bool> positionIndependent("fPIC", cl::Hidden);

cl::opt<bool> options::defaultReal8("fdefault-real-8", cl::cat(category),
                                    cl::desc("Give REAL 8 bytes"));

unsigned options::getOptimizationLevel() {
  return static_cast<unsigned>(level.getValue());
}

std::vector<std::string> options::getCFlags() {
  std::vector<std::string> flags = {
      "-march=" + processor, "-O" + std::to_string(getOptimizationLevel())};
  for (const cl::opt<bool> *flag : {&debugInfo, &warningsAreErrors})
    if (*flag)
      flags.push_back(("-" + flag->ArgStr).str());
  for (const std::string &definition : definitions)
    flags.insert(flags.end(), {"-D", definition});
  for (const std::string &directory : includeDirectories)
    flags.insert(flags.end(), {"-I", directory});
  return flags;
}

std::vector<std::string> options::getFortranFlags() {
  std::vector<std::string> flags = getCFlags();
  flags.insert(flags.end(),
               {"-J", moduleDirectory,
                "-ffixed-line-length=" + std::to_string(fixedLineLength)});
  for (const cl::opt<bool> *flag :
       {&preprocess, &fixedForm, &freeForm, &defaultReal8})
    if (*flag)
      flags.push_back(("-" + flag->ArgStr).str());
  return flags;
}
