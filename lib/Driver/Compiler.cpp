//===- Compiler.cpp - From source files to LLVM IR ------------------------===//

#include "hpf/Driver/Compiler.h"
#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "hpf/Driver/Nesting.h"
#include "hpf/Driver/Pipeline.h"
#include "hpf/Driver/Registration.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/Transforms/Passes.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Linker/Linker.h"

using namespace mlir;
using namespace hpf;

static constexpr StringLiteral kByteOrderMark = "\xEF\xBB\xBF";

Compiler::Compiler(const Target &target, CompilerOptions options)
    : target(target), options(std::move(options)) {
  DialectRegistry registry;
  registerDialects(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  context.appendDialectRegistry(registry);
}

llvm::Error Compiler::add(std::unique_ptr<llvm::MemoryBuffer> source) {
  if (llvm::Error error = checkNesting(*source))
    return error;
  StringRef name = source->getBufferIdentifier();
  StringRef text = source->getBuffer();
  text.consume_front(kByteOrderMark);
  // The parser reads only the first buffer of a source manager.
  llvm::SourceMgr single;
  single.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, name),
                            SMLoc());
  diagnostics.sources.AddNewSourceBuffer(std::move(source), SMLoc());

  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(single, &context);
  if (!module || failed(checkMain(*module)) ||
      failed(lower(*module, options.loops)) || diagnostics.hasPromotedWarning())
    return llvm::createStringError("cannot compile '" + name + "'");
  modules.push_back(std::move(module));
  return llvm::Error::success();
}

llvm::Error Compiler::addFortran(StringRef name, StringRef programPath,
                                 StringRef statementsPath) {
  auto program = llvm::MemoryBuffer::getFile(programPath);
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(statementsPath, &context);
  LoopOptions loops = options.loops;
  loops.warnSequential = true;
  if (!program || !module || failed(lower(*module, loops)) ||
      diagnostics.hasPromotedWarning())
    return llvm::createStringError("cannot compile '" + name + "'");
  programs.push_back(std::move(*program));
  modules.push_back(std::move(module));
  return llvm::Error::success();
}

LogicalResult Compiler::checkMain(ModuleOp module) {
  auto main = module.lookupSymbol<FunctionOpInterface>("main");
  if (!main || main.isExternal())
    return success();
  hasMain = true;
  ArrayRef<Type> results = main.getResultTypes();
  if (main.getNumArguments() == 0 &&
      (results.empty() ||
       (results.size() == 1 && results.front().isInteger(32))))
    return success();
  return main.emitError("@main must take nothing and return nothing or i32, "
                        "but has type ")
         << main.getFunctionType();
}

LogicalResult Compiler::lower(ModuleOp module, const LoopOptions &loops) {
  CompilerOptions own = options;
  own.loops = loops;
  return lowerModule(module, target, own);
}

LogicalResult hpf::lowerModule(ModuleOp module, const Target &target,
                               const CompilerOptions &options) {
  MLIRContext &context = *module.getContext();
  // Translation folds sizes and picks alignments by the module's layout.
  Builder builder(&context);
  module->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                  builder.getStringAttr(target.getTriple().str()));
  module->setAttr(
      LLVM::LLVMDialect::getDataLayoutAttrName(),
      builder.getStringAttr(target.getDataLayout().getStringRepresentation()));

  LowerBlockCyclicPassOptions lowering;
  lowering.strategy = options.strategy;
  lowering.vectorBytes = target.getVectorBytes();
  PassManager manager(&context, ModuleOp::getOperationName());
  if (options.explains)
    buildStatementPipeline(manager, options.loops);
  else
    buildHPFToLLVMPipeline(manager, createLowerBlockCyclicPass(lowering),
                           options.loops, options.stencils);
  if (options.hasDebugInfo && !options.explains)
    manager.addPass(LLVM::createDIScopeForLLVMFuncOpPass());
  return manager.run(module);
}

llvm::Expected<explain::Report>
Compiler::explain(const explain::Request &request) {
  return explain::examineProgram(
      llvm::map_to_vector(modules, std::mem_fn(&OwningOpRef<ModuleOp>::get)),
      diagnostics.sources, request);
}

void Compiler::print(llvm::raw_ostream &stream) const {
  llvm::interleave(
      modules, stream,
      [&](const OwningOpRef<ModuleOp> &module) { module.get().print(stream); },
      "// -----\n");
}

llvm::Expected<std::unique_ptr<llvm::Module>>
Compiler::translate(llvm::LLVMContext &llvmContext) const {
  auto program = std::make_unique<llvm::Module>("hpf", llvmContext);
  program->setTargetTriple(target.getTriple());
  program->setDataLayout(target.getDataLayout());
  SmallVector<std::unique_ptr<llvm::Module>> parts;
  for (const std::unique_ptr<llvm::MemoryBuffer> &bitcode : programs)
    if (llvm::Error error = llvm::parseBitcodeFile(*bitcode, llvmContext)
                                .moveInto(parts.emplace_back()))
      return error;
  for (const OwningOpRef<ModuleOp> &module : modules)
    if (!parts.emplace_back(translateModuleToLLVMIR(module.get(), llvmContext)))
      return llvm::createStringError("cannot translate to LLVM IR");
  for (std::unique_ptr<llvm::Module> &part : parts)
    if (llvm::Linker::linkModules(*program, std::move(part)))
      return llvm::createStringError("the files do not form one program");
  if (llvm::Error error = target.optimize(*program))
    return error;
  return program;
}
