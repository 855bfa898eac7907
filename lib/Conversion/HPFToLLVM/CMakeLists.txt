add_hpf_library(HPFToLLVM
  ComputeOpsToLLVM.cpp
  HPFToLLVM.cpp
  LowerHintedLoops.cpp
  RankOpsToLLVM.cpp
  RuntimeBuilder.cpp
  StatementOpsToLLVM.cpp
  StencilOpsToLLVM.cpp
  WideExtrema.cpp
  WrapMain.cpp
  LINK HPFDialect)
