add_hpf_library(HPFStencils
  Attempt.cpp
  Colouring.cpp
  FormStencils.cpp
  Fuse.cpp
  Staleness.cpp
  Statements.cpp
  LINK HPFAnalysis HPFDialect)
