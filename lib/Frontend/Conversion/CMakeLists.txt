add_library(HPFFromHLFIR STATIC
  Conversion.cpp)
target_link_libraries(HPFFromHLFIR PUBLIC HPFUsesFIR HPFTransforms)
add_dependencies(HPFFromHLFIR hpf-headers)
target_precompile_headers(HPFFromHLFIR PRIVATE
  <flang/Optimizer/Builder/FIRBuilder.h>
  <flang/Optimizer/Builder/HLFIRTools.h>
  <flang/Optimizer/HLFIR/HLFIROps.h>
  <llvm/ADT/TypeSwitch.h>
  <mlir/Dialect/Complex/IR/Complex.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>)
