//===- Compiler.cpp - Passes, the JIT and explanations, for C -------------===//

#include "hpf-c/Compiler.h"
#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "hpf/Driver/Compiler.h"
#include "hpf/Driver/ErrorCollector.h"
#include "hpf/Driver/Jit.h"
#include "hpf/Driver/Pipeline.h"
#include "hpf/Driver/Registration.h"
#include "hpf/Explain/Render.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Support/DebugStringHelper.h"

#include <mutex>

using namespace mlir;
using namespace hpf;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

DEFINE_C_API_PTR_METHODS(HpfJit, Jit)

namespace {
struct Callback {
  MlirLogicalResult report(Error error) const {
    if (!error)
      return mlirLogicalResultSuccess();
    give(toString(std::move(error)));
    return mlirLogicalResultFailure();
  }

  MlirLogicalResult report(Expected<std::string> text) const {
    if (text)
      give(*text);
    return report(text.takeError());
  }

  void give(StringRef text) const {
    if (function)
      function(wrap(text), userData);
  }

  MlirStringCallback function;
  void *userData;
};
} // namespace

//===----------------------------------------------------------------------===//
// Passes
//===----------------------------------------------------------------------===//

void hpfRegisterAllDialects(MlirDialectRegistry registry) {
  registerDialects(*unwrap(registry));
}

void hpfRegisterAllPasses() {
  static std::once_flag once;
  std::call_once(once, registerPasses);
}

MlirLogicalResult hpfCheckStrategy(MlirStringRef strategy,
                                   MlirStringCallback callback,
                                   void *userData) {
  layout::Problem problem = checkStrategy(unwrap(strategy));
  return Callback{callback, userData}.report(
      problem ? createStringError(*problem) : Error::success());
}

static std::unique_ptr<Pass> createLowering(MlirStringRef strategy) {
  LowerBlockCyclicPassOptions options;
  options.strategy = unwrap(strategy).str();
  return createLowerBlockCyclicPass(options);
}

MlirPass hpfCreateLowerBlockCyclicPass(MlirStringRef strategy) {
  return wrap(createLowering(strategy).release());
}

void hpfAddHPFToLLVMPipeline(MlirOpPassManager manager,
                             MlirStringRef strategy) {
  buildHPFToLLVMPipeline(*unwrap(manager), createLowering(strategy));
}

//===----------------------------------------------------------------------===//
// The JIT
//===----------------------------------------------------------------------===//

HpfJit hpfJitCreate(MlirStringCallback callback, void *userData) {
  std::unique_ptr<Jit> jit;
  Callback{callback, userData}.report(Jit::create().moveInto(jit));
  return wrap(jit.release());
}

void hpfJitDestroy(HpfJit jit) { delete unwrap(jit); }

MlirLogicalResult hpfJitAddModule(HpfJit jit, MlirModule module,
                                  MlirStringRef strategy,
                                  MlirStringCallback callback, void *userData) {
  return Callback{callback, userData}.report(
      unwrap(jit)->add(unwrap(module), unwrap(strategy)));
}

void *hpfJitLookup(HpfJit jit, MlirStringRef name, MlirStringCallback callback,
                   void *userData) {
  void *address = nullptr;
  Callback{callback, userData}.report(
      unwrap(jit)->lookup(unwrap(name)).moveInto(address));
  return address;
}

//===----------------------------------------------------------------------===//
// Explanations
//===----------------------------------------------------------------------===//

static Expected<std::string> explainModule(ModuleOp module, int64_t numRanks,
                                           StringRef strategy) {
  Expected<Target> target = Target::create("native");
  if (!target)
    return target.takeError();
  ErrorCollector errors(module.getContext());
  OwningOpRef<ModuleOp> copy = module.clone();
  if (failed(lowerModule(*copy, *target,
                         {.strategy = strategy.str(), .explains = true})))
    return errors.take();

  explain::Request request;
  request.ranks = numRanks;
  request.strategy = strategy;
  request.vectorBytes = target->getVectorBytes();
  Expected<explain::Report> report =
      explain::examineProgram(*copy, llvm::SourceMgr(), request);
  if (!report)
    return joinErrors(errors.empty() ? Error::success() : errors.take(),
                      report.takeError());
  std::string text;
  for (const explain::Statement &statement : report->statements)
    text += explain::renderStatement(statement, report->machine);
  return text;
}

MlirLogicalResult hpfExplainModule(MlirModule module, int64_t numRanks,
                                   MlirStringRef strategy,
                                   MlirStringCallback callback,
                                   void *userData) {
  return Callback{callback, userData}.report(
      explainModule(unwrap(module), numRanks, unwrap(strategy)));
}

static Expected<std::string> explainOwnership(Type anyType, int64_t numRanks,
                                              StringRef name) {
  auto type = dyn_cast_if_present<ArrayType>(anyType);
  if (!type || !type.hasKnownMapping() || type.getNumDynamicParameters() != 0)
    return createStringError(
        "expected an array type with a mapping and no '?'");
  if (numRanks < 1 || numRanks > explain::kMaxRanks)
    return createStringError("the number of ranks is " + Twine(numRanks) +
                             ", but must be from 1 to " +
                             Twine(explain::kMaxRanks));
  std::vector axes = ArrayRef<layout::TemplateAxis>(type.getAxes()).vec();
  if (type.isBalanced())
    layout::balanceGrid(axes, numRanks);
  Expected<explain::Array> array =
      explain::Array::layOut(type.getShape(), std::move(axes), numRanks);
  if (!array)
    return array.takeError();
  array->name = name;
  array->elementType = debugString(type.getElementType());
  return explain::renderOwnership(*array);
}

MlirLogicalResult hpfExplainOwnership(MlirType type, int64_t numRanks,
                                      MlirStringRef name,
                                      MlirStringCallback callback,
                                      void *userData) {
  return Callback{callback, userData}.report(
      explainOwnership(unwrap(type), numRanks, unwrap(name)));
}
