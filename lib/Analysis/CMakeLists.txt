add_hpf_library(HPFAnalysis
  Aliasing.cpp
  DependenceTests.cpp
  Dependences.cpp
  LinearExpr.cpp
  Speculation.cpp
  LINK HPFDialect)
