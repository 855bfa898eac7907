// RUN: %compile
// RUN: %t 2>&1 | FileCheck %s

#include "hpf-c/Compiler.h"
#include "Inputs/check.h"
#include "hpf-c/Dialect.h"
#include "mlir-c/BuiltinTypes.h"

#define TEXT mlirStringRefCreateFromCString

static void print(MlirStringRef text, void *unused) {
  (void)unused;
  fwrite(text.data, 1, text.length, stderr);
}

static void testTypes(MlirContext context) {
  MlirLocation here = mlirLocationUnknownGet(context);
  MlirType f32 = mlirF32TypeGet(context);
  int64_t any = mlirShapedTypeGetDynamicSize();
  MlirAttribute distribution = hpfDistributionAttrGetChecked(
      here, 2, (HpfFormat[]){HpfFormatCyclic, HpfFormatUndistributed},
      (int64_t[]){4, 1}, 1, (int64_t[]){3});
  REQUIRE(hpfAttributeIsADistribution(distribution) &&
          hpfDistributionAttrGetRank(distribution) == 2 &&
          hpfDistributionAttrGetFormat(distribution, 0) == HpfFormatCyclic &&
          hpfDistributionAttrGetBlockSize(distribution, 0) == 4 &&
          hpfDistributionAttrGetGridRank(distribution) == 1 &&
          hpfDistributionAttrGetGridSize(distribution, 0) == 3);
  MlirType type =
      hpfArrayTypeGetChecked(here, 2, (int64_t[]){60, any}, f32, distribution);
  REQUIRE(hpfTypeIsAArray(type) && !hpfTypeIsAArray(f32) &&
          mlirTypeIDEqual(mlirTypeGetTypeID(type), hpfArrayTypeGetTypeID()) &&
          hpfArrayTypeGetRank(type) == 2 &&
          hpfArrayTypeGetDimSize(type, 1) == any &&
          mlirTypeEqual(hpfArrayTypeGetElementType(type), f32) &&
          hpfArrayTypeGetElementBytes(type) == 4 &&
          mlirAttributeEqual(hpfArrayTypeGetMapping(type), distribution));
  REQUIRE(mlirTypeEqual(
      type,
      mlirTypeParseGet(context,
                       TEXT("!hpf.array<60x?xf32, [cyclic(4), *] onto [3]>"))));

  MlirAttribute target =
      hpfTemplateAttrGetChecked(here, 2, (int64_t[]){100, 2}, distribution);
  MlirAttribute alignment = hpfAlignmentAttrGetChecked(
      here, 2, (HpfAlignmentEntry[]){{0, 3, 1}, {HpfAlignReplicated, 0, 0}},
      target);
  REQUIRE(hpfAttributeIsATemplate(target) &&
          hpfTemplateAttrGetDimSize(target, 0) == 100 &&
          mlirAttributeEqual(hpfTemplateAttrGetDistribution(target),
                             distribution) &&
          hpfAttributeIsAAlignment(alignment) &&
          hpfAlignmentAttrGetEntry(alignment, 0).stride == 3 &&
          mlirAttributeEqual(hpfAlignmentAttrGetTemplate(alignment), target));
  REQUIRE(mlirAttributeEqual(
      alignment,
      mlirAttributeParseGet(
          context, TEXT("#hpf.alignment<[3 * d0 + 1, *] in "
                        "#hpf.template<100x2, [cyclic(4), *] onto [3]>>"))));

  MlirAttribute subscripts = hpfSubscriptsAttrGet(
      context, 2, (HpfSubscript[]){{0, any, 6, false}, {3, 9, 9, true}});
  REQUIRE(hpfAttributeIsASubscripts(subscripts) &&
          hpfSubscriptsAttrGetNumElements(subscripts) == 2 &&
          hpfSubscriptsAttrGetElement(subscripts, 1).isScalar);
  REQUIRE(mlirAttributeEqual(
      subscripts,
      mlirAttributeParseGet(context, TEXT("#hpf.subscripts<[0:?:6, 3]>"))));

  // CHECK: error: the alignment leaves its template
  REQUIRE(mlirTypeIsNull(
      hpfArrayTypeGetChecked(here, 1, (int64_t[]){40}, f32, alignment)));
  // CHECK: error: expected a #hpf.distribution
  REQUIRE(!hpfTemplateAttrGetChecked(here, 1, (int64_t[]){40}, target).ptr);
  // CHECK: expected an array type with a mapping and no '?'
  REQUIRE(!hpfExplainOwnership(type, 3, TEXT("a"), print, NULL).value);
}

static const char *kFill = "!a = !hpf.array<60xf32, [cyclic(4)] onto [3]>\n"
                           "func.func @fill(%a: !a, %x: f32) {\n"
                           "  hpf.section_assign %a[0:59:5] = %x : !a, f32\n"
                           "  return\n"
                           "}";

static void testPasses(MlirContext context) {
  hpfRegisterAllPasses();
  hpfRegisterAllPasses();
  for (int way = 0; way < 3; ++way) {
    MlirModule module = mlirModuleCreateParse(context, TEXT(kFill));
    MlirPassManager manager = mlirPassManagerCreate(context);
    MlirOpPassManager passes = mlirPassManagerGetAsOpPassManager(manager);
    if (way == 0)
      mlirPassManagerAddOwnedPass(manager,
                                  hpfCreateLowerBlockCyclicPass(TEXT("ibm")));
    else if (way == 1)
      hpfAddHPFToLLVMPipeline(passes, TEXT("ibm"));
    else
      REQUIRE(mlirOpPassManagerAddPipeline(passes, TEXT("hpf-to-llvm{ibm}"),
                                           print, NULL)
                  .value);
    // CHECK: affine.for
    // CHECK-COUNT-2: llvm.func @fill
    REQUIRE(
        mlirPassManagerRunOnOp(manager, mlirModuleGetOperation(module)).value);
    mlirOperationDump(mlirModuleGetOperation(module));
    mlirPassManagerDestroy(manager);
    mlirModuleDestroy(module);
  }
}

static bool add(HpfJit jit, MlirContext context, const char *text,
                const char *strategy) {
  MlirModule module = mlirModuleCreateParse(context, TEXT(text));
  bool isAdded =
      hpfJitAddModule(jit, module, TEXT(strategy), print, NULL).value;
  mlirModuleDestroy(module);
  return isAdded;
}

/// After each failure the JIT goes on working.
static void testJit(MlirContext context) {
  HpfJit jit = hpfJitCreate(print, NULL);
  // CHECK: error: unknown strategy 'best'
  REQUIRE(!add(jit, context, kFill, "best"));
  // CHECK: Symbols not found: [ fill ]
  REQUIRE(!hpfJitLookup(jit, TEXT("fill"), print, NULL));
  REQUIRE(add(jit, context, kFill, "auto"));
  // CHECK: {{[dD]}}uplicate definition of symbol 'fill'
  REQUIRE(!add(jit, context, kFill, "ibm"));
  REQUIRE(add(jit, context,
              "func.func private @nowhere()\n"
              "func.func @lost() { call @nowhere() : () -> ()\n return }",
              "auto"));
  // CHECK: Symbols not found: [ nowhere ]
  REQUIRE(!hpfJitLookup(jit, TEXT("lost"), print, NULL));

  void (*fill)(HpfArray *, float) =
      hpfJitLookup(jit, TEXT("fill"), print, NULL);
  HpfContext *solo = hpfContextCreateSolo(1, 3);
  hpfContextMakeCurrent(solo);
  float part[20] = {0};
  HpfArray *array;
  REQUIRE(!hpfContextWrapArray(solo, 4, 1,
                               &(HpfDimension){60, HpfFormatCyclic, 4, 3},
                               &(HpfBuffer){part, NULL, 0}, &array));
  fill(array, 1);
  for (int i = 0; i < 20; ++i)
    REQUIRE(part[i] == ((i / 4 * 12 + 4 + i % 4) % 5 == 0));
  hpfArrayDestroy(array);
  hpfContextDestroy(solo);
  hpfJitDestroy(jit);
}

int main(void) {
  MlirContext bare = mlirContextCreateWithThreading(false);
  mlirDialectHandleRegisterDialect(mlirGetDialectHandle__hpf__(), bare);
  testTypes(bare);
  mlirContextDestroy(bare);

  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  hpfRegisterAllDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, false);
  testPasses(context);
  testJit(context);
  mlirContextDestroy(context);
  mlirDialectRegistryDestroy(registry);
}
