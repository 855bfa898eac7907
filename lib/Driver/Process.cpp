//===- Process.cpp - Other programs, and their temporary files ------------===//

#include "hpf/Driver/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace hpf;

Error hpf::runProgram(ArrayRef<std::string> command, const Twine &summary) {
  std::string message;
  int status = sys::ExecuteAndWait(
      command.front(), SmallVector<StringRef>(command), /*Env=*/{},
      /*Redirects=*/{}, /*SecondsToWait=*/0, /*MemoryLimit=*/0, &message);
  if (status == 0)
    return Error::success();
  return createStringError(summary + (message.empty() ? "" : ": " + message));
}

TemporaryFiles::~TemporaryFiles() {
  for (const std::string &path : paths)
    if (!sys::fs::remove(path))
      sys::DontRemoveFileOnSignal(path);
}

Expected<std::string> TemporaryFiles::create(StringRef suffix) {
  SmallString<128> path;
  if (std::error_code error =
          sys::fs::createTemporaryFile("hpfc", suffix, path))
    return createStringError("cannot create a temporary file: " +
                             error.message());
  sys::RemoveFileOnSignal(path);
  return paths.emplace_back(path);
}
