add_hpf_tool(hpf-flang hpf-flang.cpp
  LINK HPFDriver HPFFrontend HPFSourceOptions)
target_link_options(hpf-flang PRIVATE -Wl,--gc-sections)
set_source_files_properties(hpf-flang.cpp PROPERTIES COMPILE_DEFINITIONS
  HPF_FLANG_MODULES="${LLVM_INSTALL_PREFIX}/include/flang")

# Not part of the tool, but of every program that it compiles.
add_dependencies(hpf-flang HPFFortranRuntime)
