add_hpf_library(HPFDialect
  Canonicalization.cpp
  HPFAttributes.cpp
  HPFDialect.cpp
  HPFTypes.cpp
  StatementOps.cpp
  Subscripts.cpp
  Syntax.cpp
  LINK HPFLayout)
