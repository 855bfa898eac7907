//===- Jit.cpp - Compiling into the running process -----------------------===//

#include "hpf/Driver/Jit.h"
#include "hpf/Driver/Compiler.h"
#include "hpf/Driver/ErrorCollector.h"
#include "hpf/Driver/Registration.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"

#include <dlfcn.h>

using namespace mlir;
using namespace hpf;
using llvm::Error;
using llvm::Expected;
namespace orc = llvm::orc;

Jit::Jit(Target target, std::unique_ptr<orc::LLJIT> engine)
    : target(std::move(target)), engine(std::move(engine)) {}

Jit::~Jit() = default;

Expected<std::unique_ptr<Jit>> Jit::create() {
  Expected<Target> target = Target::create("native");
  if (!target)
    return target.takeError();
  target->omitProcessorCheck();
  auto engine = orc::LLJITBuilder().create();
  if (!engine)
    return engine.takeError();
  // Unlike the process's handle, this one also reaches a runtime that was
  // loaded privately, as Python loads it.
  (*engine)->getMainJITDylib().addGenerator(
      std::make_unique<orc::DynamicLibrarySearchGenerator>(
          llvm::sys::DynamicLibrary(RTLD_DEFAULT), /*GlobalPrefix=*/'\0'));
  return std::unique_ptr<Jit>(new Jit(std::move(*target), std::move(*engine)));
}

/// The lowering emits no kernel that the module declares, so these come from
/// the library HPFMoveKernels.
static void declareMoveKernels(ModuleOp module, int64_t vectorBytes) {
  module.getContext()->loadDialect<func::FuncDialect>();
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  for (int elementBytes : {1, 2, 4, 8, 16}) {
    std::string name =
        llvm::formatv("hpf.move.{}.{}", elementBytes, vectorBytes);
    if (!module.lookupSymbol(name))
      func::FuncOp::create(builder, module.getLoc(), name,
                           builder.getFunctionType(builder.getI64Type(), {}))
          .setPrivate();
  }
}

Error Jit::add(ModuleOp module, StringRef strategy) {
  MLIRContext *context = module.getContext();
  DialectRegistry registry;
  registerDialects(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
  context->appendDialectRegistry(registry);

  ErrorCollector errors(context);
  OwningOpRef<ModuleOp> copy = module.clone();
  declareMoveKernels(*copy, target.getVectorBytes());
  llvm::LLVMContext llvmContext;
  std::unique_ptr<llvm::Module> code;
  if (succeeded(verify(*copy)) &&
      succeeded(lowerModule(*copy, target, {.strategy = strategy.str()})))
    code = translateModuleToLLVMIR(*copy, llvmContext);
  if (!code)
    return errors.take();

  // x86-64-v4 alone cannot permute bytes.
  if (llvm::Function *kernel = code->getFunction("hpf.move.1.64");
      kernel && __builtin_cpu_supports("avx512vbmi"))
    kernel->setName("hpf.move.1.64.vbmi");
  if (Error error = target.optimize(*code))
    return error;
  return engine->addObjectFile(llvm::MemoryBuffer::getMemBufferCopy(
      target.emit(*code, llvm::CodeGenFileType::ObjectFile)));
}

Expected<void *> Jit::lookup(StringRef name) {
  // Linking happens now. Its failure names no cause, which is reported apart.
  Error cause = Error::success();
  orc::ExecutionSession &session = engine->getExecutionSession();
  session.setErrorReporter([&](Error error) {
    cause = joinErrors(std::move(cause), std::move(error));
  });
  Expected<orc::ExecutorAddr> address = engine->lookup(name);
  session.setErrorReporter(llvm::consumeError);
  if (Error error = joinErrors(std::move(cause), address.takeError()))
    return error;
  return address->toPtr<void *>();
}
