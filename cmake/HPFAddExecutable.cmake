# hpf_add_executable(<name> <source>... [STRATEGY <name>] [OPTIONS <flag>...]
#                    [DEPENDS <file>...])
#
# Adds an executable. hpfc compiles its MLIR and Fortran sources with OPTIONS,
# and again when one of them or of DEPENDS changes. CMake compiles the others.
function(hpf_add_executable name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" STRATEGY "OPTIONS;DEPENDS")
  if(DEFINED ARG_STRATEGY)
    list(APPEND ARG_OPTIONS --strategy=${ARG_STRATEGY})
  endif()

  add_executable(${name})
  target_link_libraries(${name} PRIVATE HPF::Program)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)

  set(inputs)
  foreach(source IN LISTS ARG_UNPARSED_ARGUMENTS)
    string(TOLOWER "${source}" lower)
    if(lower MATCHES "\\.(mlir|hpf|f|for|ftn|f77|f90|f95|f03|f08|f18)$")
      cmake_path(ABSOLUTE_PATH source NORMALIZE)
      list(APPEND inputs "${source}")
    else()
      target_sources(${name} PRIVATE "${source}")
    endif()
  endforeach()
  if(NOT inputs)
    return()
  endif()

  # One command, as a Fortran file needs the modules before it. They go to the
  # working directory, which two executables must not share.
  set(directory "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.hpf")
  file(MAKE_DIRECTORY "${directory}")
  add_custom_command(OUTPUT "${directory}/${name}.o"
    COMMAND HPF::hpfc -c ${ARG_OPTIONS} ${inputs} -o ${name}.o
    DEPENDS HPF::hpfc ${inputs} ${ARG_DEPENDS}
    WORKING_DIRECTORY "${directory}"
    COMMENT "Compiling ${name} with hpfc"
    VERBATIM)
  target_sources(${name} PRIVATE "${directory}/${name}.o")
endfunction()
