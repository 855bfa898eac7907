//===- ProcessorCheck.cpp - Refuse to run on too old a processor ----------===//

#include "ProcessorCheck.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

// NOLINTNEXTLINE: glibc's header is written for C.
#define _Bool bool
#include <sys/platform/x86.h>
#include <unistd.h>

using namespace llvm;

namespace {
struct Extension {
  StringLiteral name;
  /// The number of its bit in glibc's table of usable features.
  unsigned bit;
};
} // namespace

/// What LLVM may use without being asked to by an intrinsic.
static constexpr Extension kExtensions[] = {
    {"sse3", x86_cpu_SSE3},
    {"ssse3", x86_cpu_SSSE3},
    {"sse4.1", x86_cpu_SSE4_1},
    {"sse4.2", x86_cpu_SSE4_2},
    {"popcnt", x86_cpu_POPCNT},
    {"avx", x86_cpu_AVX},
    {"avx2", x86_cpu_AVX2},
    {"bmi", x86_cpu_BMI1},
    {"bmi2", x86_cpu_BMI2},
    {"f16c", x86_cpu_F16C},
    {"fma", x86_cpu_FMA},
    {"lzcnt", x86_cpu_LZCNT},
    {"movbe", x86_cpu_MOVBE},
    {"avx512f", x86_cpu_AVX512F},
    {"avx512bw", x86_cpu_AVX512BW},
    {"avx512cd", x86_cpu_AVX512CD},
    {"avx512dq", x86_cpu_AVX512DQ},
    {"avx512vl", x86_cpu_AVX512VL},
    {"avx512bf16", x86_cpu_AVX512_BF16},
    {"avx512bitalg", x86_cpu_AVX512_BITALG},
    {"avx512fp16", x86_cpu_AVX512_FP16},
    {"avx512ifma", x86_cpu_AVX512_IFMA},
    {"avx512vbmi", x86_cpu_AVX512_VBMI},
    {"avx512vbmi2", x86_cpu_AVX512_VBMI2},
    {"avx512vnni", x86_cpu_AVX512_VNNI},
    {"avx512vpopcntdq", x86_cpu_AVX512_VPOPCNTDQ},
    {"avxvnni", x86_cpu_AVX_VNNI},
    {"gfni", x86_cpu_GFNI},
    {"sse4a", x86_cpu_SSE4A},
    {"fma4", x86_cpu_FMA4},
    {"tbm", x86_cpu_TBM},
    {"xop", x86_cpu_XOP},
};

/// Builds the equivalent of glibc's inline `x86_cpu_active`.
static Value *buildIsActive(IRBuilder<> &builder, Module &module,
                            unsigned bit) {
  constexpr unsigned kBitsPerLeaf = 128;
  FunctionCallee getLeaf = module.getOrInsertFunction(
      "__x86_get_cpuid_feature_leaf", builder.getPtrTy(), builder.getInt32Ty());
  Value *leaf =
      builder.CreateCall(getLeaf, builder.getInt32(bit / kBitsPerLeaf));
  Value *address = builder.CreateConstGEP1_64(
      builder.getInt8Ty(), leaf,
      offsetof(cpuid_feature, active_array) + bit % kBitsPerLeaf / 8);
  Value *byte = builder.CreateLoad(builder.getInt8Ty(), address);
  return builder.CreateIsNotNull(builder.CreateAnd(byte, 1U << bit % 8));
}

static void buildRefusal(IRBuilder<> &builder, Module &module,
                         StringRef processor, Value *missing) {
  Type *intType = builder.getInt32Ty();
  FunctionCallee print = module.getOrInsertFunction(
      "dprintf", FunctionType::get(intType, {intType, builder.getPtrTy()},
                                   /*isVarArg=*/true));
  Value *format = builder.CreateGlobalString(
      ("error: this program was compiled for " + processor +
       " and needs %s, which this processor lacks; compile it with another "
       "-march\n")
          .str());
  builder.CreateCall(print, {builder.getInt32(STDERR_FILENO), format, missing});
  builder.CreateCall(
      module.getOrInsertFunction("_exit", builder.getVoidTy(), intType),
      builder.getInt32(1));
  builder.CreateUnreachable();
}

void hpf::addProcessorCheck(Module &module, const MCSubtargetInfo &subtarget) {
  LLVMContext &context = module.getContext();
  IRBuilder<> builder(context);
  Function *check = Function::Create(
      FunctionType::get(builder.getVoidTy(), /*isVarArg=*/false),
      Function::InternalLinkage, "hpf.check_processor", module);
  check->addFnAttr("target-cpu", "x86-64");
  check->addFnAttr("target-features", "");
  builder.SetInsertPoint(BasicBlock::Create(context, "", check));

  // Backwards, so that the message names the oldest extension that is missing.
  Value *missing = ConstantPointerNull::get(builder.getPtrTy());
  for (const Extension &extension : reverse(kExtensions))
    if (subtarget.checkFeatures(("+" + extension.name).str()))
      missing = builder.CreateSelect(
          buildIsActive(builder, module, extension.bit), missing,
          builder.CreateGlobalString(extension.name));

  BasicBlock *refuse = BasicBlock::Create(context, "refuse", check);
  BasicBlock *accept = BasicBlock::Create(context, "accept", check);
  builder.CreateCondBr(builder.CreateIsNull(missing), accept, refuse);
  builder.SetInsertPoint(refuse);
  buildRefusal(builder, module, subtarget.getCPU(), missing);
  builder.SetInsertPoint(accept);
  builder.CreateRetVoid();
  appendToGlobalCtors(module, check, /*Priority=*/101);
}
