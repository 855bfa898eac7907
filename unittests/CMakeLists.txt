find_package(GTest REQUIRED)

# add_hpf_unittest(<name> <source>... LINK <library>...)
function(add_hpf_unittest name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${ARG_LINK})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests)
  add_test(NAME ${name} COMMAND ${name})
endfunction()

add_hpf_unittest(HPFStrategyTests
  Layout/DeltaTableTest.cpp
  Layout/SetsTest.cpp
  LINK HPFLayout)

add_hpf_unittest(HPFLayoutTests
  Layout/PatternTest.cpp
  Layout/ProgramsTest.cpp
  Layout/SectionTest.cpp
  LINK HPFLayout)

add_hpf_unittest(HPFAnalysisTests
  Analysis/DependenceTestsTest.cpp
  LINK HPFAnalysis)

add_hpf_unittest(HPFRuntimeTests
  Runtime/ScaleTest.cpp
  LINK HPFRuntime)

# add_hpf_fuzzer(<name> <library> <source>...) makes a libFuzzer program, with
# an instrumented copy of the library's sources. Only Clang can build it.
function(add_hpf_fuzzer name library)
  get_target_property(sources ${library} SOURCES)
  get_target_property(directory ${library} SOURCE_DIR)
  list(TRANSFORM sources PREPEND ${directory}/)
  list(FILTER sources EXCLUDE REGEX "/(Printing|MappingFile).cpp")
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN} ${sources})
  add_dependencies(${name} hpf-headers)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr)
  target_compile_options(${name} PRIVATE ${sanitizers} -fno-sanitize-recover=all)
  target_link_options(${name} PRIVATE ${sanitizers})
  target_link_libraries(${name} PRIVATE HPFUsesMLIR)
endfunction()

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_hpf_fuzzer(hpf-fuzz-dialect HPFDialect
    Dialect/DialectFuzzer.cpp ../lib/Driver/Nesting.cpp)
  target_link_libraries(hpf-fuzz-dialect PRIVATE HPFLayout)
  target_precompile_headers(hpf-fuzz-dialect PRIVATE
    <mlir/Dialect/Arith/IR/Arith.h> <mlir/IR/DialectImplementation.h>
    <mlir/IR/PatternMatch.h>)
  if(HPF_ENABLE_FORTRAN)
    add_hpf_fuzzer(hpf-fuzz-directives HPFDirectives
      Frontend/DirectiveFuzzer.cpp)
    target_include_directories(hpf-fuzz-directives PRIVATE ../lib/Frontend)
  endif()
endif()
