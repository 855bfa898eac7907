# What hpfc links into a program beside the runtime. MLIR's runner utilities
# load all of LLVM, so only a program that calls them depends on them. The
# same goes for BLAS.
separate_arguments(HPF_LINK_FLAGS UNIX_COMMAND
  "${CMAKE_EXE_LINKER_FLAGS} ${MPI_C_LINK_FLAGS}")
list(APPEND HPF_LINK_FLAGS ${MPI_C_LIBRARIES}
  -L${LLVM_LIBRARY_DIR} -Wl,-rpath,${LLVM_LIBRARY_DIR} -Wl,--as-needed
  -lmlir_float16_utils -lmlir_c_runner_utils -lmlir_runner_utils
  -lHPFBlas ${HPF_OPENBLAS})
configure_file(${PROJECT_SOURCE_DIR}/include/hpf/Driver/Config.h.in
  ${PROJECT_BINARY_DIR}/include/hpf/Driver/Config.h @ONLY)

add_hpf_library(HPFDriver
  Compiler.cpp
  Linker.cpp
  Pipeline.cpp
  ProcessorCheck.cpp
  Registration.cpp
  Target.cpp
  LINK HPFBlockCyclic HPFExplain HPFIntrinsics HPFStencils HPFToLLVM
       HPFTransforms)
