# The style sheet becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Render/Style.css)
file(READ Render/Style.css style)
file(CONFIGURE OUTPUT Style.inc CONTENT "R\"css(@style@)css\"" @ONLY)

add_hpf_library(HPFExplain
  Analysis/AutoPlan.cpp
  Analysis/Enumeration.cpp
  Analysis/Ownership.cpp
  Analysis/Traffic.cpp
  Program/Arguments.cpp
  Program/Describe.cpp
  Program/Evaluator.cpp
  Program/Program.cpp
  Program/Sources.cpp
  Program/Values.cpp
  Render/Charts.cpp
  Render/Html.cpp
  Render/Maps.cpp
  Render/Page.cpp
  Render/Strategies.cpp
  Statement.cpp
  LINK HPFBlockCyclic)
target_include_directories(HPFExplain PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
