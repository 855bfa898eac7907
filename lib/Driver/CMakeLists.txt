# What hpfc links into a program beside the runtime. MLIR's runner utilities
# load all of LLVM, so only a program that calls them depends on them. The
# same goes for BLAS.
separate_arguments(HPF_LINK_FLAGS UNIX_COMMAND
  "${CMAKE_EXE_LINKER_FLAGS} ${MPI_C_LINK_FLAGS}")
list(APPEND HPF_LINK_FLAGS ${MPI_C_LIBRARIES}
  -L${LLVM_LIBRARY_DIR} -Wl,-rpath,${LLVM_LIBRARY_DIR} -Wl,--as-needed
  -lmlir_float16_utils -lmlir_c_runner_utils -lmlir_runner_utils
  -lHPFBlas ${HPF_OPENBLAS})
if(HPF_ENABLE_FORTRAN)
  find_library(HPF_FLANG_RUNTIME flang_rt.runtime REQUIRED HINTS
    ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/${LLVM_HOST_TRIPLE})
  list(APPEND HPF_LINK_FLAGS ${HPF_FLANG_RUNTIME})
endif()
configure_file(${PROJECT_SOURCE_DIR}/include/hpf/Driver/Config.h.in
  ${PROJECT_BINARY_DIR}/include/hpf/Driver/Config.h @ONLY)

add_hpf_library(HPFDriver
  Compiler.cpp
  Diagnostics.cpp
  Linker.cpp
  Pipeline.cpp
  Process.cpp
  ProcessorCheck.cpp
  Registration.cpp
  Target.cpp
  LINK HPFBlockCyclic HPFExplain HPFIntrinsics HPFShard HPFStencils HPFToLLVM
       HPFTransforms)
