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

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  string(CONCAT symbol _ZN4mlir6detail22FallbackTypeIDResolver
    22registerImplicitTypeIDEN4llvm9StringRefE)
  target_sources(hpf PRIVATE TraitNames.cpp)
  set_source_files_properties(TraitNames.cpp PROPERTIES
    COMPILE_DEFINITIONS HPF_REGISTER_NAME="${symbol}"
    SKIP_PRECOMPILE_HEADERS ON)
  target_link_options(hpf PRIVATE LINKER:--wrap=${symbol})
  # An older gfortran links hosts with its own libgcc_s, which lacks bfloat16.
  target_link_libraries(hpf PRIVATE gcc)
endif()
