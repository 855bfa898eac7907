add_hpf_library(HPFTransforms
  CheckConstants.cpp
  ExpandStatements.cpp
  LINK HPFDialect)
