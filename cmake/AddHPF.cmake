# Helpers for the project's targets. Layout and Runtime do not use MLIR.

include(${LLVM_CMAKE_DIR}/TableGen.cmake)

# Everything that TableGen generates.
add_custom_target(hpf-headers)

# hpf_tablegen(<file.td> <output> <flags>...)
function(hpf_tablegen source output)
  set(LLVM_TARGET_DEFINITIONS ${source})
  tablegen(MLIR ${output} ${ARGN} EXTRA_INCLUDES ${MLIR_INCLUDE_DIRS})
  file(RELATIVE_PATH path ${PROJECT_BINARY_DIR} ${TABLEGEN_OUTPUT})
  string(MAKE_C_IDENTIFIER ${path} target)
  add_custom_target(${target} DEPENDS ${TABLEGEN_OUTPUT})
  add_dependencies(hpf-headers ${target})
endfunction()

# With a time stamp in a precompiled header, ccache would never hit.
set(HPF_PCH_OPTIONS "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

# The compiler spends its time inside LLVM, so -O3 would only slow the build.
add_library(HPFUsesMLIR INTERFACE)
target_include_directories(HPFUsesMLIR SYSTEM INTERFACE ${MLIR_INCLUDE_DIRS})
set(options $<$<CONFIG:Release>:-O1> -fno-exceptions -Wno-unused-parameter
  ${HPF_PCH_OPTIONS})
target_compile_options(HPFUsesMLIR INTERFACE "$<BUILD_INTERFACE:${options}>")
target_link_libraries(HPFUsesMLIR INTERFACE MLIR LLVM)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(HPFPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(HPFPrecompiled PRIVATE HPFUsesMLIR)
target_precompile_headers(HPFPrecompiled PRIVATE
  <llvm/ADT/TypeSwitch.h>
  <mlir/Conversion/LLVMCommon/Pattern.h>
  <mlir/Dialect/Affine/IR/AffineOps.h>
  <mlir/Dialect/Arith/IR/Arith.h>
  <mlir/Dialect/Func/IR/FuncOps.h>
  <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/MemRef/IR/MemRef.h>
  <mlir/Dialect/SCF/IR/SCF.h>
  <mlir/Dialect/Vector/IR/VectorOps.h>
  <mlir/IR/DialectImplementation.h>
  <mlir/Pass/Pass.h>
  <mlir/Pass/PassManager.h>
  <mlir/Transforms/DialectConversion.h>)

# Parsing the standard library is most of what a plain source takes to compile.
function(hpf_precompile_standard_headers target)
  target_compile_options(${target} PRIVATE ${HPF_PCH_OPTIONS})
  target_precompile_headers(${target} PRIVATE
    <algorithm> <chrono> <deque> <functional> <list> <map> <memory> <numeric>
    <optional> <ranges> <set> <span> <sstream> <unordered_map> <vector>)
endfunction()

# A definition for the whole target would make the precompiled header unusable;
# set it on the source file that needs it.
function(hpf_use_mlir target)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  target_sources(${target} PRIVATE ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${target} PUBLIC HPFUsesMLIR ${ARG_LINK})
  target_precompile_headers(${target} REUSE_FROM HPFPrecompiled)
  add_dependencies(${target} hpf-headers)
endfunction()

# add_hpf_library(<name> <source>... [LINK <library>...])
function(add_hpf_library name)
  add_library(${name} STATIC)
  hpf_use_mlir(${name} ${ARGN})
endfunction()

# add_hpf_tool(<name> <source>... [LINK <library>...])
function(add_hpf_tool name)
  add_executable(${name})
  hpf_use_mlir(${name} ${ARGN})
endfunction()
