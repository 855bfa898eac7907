add_hpf_library(HPFSourceOptions SourceOptions.cpp)

add_hpf_tool(hpfc hpfc.cpp Inputs.cpp LINK HPFDriver HPFSourceOptions)

# Not part of hpfc, but of every program that it links.
add_dependencies(hpfc HPFBlas HPFRuntime)
