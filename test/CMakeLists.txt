configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_test(NAME lit
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR})

add_executable(hpf-run-cases Execution/Inputs/hpf-run-cases.cpp)
target_link_libraries(hpf-run-cases PRIVATE HPFHost mlir_float16_utils
  $<LINK_LIBRARY:WHOLE_ARCHIVE,HPFBlas>)
