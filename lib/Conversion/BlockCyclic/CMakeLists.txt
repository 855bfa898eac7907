add_hpf_library(HPFBlockCyclic
  Emitter.cpp
  ExpandToNest.cpp
  LowerBlockCyclic.cpp
  LowerForOwned.cpp
  SectionValues.cpp

  Auto/Auto.cpp
  Auto/Kernels.cpp
  Compute/Combiner.cpp
  Compute/Expression.cpp
  Compute/Folds.cpp
  Compute/Groups.cpp
  Compute/Kernel.cpp
  Compute/LowerCompute.cpp
  Compute/Updates.cpp
  Compute/Windows.cpp
  LinearAlgebraic/Frame.cpp
  LinearAlgebraic/IBM.cpp
  LinearAlgebraic/Mines.cpp
  LinearAlgebraic/Polyhedron.cpp
  Resolution/RTR.cpp
  SetTheoretic/Sets.cpp
  TableDriven/DeltaTables.cpp
  LINK HPFAnalysis HPFTransforms)
