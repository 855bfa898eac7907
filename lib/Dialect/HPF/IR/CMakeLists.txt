add_hpf_library(HPFDialect
  Canonicalization.cpp
  ComputeOps.cpp
  ComputeSyntax.cpp
  HPFAttributes.cpp
  HPFDialect.cpp
  HPFTypes.cpp
  IntrinsicOps.cpp
  PartOps.cpp
  RankOps.cpp
  StatementOps.cpp
  StencilOps.cpp
  Subscripts.cpp
  Temporaries.cpp
  Syntax.cpp
  LINK HPFLayout)
