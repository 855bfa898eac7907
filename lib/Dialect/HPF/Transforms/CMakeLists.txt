add_subdirectory(Loops)

add_hpf_library(HPFTransforms
  CheckConstants.cpp
  ExpandStatements.cpp
  Partition.cpp
  LINK HPFDialect HPFLoops)
