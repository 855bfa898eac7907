add_hpf_library(HPFLoops
  Accumulation.cpp
  Convert.cpp
  Domain.cpp
  Expression.cpp
  Indirection.cpp
  LastValue.cpp
  Nests.cpp
  Normalize.cpp
  ParallelizeLoops.cpp
  PromoteScalars.cpp
  Report.cpp
  Restructure.cpp
  Schedule.cpp
  Slice.cpp
  LINK HPFAnalysis)
