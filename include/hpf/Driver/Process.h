//===- Process.h - Other programs, and their temporary files ----*- C++ -*-===//

#ifndef HPF_DRIVER_PROCESS_H
#define HPF_DRIVER_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace hpf {

/// Runs the program `command[0]`, which reports to stderr itself. If it fails,
/// the error starts with `summary`.
llvm::Error runProgram(llvm::ArrayRef<std::string> command,
                       const llvm::Twine &summary);

/// Removes its files when it ends, and on a signal.
class TemporaryFiles {
public:
  TemporaryFiles() = default;
  TemporaryFiles(const TemporaryFiles &) = delete;
  TemporaryFiles &operator=(const TemporaryFiles &) = delete;
  ~TemporaryFiles();

  /// Returns the path of a new, empty file.
  llvm::Expected<std::string> create(llvm::StringRef suffix);

private:
  std::vector<std::string> paths;
};

} // namespace hpf

#endif // HPF_DRIVER_PROCESS_H
