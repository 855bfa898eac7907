# Flang's CMake package needs all of Clang's; its libraries are plain archives.
add_library(HPFUsesFIR INTERFACE)
target_link_directories(HPFUsesFIR INTERFACE ${LLVM_LIBRARY_DIR})
target_compile_definitions(HPFUsesFIR INTERFACE FLANG_LITTLE_ENDIAN=1)
target_link_libraries(HPFUsesFIR INTERFACE HPFUsesMLIR
  FIRBuilder HLFIRDialect FIRAnalysis FIRSupport FIRDialect FIRDialectSupport
  CUFDialect CUFAttrs MIFDialect FortranEvaluate FortranSupport)

add_subdirectory(Conversion)
add_subdirectory(Directives)
add_subdirectory(Flang)
add_subdirectory(Runtime)

add_hpf_library(HPFFrontend Frontend.cpp
  LINK HPFDirectives HPFFlang $<LINK_ONLY:HPFFromHLFIR>)
