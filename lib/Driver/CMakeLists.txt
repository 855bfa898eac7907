# What hpfc links into a program beside the runtime. MLIR's runner utilities
# load all of LLVM, so only a program that calls them depends on them. The
# same goes for BLAS.
separate_arguments(HPF_LINK_FLAGS UNIX_COMMAND
  "${CMAKE_EXE_LINKER_FLAGS} ${MPI_C_LINK_FLAGS}")
list(APPEND HPF_LINK_FLAGS -B${LLVM_TOOLS_BINARY_DIR} ${MPI_C_LIBRARIES}
  -L${LLVM_LIBRARY_DIR} -Wl,-rpath,${LLVM_LIBRARY_DIR} -Wl,--as-needed
  -lmlir_float16_utils -lmlir_c_runner_utils -lmlir_runner_utils
  -lHPFBlas ${HPF_OPENBLAS})
if(HPF_ENABLE_FORTRAN)
  find_library(HPF_FLANG_RUNTIME flang_rt.runtime REQUIRED HINTS
    ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/${LLVM_HOST_TRIPLE})
  list(APPEND HPF_LINK_FLAGS ${HPF_FLANG_RUNTIME})
endif()
# These may say where the C++ library is, and suit this compiler alone.
separate_arguments(HPF_CXX_FLAGS UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
set(HPF_HAS_FORTRAN false)
if(HPF_ENABLE_FORTRAN)
  set(HPF_HAS_FORTRAN true)
endif()
configure_file(${PROJECT_SOURCE_DIR}/include/hpf/Driver/Config.h.in
  ${PROJECT_BINARY_DIR}/include/hpf/Driver/Config.h @ONLY)

add_hpf_library(HPFDriver
  Compiler.cpp
  Diagnostics.cpp
  Linker.cpp
  LinkWarnings.cpp
  Nesting.cpp
  Pipeline.cpp
  Process.cpp
  ProcessorCheck.cpp
  Registration.cpp
  Target.cpp
  LINK HPFBlockCyclic HPFExplain HPFIntrinsics HPFShard HPFStencils HPFToLLVM
       HPFTransforms)

# A move kernel takes longer to compile than most statements, so the JIT comes
# with one for each size of element and of vector.
add_library(HPFMoveKernels STATIC)
set_target_properties(HPFMoveKernels PROPERTIES LINKER_LANGUAGE C)
foreach(BITS 8 16 32 64 128)
  configure_file(MoveKernels.mlir.in copy${BITS}.mlir @ONLY)
  list(APPEND copies copy${BITS}.mlir)
endforeach()
function(hpf_add_move_kernels processor sources)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${processor}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND hpfc -c ${sources} -o ${object} -march=${processor}
            -fno-processor-check
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-objcopy ${object} ${ARGN} --wildcard
            --globalize-symbol=hpf.move.* --localize-symbol=copy.*
    DEPENDS hpfc ${sources} VERBATIM)
  target_sources(HPFMoveKernels PRIVATE ${object})
endfunction()
foreach(processor x86-64 x86-64-v3 x86-64-v4)
  hpf_add_move_kernels(${processor} "${copies}")
endforeach()
hpf_add_move_kernels(cannonlake copy8.mlir
  --redefine-sym=hpf.move.1.64=hpf.move.1.64.vbmi)

# Compiled code finds the runtime among the symbols of what links this.
add_hpf_library(HPFJit Jit.cpp LINK HPFDriver)
# Without TARGET_NAME the installed package would not add its namespace.
target_link_libraries(HPFJit INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,\
$<TARGET_NAME:HPFRuntime>,$<TARGET_NAME:HPFBlas>,$<TARGET_NAME:HPFMoveKernels>>")
target_link_options(HPFJit INTERFACE LINKER:--export-dynamic)
