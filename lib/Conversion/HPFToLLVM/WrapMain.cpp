//===- WrapMain.cpp - Run a program under the runtime ---------------------===//

#include "hpf/Conversion/HPFToLLVM/HPFToLLVM.h"
#include "hpf/Conversion/HPFToLLVM/RuntimeBuilder.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace hpf {
#define GEN_PASS_DEF_WRAPMAINPASS
#include "hpf/Conversion/HPFToLLVM/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;

static bool isProgram(LLVM::LLVMFuncOp function) {
  if (!function || function.isExternal() || function.getNumArguments() != 0)
    return false;
  Type result = function.getFunctionType().getReturnType();
  return isa<LLVM::LLVMVoidType>(result) || result.isInteger(32);
}

/// Builds `int hpf.program(void)`, which calls `body`.
static LLVM::LLVMFuncOp buildProgram(OpBuilder &builder,
                                     LLVM::LLVMFuncOp body) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = body.getLoc();
  Type intType = builder.getI32Type();
  auto program = LLVM::LLVMFuncOp::create(
      builder, loc, "hpf.program", LLVM::LLVMFunctionType::get(intType, {}),
      LLVM::Linkage::Internal);
  builder.setInsertionPointToStart(program.addEntryBlock(builder));
  Value status =
      LLVM::CallOp::create(builder, loc, body, ValueRange()).getResult();
  if (!status)
    status = LLVM::ConstantOp::create(builder, loc, intType, 0);
  LLVM::ReturnOp::create(builder, loc, status);
  return program;
}

static void buildMain(OpBuilder &builder, LLVM::LLVMFuncOp program) {
  Location loc = program.getLoc();
  Type intType = builder.getI32Type();
  Type pointerType = builder.getType<LLVM::LLVMPointerType>();
  auto main = LLVM::LLVMFuncOp::create(
      builder, loc, "main",
      LLVM::LLVMFunctionType::get(intType, {intType, pointerType}));
  builder.setInsertionPointToStart(main.addEntryBlock(builder));
  auto address = LLVM::AddressOfOp::create(builder, loc, program);
  Value status =
      RuntimeBuilder(builder, address)
          .call("hpfRunMain",
                {main.getArgument(0), main.getArgument(1), address}, intType);
  LLVM::ReturnOp::create(builder, loc, status);
}

namespace {
struct WrapMainPass : hpf::impl::WrapMainPassBase<WrapMainPass> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    auto body = symbols.lookup<LLVM::LLVMFuncOp>("main");
    if (!isProgram(body))
      return;
    if (failed(symbols.renameToUnique(body, {})))
      return signalPassFailure();
    body.setLinkage(LLVM::Linkage::Internal);

    auto builder = OpBuilder::atBlockEnd(getOperation().getBody());
    buildMain(builder, buildProgram(builder, body));
  }
};
} // namespace
