# A host loads functions that hpfc compiled, and lends them its runtime.
add_library(HPFHost INTERFACE)
target_include_directories(HPFHost INTERFACE host)
target_link_libraries(HPFHost INTERFACE
  $<LINK_LIBRARY:WHOLE_ARCHIVE,HPFRuntime> MPI::MPI_C ${CMAKE_DL_LIBS})
target_link_options(HPFHost INTERFACE LINKER:--export-dynamic)

find_library(SCALAPACK_LIBRARY NAMES scalapack-openmpi scalapack REQUIRED)

add_executable(hpf-bench
  host/Datatypes.cpp
  host/Job.cpp
  host/Measure.cpp
  host/Method.cpp
  host/ScaLAPACK.cpp
  host/Transposition.cpp
  host/Workload.cpp
  host/hpf-bench.cpp)
target_link_libraries(hpf-bench PRIVATE HPFHost ${SCALAPACK_LIBRARY})

add_executable(hpf-bench-intrinsics host/hpf-bench-intrinsics.cpp)
target_compile_options(hpf-bench-intrinsics PRIVATE -march=native)
target_link_libraries(hpf-bench-intrinsics PRIVATE HPFHost
  $<LINK_LIBRARY:WHOLE_ARCHIVE,HPFBlas> ${SCALAPACK_LIBRARY})

add_executable(hpf-bench-compute compute/hpf-bench-compute.cpp)
target_link_libraries(hpf-bench-compute PRIVATE HPFHost)

add_executable(hpf-bench-scalapack scalapack/hpf-bench-scalapack.cpp)
target_include_directories(hpf-bench-scalapack PRIVATE host)
target_link_libraries(hpf-bench-scalapack PRIVATE MPI::MPI_C
  ${SCALAPACK_LIBRARY})
set(HPF_COSTA "" CACHE PATH "Where COSTA is installed, to include it as a peer")
if(HPF_COSTA)
  target_compile_definitions(hpf-bench-scalapack PRIVATE HPF_HAS_COSTA)
  target_compile_options(hpf-bench-scalapack PRIVATE
    -idirafter ${HPF_COSTA}/include)
  # Through a link in the build, so that its folder's own MPI is not loaded.
  set(costa ${CMAKE_CURRENT_BINARY_DIR}/libcosta.so)
  file(CREATE_LINK ${HPF_COSTA}/lib/libcosta.so ${costa} SYMBOLIC)
  target_link_libraries(hpf-bench-scalapack PRIVATE ${costa})
  set_property(TARGET hpf-bench-scalapack APPEND PROPERTY INSTALL_RPATH
    ${CMAKE_CURRENT_BINARY_DIR})
endif()

add_executable(hpf-bench-stencil stencils/hpf-bench-stencil.cpp)
target_link_libraries(hpf-bench-stencil PRIVATE HPFHost)
