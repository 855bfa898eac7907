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
