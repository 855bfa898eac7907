add_hpf_library(HPFShard
  ExternalModels.cpp
  LowerShards.cpp
  LINK HPFDialect)
