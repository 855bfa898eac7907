//===- Sources.h - Lines and names from the source text ---------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_PROGRAM_SOURCES_H
#define HPF_LIB_EXPLAIN_PROGRAM_SOURCES_H

#include "hpf/Explain/Statement.h"
#include "mlir/IR/Value.h"
#include "llvm/Support/SourceMgr.h"

namespace hpf::explain {

/// Reads only the files that the compiler was given.
class Sources {
public:
  explicit Sources(const llvm::SourceMgr &manager) : manager(manager) {}

  /// The text includes the lines that continue the first.
  Place findPlace(mlir::Location loc) const;

  /// The name of `value` without its `%`, or nothing.
  std::string findName(mlir::Value value) const;

private:
  /// The text from the start of the line to the end of the file.
  llvm::StringRef textFromLine(mlir::FileLineColLoc loc) const;

  const llvm::SourceMgr &manager;
};

/// 0 if `loc` has none.
unsigned lineOf(mlir::Location loc);

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_PROGRAM_SOURCES_H
