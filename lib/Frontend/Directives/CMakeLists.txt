add_hpf_library(HPFDirectives
  Extensions.cpp
  MappingFile.cpp
  Mappings.cpp
  Namespace.cpp
  Nesting.cpp
  Numbers.cpp
  Outline.cpp
  Parser.cpp
  Printing.cpp
  Resolver.cpp
  SourceForm.cpp
  TermParser.cpp
  LINK HPFLayout)
