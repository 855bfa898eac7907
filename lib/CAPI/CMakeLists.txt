# libhpf.so holds the runtime, the compiler and the core of MLIR's C API, which
# libMLIR.so lacks. Naming that archive's file leaves out its dependencies.
add_library(hpf SHARED)
hpf_use_mlir(hpf Compiler.cpp Dialect.cpp)
set_property(TARGET hpf PROPERTY INTERFACE_LINK_LIBRARIES MPI::MPI_C)
get_target_property(mlir_c_api MLIRCAPIIR LOCATION)
target_link_libraries(hpf PRIVATE HPFJit
  $<LINK_LIBRARY:WHOLE_ARCHIVE,${mlir_c_api}>)
target_include_directories(hpf SYSTEM INTERFACE ${MLIR_INCLUDE_DIRS})
target_link_options(hpf PRIVATE LINKER:--no-undefined LINKER:-Bsymbolic-functions)
