add_library(HPFLayout STATIC
  Arithmetic.cpp
  Dimension.cpp
  Mapping.cpp
  Section.cpp
  )
