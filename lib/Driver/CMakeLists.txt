add_hpf_library(HPFDriver
  Registration.cpp
  LINK HPFToLLVM HPFTransforms)
