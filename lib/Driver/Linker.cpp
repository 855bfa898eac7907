//===- Linker.cpp - Executables from objects ------------------------------===//

#include "hpf/Driver/Linker.h"
#include "hpf/Driver/Config.h"
#include "hpf/Driver/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

Error hpf::linkExecutable(ArrayRef<std::string> inputs,
                          StringRef runtimeDirectory, StringRef output) {
  std::vector<std::string> command = {config::kLinker, "-fuse-ld=lld", "-o",
                                      output.str()};
  append_range(command, inputs);
  command.insert(command.end(),
                 {"-L", runtimeDirectory.str(), "-lHPFRuntime", "-lHPFLayout"});
  // A build of hpfc alone lacks it, and compiles no Fortran.
  if (sys::fs::exists(runtimeDirectory + "/libHPFFortranRuntime.a"))
    command.insert(command.end(),
                   {"-lHPFFortranRuntime", "-T",
                    (runtimeDirectory + "/hpf-commons.ld").str()});
  for (StringRef flag : split(config::kLinkFlags, ';'))
    if (!flag.empty())
      command.emplace_back(flag);
  return runProgram(command, "the linker failed");
}
