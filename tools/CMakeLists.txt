add_subdirectory(hpf-opt)
