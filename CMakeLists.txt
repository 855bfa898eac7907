cmake_minimum_required(VERSION 4.4)

set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type")

project(hpf VERSION 0.1.0 LANGUAGES C CXX)

include(CheckSourceCompiles)
check_source_compiles(CXX [[
  #include <version>
  static_assert(_GLIBCXX_RELEASE >= 16);
  int main() {}]] HPF_HAS_GCC_16)
if(NOT HPF_HAS_GCC_16)
  unset(HPF_HAS_GCC_16 CACHE)
  message(FATAL_ERROR "hpf needs GCC 16, or Clang 22 with GCC 16's C++ "
    "library, but ${CMAKE_CXX_COMPILER} has an older or another library")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# The build folder has the layout of an installed tree. A path of its own would
# be padded with empty entries, which stand for the working directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Without this sloppiness ccache refuses whatever uses a precompiled header.
set(CMAKE_CXX_COMPILER_LAUNCHER
    env CCACHE_SLOPPINESS=pch_defines,time_macros ccache
    CACHE STRING "Command that wraps the C++ compiler")

# CMAKE_POSITION_INDEPENDENT_CODE would give executables -fPIE, and they could
# not share the libraries' precompiled header.
add_compile_options(-fPIC -fno-semantic-interposition -Wall -Wextra)

option(HPF_SANITIZE "Use AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
if(HPF_SANITIZE)
  # hpfc links its programs with the same flag.
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -fsanitize=address,undefined")
  add_link_options(-fsanitize=address,undefined)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize=vptr
    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -g1)
endif()

find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
set(CMAKE_LINKER_TYPE LLD)
add_link_options(-B${LLVM_TOOLS_BINARY_DIR})
find_library(HPF_FLANG_FRONTEND flangFrontend HINTS ${LLVM_LIBRARY_DIR})
include(CMakeDependentOption)
cmake_dependent_option(HPF_ENABLE_FORTRAN "Build the Fortran front end" ON
  HPF_FLANG_FRONTEND OFF)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS C)
add_compile_definitions(OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

include_directories(include ${PROJECT_BINARY_DIR}/include)
include(cmake/AddHPF.cmake)
enable_testing()

add_subdirectory(include/hpf)
add_subdirectory(lib)
add_subdirectory(tools)
add_subdirectory(python)
option(HPF_INCLUDE_TESTS "Build the tests and benchmarks" ON)
if(HPF_INCLUDE_TESTS)
  add_subdirectory(benchmarks)
  add_subdirectory(test)
  add_subdirectory(unittests)
endif()

include(cmake/Install.cmake)
include(cmake/Package.cmake)
