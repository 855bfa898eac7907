//===- Report.h - Telling what became of a loop -----------------*- C++ -*-===//

#ifndef HPF_DIALECT_HPF_TRANSFORMS_LOOPS_REPORT_H
#define HPF_DIALECT_HPF_TRANSFORMS_LOOPS_REPORT_H

#include "hpf/Analysis/Dependences.h"
#include "llvm/ADT/StringSet.h"

namespace hpf::loops {

/// Emits each remark and warning once, although a loop may be split or copied.
class Report {
public:
  Report(bool wantsRemarks, bool wantsWarnings)
      : wantsRemarks(wantsRemarks), wantsWarnings(wantsWarnings) {}

  void remark(mlir::Location loc, const llvm::Twine &message);

  /// Tells of a dependence in the nest of `root` and of what was done about it.
  void remark(mlir::scf::ForOp root, const Dependence &dependence,
              llvm::StringRef kind, llvm::StringRef outcome);

  /// A warning if the loop is the innermost one around distributed elements,
  /// and warnings are wanted. Otherwise a remark.
  void staysSequential(mlir::scf::ForOp loop, const llvm::Twine &reason);

private:
  bool isNew(mlir::Location loc, llvm::StringRef message);

  bool wantsRemarks;
  bool wantsWarnings;
  llvm::DenseMap<mlir::Location, llvm::StringSet<>> told;
};

/// "load before store", "store before load" or "competing stores".
llvm::StringRef getName(Dependence::Kind kind);

/// Names the two accesses and says how they meet.
std::string describe(const Dependence &dependence);

/// " at 12:5", or nothing if the place of `op` is not known.
std::string describePlace(mlir::Operation *op);

} // namespace hpf::loops

#endif // HPF_DIALECT_HPF_TRANSFORMS_LOOPS_REPORT_H
