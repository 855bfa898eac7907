# Wrappers around Flang's runtime. Of LLVM they use only that runtime's headers.
add_library(HPFFortranRuntime STATIC Descriptors.cpp IO.cpp Program.cpp
  Ranks.cpp RecordStream.cpp System.cpp)
set_source_files_properties(Descriptors.cpp PROPERTIES
  COMPILE_OPTIONS -std=c++17)
target_include_directories(HPFFortranRuntime PRIVATE ../../Runtime)
target_include_directories(HPFFortranRuntime SYSTEM PRIVATE
  ${LLVM_INCLUDE_DIRS})
target_compile_definitions(HPFFortranRuntime PRIVATE FLANG_LITTLE_ENDIAN=1)
target_link_libraries(HPFFortranRuntime PUBLIC HPFRuntime)
configure_file(hpf-commons.ld ${CMAKE_LIBRARY_OUTPUT_DIRECTORY} COPYONLY)

# These hold only interfaces, so they have no object code.
set(module_dir ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/hpf-modules)
file(MAKE_DIRECTORY ${module_dir})
foreach(module hpf_inquiries hpf_local_library)
  add_custom_command(OUTPUT ${module_dir}/${module}.mod
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/flang -fsyntax-only -J ${module_dir}
      ${CMAKE_CURRENT_SOURCE_DIR}/${module}.f90
    DEPENDS ${module}.f90)
  target_sources(HPFFortranRuntime PRIVATE ${module_dir}/${module}.mod)
endforeach()
