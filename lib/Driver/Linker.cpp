//===- Linker.cpp - Executables from objects ------------------------------===//

#include "hpf/Driver/Linker.h"
#include "hpf/Driver/Config.h"
#include "llvm/Support/Program.h"

using namespace llvm;

Error hpf::linkExecutable(ArrayRef<std::string> inputs,
                          StringRef runtimeDirectory, StringRef output) {
  SmallVector<StringRef> command = {config::kLinker, "-fuse-ld=lld", "-o",
                                    output};
  append_range(command, inputs);
  command.append({"-L", runtimeDirectory, "-lHPFRuntime", "-lHPFLayout"});
  StringRef(config::kLinkFlags).split(command, ';', -1, /*KeepEmpty=*/false);

  std::string message;
  int status = sys::ExecuteAndWait(config::kLinker, command, /*Env=*/{},
                                   /*Redirects=*/{}, /*SecondsToWait=*/0,
                                   /*MemoryLimit=*/0, &message);
  if (status == 0)
    return Error::success();
  return createStringError("cannot link '" + output + "'" +
                           (message.empty() ? "" : ": " + message));
}
