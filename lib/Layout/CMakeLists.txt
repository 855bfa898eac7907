add_library(HPFLayout STATIC
  Arithmetic.cpp
  DeltaTable.cpp
  Dimension.cpp
  Lattice.cpp
  Mapping.cpp
  Pieces.cpp
  Section.cpp
  Sets.cpp
  )
