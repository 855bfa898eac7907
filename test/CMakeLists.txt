configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_test(NAME lit
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR})

add_executable(hpf-run-cases Execution/Inputs/hpf-run-cases.cpp)
target_link_libraries(hpf-run-cases PRIVATE HPFHost mlir_float16_utils
  $<LINK_LIBRARY:WHOLE_ARCHIVE,HPFBlas>)

add_executable(hpf-call-scalapack ScaLAPACK/Inputs/hpf-call-scalapack.cpp)
target_include_directories(hpf-call-scalapack PRIVATE
  ${PROJECT_SOURCE_DIR}/benchmarks/host)
target_link_libraries(hpf-call-scalapack PRIVATE MPI::MPI_C
  ${SCALAPACK_LIBRARY})
