add_hpf_tool(hpfc hpfc.cpp LINK HPFDriver)

# Not part of hpfc, but of every program that it links.
if(TARGET HPFRuntime)
  add_dependencies(hpfc HPFRuntime)
endif()
