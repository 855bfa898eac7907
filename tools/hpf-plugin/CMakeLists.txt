add_library(HPFPlugin MODULE)
hpf_use_mlir(HPFPlugin Plugin.cpp LINK HPFDriver)

# The symbol for exports would make the precompiled header unusable.
set_target_properties(HPFPlugin PROPERTIES PREFIX "" DEFINE_SYMBOL "")
