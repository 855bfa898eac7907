//===- Compiler.h - Passes, the JIT and explanations --------------*- C -*-===//
//
// A function that takes a `callback` gives it the message of a failure, or else
// its result, if that is text. A strategy is a name that `--lower-blockcyclic`
// takes.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_C_COMPILER_H
#define HPF_C_COMPILER_H

#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Adds the hpf dialect and all of MLIR's. */
MLIR_CAPI_EXPORTED void hpfRegisterAllDialects(MlirDialectRegistry registry);

/** Makes our passes, `hpf-to-llvm` and MLIR's passes known by name. */
MLIR_CAPI_EXPORTED void hpfRegisterAllPasses(void);

MLIR_CAPI_EXPORTED MlirLogicalResult hpfCheckStrategy(
    MlirStringRef strategy, MlirStringCallback callback, void *userData);

/** `--lower-blockcyclic`. It fails when it runs if the strategy is unknown. */
MLIR_CAPI_EXPORTED MlirPass
hpfCreateLowerBlockCyclicPass(MlirStringRef strategy);

/** Adds the passes of `--hpf-to-llvm` to a manager of modules. */
MLIR_CAPI_EXPORTED void hpfAddHPFToLLVMPipeline(MlirOpPassManager manager,
                                                MlirStringRef strategy);

/** Compiles modules for this processor, and owns their code. */
typedef struct HpfJit {
  void *ptr;
} HpfJit;

static inline bool hpfJitIsNull(HpfJit jit) { return !jit.ptr; }

/** Returns null on failure. */
MLIR_CAPI_EXPORTED HpfJit hpfJitCreate(MlirStringCallback callback,
                                       void *userData);

MLIR_CAPI_EXPORTED void hpfJitDestroy(HpfJit jit);

/** Compiles `module`, which stays as it is. Its functions may call those of
 * earlier modules, and whatever the process exports. */
MLIR_CAPI_EXPORTED MlirLogicalResult
hpfJitAddModule(HpfJit jit, MlirModule module, MlirStringRef strategy,
                MlirStringCallback callback, void *userData);

/** Returns the address of a public function, or null. An `!hpf.array` is an
 * `HpfArray *` to it, and an `index` an `int64_t`. */
MLIR_CAPI_EXPORTED void *hpfJitLookup(HpfJit jit, MlirStringRef name,
                                      MlirStringCallback callback,
                                      void *userData);

/** Gives a fragment of HTML on what each statement of `module` would do on
 * `numRanks` ranks of this processor, as `hpfc --explain` does. */
MLIR_CAPI_EXPORTED MlirLogicalResult
hpfExplainModule(MlirModule module, int64_t numRanks, MlirStringRef strategy,
                 MlirStringCallback callback, void *userData);

/** Gives a fragment of HTML that shows who owns each element of an array. Its
 * type has a mapping and no `?`. */
MLIR_CAPI_EXPORTED MlirLogicalResult
hpfExplainOwnership(MlirType type, int64_t numRanks, MlirStringRef name,
                    MlirStringCallback callback, void *userData);

#ifdef __cplusplus
}
#endif

#endif /* HPF_C_COMPILER_H */
