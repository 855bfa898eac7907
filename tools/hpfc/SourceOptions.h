//===- SourceOptions.h - The options that hpfc passes on --------*- C++ -*-===//

#ifndef TOOLS_HPFC_SOURCEOPTIONS_H
#define TOOLS_HPFC_SOURCEOPTIONS_H

#include "llvm/Support/CommandLine.h"

namespace hpf::options {

inline llvm::cl::OptionCategory category("hpfc options");

extern llvm::cl::opt<std::string> processor;
extern llvm::cl::opt<bool> debugInfo;
extern llvm::cl::opt<bool> warningsAreErrors;
extern llvm::cl::list<std::string> definitions;
extern llvm::cl::list<std::string> includeDirectories;

extern llvm::cl::opt<std::string> moduleDirectory;
extern llvm::cl::opt<bool> preprocess;
extern llvm::cl::opt<bool> fixedForm;
extern llvm::cl::opt<bool> freeForm;
extern llvm::cl::opt<unsigned> fixedLineLength;
extern llvm::cl::opt<bool> defaultReal8;

/// From 0 to 3.
unsigned getOptimizationLevel();

/// Spell the options again, for Clang and for hpf-flang.
std::vector<std::string> getCFlags();
std::vector<std::string> getFortranFlags();

} // namespace hpf::options

#endif // TOOLS_HPFC_SOURCEOPTIONS_H
