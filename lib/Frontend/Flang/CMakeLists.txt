add_library(HPFFlang STATIC
  Analysis.cpp
  OneProgram.cpp
  Outlining.cpp
  Scopes.cpp
  Source.cpp
  Translation.cpp)
target_link_libraries(HPFFlang PRIVATE HPFUsesFIR HPFDirectives
  flangFrontend flangPasses FortranLower FortranSemantics FortranParser
  FortranDecimal FortranUtils FIRCodeGen FIRCodeGenDialect FIRTransforms
  HLFIRTransforms FlangOpenMPTransforms FIROpenACCAnalysis FIROpenACCSupport
  FIROpenACCTransforms FIROpenMPSupport quadmath)

# The headers of Flang's semantics are valid in no standard after C++17.
set_target_properties(HPFFlang PROPERTIES CXX_STANDARD 17)

# Fortran::parser::SourceFile::Open, which Source.cpp observes.
string(CONCAT open_symbol _ZN7Fortran6parser10SourceFile4OpenE
  NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEERN4llvm11raw_ostreamE)
set_source_files_properties(Source.cpp PROPERTIES
  COMPILE_DEFINITIONS HPF_OPEN_SYMBOL="${open_symbol}")
target_link_libraries(HPFFlang INTERFACE -Wl,--wrap=${open_symbol})
