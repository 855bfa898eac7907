//===- Evaluator.h - Following values through a program ---------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_PROGRAM_EVALUATOR_H
#define HPF_LIB_EXPLAIN_PROGRAM_EVALUATOR_H

#include "Arguments.h"
#include "Values.h"

namespace hpf::explain {

/// How the evaluation came to an op.
struct Path {
  /// Sentences on its callers, loops and conditions, from the outermost.
  std::vector<std::string> circumstances;
  /// Whether the op is sure to run with the values that it has here.
  bool isCertain = true;
};

/// Runs a program on what is known of its values. It takes the first iteration
/// of each loop, both branches of each condition, and no recursive call.
class Evaluator {
public:
  /// Returns whether it has dealt with the op's regions.
  using Visitor =
      llvm::function_ref<bool(mlir::Operation *, const Facts &, const Path &)>;

  Evaluator(const Functions &functions, const Bindings &bindings,
            const Sources &sources, ArrayMaker &arrays, Visitor visit)
      : functions(functions), bindings(bindings), sources(sources),
        arrays(arrays), visit(visit) {}

  void run();

private:
  using FactList = llvm::SmallVector<Fact, 2>;

  /// These return the values of the terminator or of the results, or fewer.
  FactList runFunction(mlir::FunctionOpInterface function, FactList arguments,
                       const Path &path);
  FactList runRegion(mlir::Region &region, FactList arguments,
                     const Path &path);
  FactList runOp(mlir::Operation *op, const Path &path);
  FactList runCall(mlir::CallOpInterface call, const Path &path);
  FactList runIf(mlir::Operation *op, const Path &path);
  FactList runLoop(mlir::Operation *op, const Path &path);
  FactList runWhile(mlir::Operation *op, const Path &path);
  FactList fold(mlir::Operation *op);
  std::optional<Fact> inquire(mlir::Operation *op);

  FactList readAll(mlir::ValueRange values);
  Fact fromType(mlir::Type type);
  void define(mlir::ValueRange values, FactList known, mlir::Operation *origin);

  const Functions &functions;
  const Bindings &bindings;
  const Sources &sources;
  ArrayMaker &arrays;
  Visitor visit;

  Facts facts;
  llvm::SmallVector<mlir::Operation *> stack;
  llvm::DenseSet<mlir::Operation *> entered;
  int64_t steps = 0;
};

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_PROGRAM_EVALUATOR_H
