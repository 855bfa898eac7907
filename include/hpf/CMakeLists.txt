add_subdirectory(Dialect/HPF/IR)
add_subdirectory(Dialect/HPF/Transforms)
add_subdirectory(Conversion/HPFToLLVM)
add_subdirectory(Conversion/BlockCyclic)
