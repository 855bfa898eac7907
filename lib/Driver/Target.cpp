//===- Target.cpp - Machine code for one processor ------------------------===//

#include "hpf/Driver/Target.h"
#include "ProcessorCheck.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/SubtargetFeature.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

static Error checkProcessorName(StringRef processor) {
  SmallVector<StringRef> known = {"native"};
  X86::fillValidCPUArchList(known, /*Only64Bit=*/true);
  if (is_contained(known, processor))
    return Error::success();
  return createStringError("unknown processor '" + processor +
                           "' for -march; known ones are " + join(known, ", "));
}

Expected<hpf::Target> hpf::Target::create(StringRef processor,
                                          unsigned optimizationLevel) {
  if (Error error = checkProcessorName(processor))
    return error;
  SubtargetFeatures features;
  if (processor == "native") {
    processor = sys::getHostCPUName();
    for (const auto &[name, isPresent] : sys::getHostCPUFeatures())
      features.AddFeature(name, isPresent);
  }
  // LLVM holds a bf16 in an f32, and these would narrow it with an instruction
  // that flushes subnormals to zero, even where the value is only stored.
  for (StringRef name : {"avx512bf16", "avxneconvert"})
    features.AddFeature(name, /*Enable=*/false);

  InitializeNativeTarget();
  InitializeNativeTargetAsmParser();
  InitializeNativeTargetAsmPrinter();
  Triple triple(sys::getProcessTriple());
  std::string message;
  const llvm::Target *backend = TargetRegistry::lookupTarget(triple, message);
  if (!backend)
    return createStringError(message);

  TargetOptions options;
  options.UseInitArray = true;
  // A short loop that straddles two cache lines runs at up to half its speed.
  options.LoopAlignment = 64;
  options.MCOptions.AsmVerbose = true;
  // A Fortran program's static arrays may exceed 2 GiB.
  std::unique_ptr<TargetMachine> machine(backend->createTargetMachine(
      triple, processor, features.getString(), options, Reloc::PIC_,
      CodeModel::Medium, static_cast<CodeGenOptLevel>(optimizationLevel)));
  machine->setLargeDataThreshold(1 << 16);
  return Target(std::move(machine));
}

static int64_t findVectorBytes(const MCSubtargetInfo &subtarget) {
  if (subtarget.checkFeatures("+avx512bw,+avx512vl"))
    return 64;
  return subtarget.checkFeatures("+avx2") ? 32 : 16;
}

hpf::Target::Target(std::unique_ptr<TargetMachine> owned)
    : machine(std::move(owned)),
      vectorBytes(findVectorBytes(*machine->getMCSubtargetInfo())) {}

Error hpf::Target::optimize(Module &module) const {
  module.setPICLevel(PICLevel::BigPIC);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr("target-cpu", machine->getTargetCPU());
    function.addFnAttr("target-features", machine->getTargetFeatureString());
    // Tuning for Intel's processors would stop at 256 bits.
    if (getVectorBytes() == 64)
      function.addFnAttr("prefer-vector-width", "512");
  }
  if (Error error = mlir::makeOptimizingTransformer(
          static_cast<unsigned>(machine->getOptLevel()), /*sizeLevel=*/0,
          machine.get())(&module))
    return error;
  if (checksProcessor)
    addProcessorCheck(module, *machine->getMCSubtargetInfo());
  return Error::success();
}

std::string hpf::Target::emit(Module &module, CodeGenFileType type) const {
  SmallString<0> code;
  {
    raw_svector_ostream stream(code);
    legacy::PassManager passes;
    machine->addPassesToEmitFile(passes, stream, nullptr, type);
    passes.run(module);
  }
  return std::string(code);
}
