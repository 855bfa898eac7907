add_library(HPFFromHLFIR STATIC
  Calls.cpp
  Checks.cpp
  CommonBlocks.cpp
  Conversion.cpp
  Emitter.cpp
  Entities.cpp
  Fallback.cpp
  Lifetimes.cpp
  Liveness.cpp
  Normalize.cpp
  Outline.cpp
  OwnedLoops.cpp
  Program.cpp
  Warnings.cpp
  Kernels/Assignments.cpp
  Kernels/Clipping.cpp
  Kernels/ControlFlow.cpp
  Kernels/DeclaredType.cpp
  Kernels/Expressions.cpp
  Kernels/Intrinsics.cpp
  Kernels/Kernel.cpp
  Kernels/Reductions.cpp
  Kernels/Scalars.cpp
  Kernels/StatementBuilder.cpp
  Kernels/Thunks.cpp
  Kernels/Views.cpp)
target_link_libraries(HPFFromHLFIR PUBLIC HPFUsesFIR HPFTransforms)
add_dependencies(HPFFromHLFIR hpf-headers)
target_precompile_headers(HPFFromHLFIR PRIVATE
  <flang/Optimizer/Builder/FIRBuilder.h>
  <flang/Optimizer/Builder/HLFIRTools.h>
  <flang/Optimizer/HLFIR/HLFIROps.h>
  <llvm/ADT/TypeSwitch.h>
  <mlir/Dialect/Complex/IR/Complex.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/Math/IR/Math.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>)
