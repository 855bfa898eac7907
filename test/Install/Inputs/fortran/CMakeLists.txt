cmake_minimum_required(VERSION 4.4)
project(fortran LANGUAGES NONE)

find_package(HPF REQUIRED COMPONENTS Fortran)
hpf_add_executable(total field.f90 main.F90 STRATEGY lsu OPTIONS -DSTEP=3)
