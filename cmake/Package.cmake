# `cpack` in the build folder makes a Debian package of the installed tree.

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The hpf developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "compiler for block-cyclically distributed arrays")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "An MLIR dialect and a compiler that turn statements on distributed arrays
into MPI programs, with their libraries, headers and CMake package.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)

# dpkg finds the libraries that the binaries load. The list has what hpfc runs
# and links, and what the CMake package looks for.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends clang-22 lld-22 llvm-22-dev libmlir-22-dev mlir-22-tools
  libopenblas-dev libopenmpi-dev openmpi-bin)
if(HPF_ENABLE_FORTRAN)
  list(APPEND depends flang-22 libflang-22-dev)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3, python3-mpi4py, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, libscalapack-openmpi-dev")

include(CPack)
