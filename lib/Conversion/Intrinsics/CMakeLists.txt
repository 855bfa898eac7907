add_hpf_library(HPFIntrinsics
  CallbackBuilder.cpp
  IndirectKernels.cpp
  LowerIntrinsics.cpp
  ProductKernels.cpp
  LINK HPFDialect HPFToLLVM)
