add_hpf_library(HPFAnalysis
  Aliasing.cpp
  DependenceTests.cpp
  Dependences.cpp
  LinearExpr.cpp
  LINK HPFDialect)
