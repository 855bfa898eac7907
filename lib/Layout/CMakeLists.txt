add_library(HPFLayout STATIC
  Arithmetic.cpp
  DeltaTable.cpp
  Dimension.cpp
  Grid.cpp
  Lattice.cpp
  LoopBody.cpp
  Mapping.cpp
  Moves.cpp
  Operands.cpp
  Pattern.cpp
  Pieces.cpp
  Planning.cpp
  Programs.cpp
  Section.cpp
  Sets.cpp
  WindowCutter.cpp
  )
