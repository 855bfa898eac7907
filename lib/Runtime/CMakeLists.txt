add_library(HPFRuntime STATIC
  Array.cpp
  Buffers.cpp
  Compute/Computation.cpp
  Compute/ComputePlan.cpp
  Compute/Placement.cpp
  Context.cpp
  Elements.cpp
  Exchange.cpp
  ExchangePlan.cpp
  Lines.cpp
  MPITransport.cpp
  Main.cpp
  Node.cpp
  PlanCache.cpp
  Play.cpp
  Settings.cpp
  SharedPool.cpp
  Side.cpp
  Slices.cpp
  Statement.cpp
  Statistics.cpp
  Sweep.cpp
  Tables.cpp
  Tiling.cpp
  Transport.cpp
  )
target_link_libraries(HPFRuntime PUBLIC HPFLayout MPI::MPI_C)
