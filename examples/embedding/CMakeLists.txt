# A project of its own, which uses an installed hpf:
#
#   cmake -S examples/embedding -B squares -DCMAKE_PREFIX_PATH=/opt/hpf
#   cmake --build squares
#   mpirun -n 3 squares/jit 1000
#   mpirun -n 3 squares/ahead-of-time

cmake_minimum_required(VERSION 4.4)
project(embedding LANGUAGES C CXX)

find_package(HPF 0.1 REQUIRED)

# Builds hpf ops, and compiles them as it runs.
add_executable(jit jit.cpp)
target_link_libraries(jit PRIVATE HPF::Jit)

# A C program that calls a function written in the dialect.
hpf_add_executable(ahead-of-time host.c squares.mlir)
