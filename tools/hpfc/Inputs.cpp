//===- Inputs.cpp - What hpfc does with each kind of file -----------------===//

#include "Inputs.h"

#include "SourceOptions.h"
#include "hpf/Driver/Config.h"
#include "hpf/Driver/Process.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace hpf;

InputKind hpf::classifyInput(StringRef path, StringRef contents) {
  StringRef suffix = sys::path::extension(path);
  if (is_contained<StringRef>({".f", ".for", ".ftn", ".f77", ".f90", ".f95",
                               ".f03", ".f08", ".f18", ".hpf"},
                              suffix.lower()))
    return InputKind::Fortran;
  if (suffix == ".c")
    return InputKind::C;
  if (is_contained<StringRef>({".C", ".cc", ".cpp", ".cxx"}, suffix))
    return InputKind::CXX;
  bool isForLinker =
      is_contained({file_magic::elf_relocatable, file_magic::elf_shared_object,
                    file_magic::archive},
                   identify_magic(contents));
  return isForLinker ? InputKind::ForLinker : InputKind::MLIR;
}

Error hpf::addFortran(Compiler &compiler, StringRef path,
                      StringRef toolDirectory) {
  if (!config::kHasFortran)
    return createStringError("cannot compile '" + path +
                             "': this hpfc was built without Flang");
  TemporaryFiles temporaries;
  std::string program;
  std::string statements;
  if (Error error = temporaries.create("bc").moveInto(program))
    return error;
  if (Error error = temporaries.create("mlirbc").moveInto(statements))
    return error;

  std::vector<std::string> command = {(toolDirectory + "/hpf-flang").str(),
                                      "--program=" + program,
                                      "--statements=" + statements};
  append_range(command, options::getFortranFlags());
  command.insert(command.end(), {"--", path.str()});
  if (Error error = runProgram(command, "cannot compile '" + path + "'"))
    return error;
  return compiler.addFortran(path, program, statements);
}

Error hpf::compileC(StringRef path, InputKind kind, StringRef object) {
  std::vector<std::string> command = {config::kLinker,
                                      "-c",
                                      "-fPIC",
                                      "-o",
                                      object.str(),
                                      "-x",
                                      kind == InputKind::C ? "c" : "c++"};
  append_range(command, options::getCFlags());
  command.push_back(path.str());
  return runProgram(command, "cannot compile '" + path + "'");
}
