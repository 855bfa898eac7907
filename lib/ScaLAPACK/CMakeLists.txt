add_library(hpf_scalapack SHARED
  Add.cpp
  Call.cpp
  Kernels.cpp
  Redistribute.cpp
  Submatrix.cpp)
target_link_libraries(hpf_scalapack PRIVATE HPFRuntime)

# Lazy binding lets mpirun and shells start with the library preloaded, though
# they have no BLACS.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
target_link_options(hpf_scalapack PRIVATE
  LINKER:--version-script=${exports} LINKER:-z,lazy)
set_target_properties(hpf_scalapack PROPERTIES LINK_DEPENDS ${exports})

# Kernels.cpp numbers the processors in this order.
set(processors x86-64 x86-64-v3 x86-64-v4)
set(letters s d c z)
set(kinds Real Real Complex Complex)
set(reals f32 f64 f32 f64)
foreach(level RANGE 2)
  list(GET processors ${level} processor)
  set(sources)
  foreach(letter kind REAL IN ZIP_LISTS letters kinds reals)
    set(SUFFIX ${letter}${level})
    configure_file(${kind}.mlir.in ${SUFFIX}.mlir)
    list(APPEND sources ${SUFFIX}.mlir)
  endforeach()
  add_custom_command(OUTPUT ${processor}.o
    COMMAND hpfc -c ${sources} -o ${processor}.o -march=${processor}
            -fno-processor-check
    DEPENDS hpfc ${sources})
  target_sources(hpf_scalapack PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/${processor}.o)
endforeach()
