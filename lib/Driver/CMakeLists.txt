add_hpf_library(HPFDriver
  Registration.cpp
  LINK HPFBlockCyclic HPFToLLVM HPFTransforms)
