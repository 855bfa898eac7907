//===- DialectFuzzer.cpp - Fuzzes the dialect's parsers -------------------===//

#include "hpf/Dialect/HPF/IR/HPFDialect.h"
#include "hpf/Driver/Nesting.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;

static std::string print(ModuleOp module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream);
  return text;
}

/// Whatever the parsers and verifiers accept must print as text that they
/// accept too.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::string text(data, size);
  if (llvm::errorToBool(hpf::checkNesting({text, ""})))
    return 0;

  MLIRContext context(MLIRContext::Threading::DISABLED);
  context
      .loadDialect<hpf::HPFDialect, arith::ArithDialect, func::FuncDialect>();
  std::string problem;
  ScopedDiagnosticHandler keepLast(
      &context, [&](Diagnostic &diagnostic) { problem = diagnostic.str(); });
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(text, &context);
  if (module && !parseSourceString<ModuleOp>(print(*module), &context))
    llvm::report_fatal_error(Twine(problem) + ", in:\n" + print(*module));
  return 0;
}
