add_hpf_library(HPFToLLVM
  HPFToLLVM.cpp
  RuntimeBuilder.cpp
  StatementOpsToLLVM.cpp
  WrapMain.cpp
  LINK HPFDialect)
