add_hpf_library(HPFToLLVM
  HPFToLLVM.cpp
  RankOpsToLLVM.cpp
  RuntimeBuilder.cpp
  StatementOpsToLLVM.cpp
  WrapMain.cpp
  LINK HPFDialect)
