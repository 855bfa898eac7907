add_hpf_tool(hpfc hpfc.cpp LINK HPFDriver)

# Not part of hpfc, but of every program that it links.
add_dependencies(hpfc HPFBlas HPFRuntime)
