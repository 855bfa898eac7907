add_library(HPFLayout STATIC
  Arithmetic.cpp
  DeltaTable.cpp
  Dimension.cpp
  Lattice.cpp
  LoopBody.cpp
  Mapping.cpp
  Moves.cpp
  Pattern.cpp
  Pieces.cpp
  Programs.cpp
  Section.cpp
  Sets.cpp
  WindowCutter.cpp
  )
