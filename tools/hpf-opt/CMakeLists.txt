add_hpf_tool(hpf-opt hpf-opt.cpp LINK HPFDriver)
