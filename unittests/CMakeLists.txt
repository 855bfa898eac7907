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

if(HPF_ENABLE_FORTRAN)
  # The fuzzer needs its own, instrumented copy of the parser.
  get_target_property(directive_sources HPFDirectives SOURCES)
  list(TRANSFORM directive_sources PREPEND ../lib/Frontend/Directives/)
  list(FILTER directive_sources EXCLUDE REGEX "Printing|MappingFile")
  add_executable(hpf-fuzz-directives EXCLUDE_FROM_ALL
    Frontend/DirectiveFuzzer.cpp ${directive_sources})
  target_include_directories(hpf-fuzz-directives PRIVATE ../lib/Frontend)
  target_compile_options(hpf-fuzz-directives PRIVATE
    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -UNDEBUG)
  target_link_options(hpf-fuzz-directives PRIVATE
    -fsanitize=fuzzer,address,undefined)
  target_link_libraries(hpf-fuzz-directives PRIVATE HPFUsesMLIR)
endif()

add_hpf_unittest(HPFRuntimeTests
  Runtime/ScaleTest.cpp
  LINK HPFRuntime)
