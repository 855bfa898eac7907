add_hpf_library(HPFToLLVM
  HPFToLLVM.cpp
  LowerHintedLoops.cpp
  RankOpsToLLVM.cpp
  RuntimeBuilder.cpp
  StatementOpsToLLVM.cpp
  WrapMain.cpp
  LINK HPFDialect)
