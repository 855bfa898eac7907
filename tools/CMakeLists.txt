add_subdirectory(hpf-opt)
add_subdirectory(hpfc)
