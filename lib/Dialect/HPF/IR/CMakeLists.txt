add_hpf_library(HPFDialect
  Canonicalization.cpp
  HPFAttributes.cpp
  HPFDialect.cpp
  HPFTypes.cpp
  RankOps.cpp
  StatementOps.cpp
  Subscripts.cpp
  Syntax.cpp
  LINK HPFLayout)
