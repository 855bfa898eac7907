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
  Intrinsics/Indirect.cpp
  Intrinsics/Intrinsic.cpp
  Intrinsics/Matmul.cpp
  Intrinsics/Router.cpp
  Intrinsics/RunCursor.cpp
  Intrinsics/Shift.cpp
  Fortran/Arguments.cpp
  Fortran/Images.cpp
  Fortran/OwnedLoops.cpp
  Fortran/Slabs.cpp
  Fortran/Variables.cpp
  Host.cpp
  Lines.cpp
  MPITransport.cpp
  Main.cpp
  Manifest.cpp
  Node.cpp
  PlanCache.cpp
  Play.cpp
  PrivatePool.cpp
  Settings.cpp
  SharedPool.cpp
  Side.cpp
  Slices.cpp
  Statement.cpp
  Statistics.cpp
  Sweep.cpp
  Tables.cpp
  Tiling.cpp
  Trace.cpp
  Transport.cpp
  Transposer.cpp

  Stencil/Cycle.cpp
  Stencil/Halo.cpp
  Stencil/HaloExchange.cpp
  Stencil/Nests.cpp
  Stencil/Stencil.cpp
  Stencil/StencilPlan.cpp
  )
target_link_libraries(HPFRuntime PUBLIC HPFLayout MPI::MPI_C)
hpf_precompile_standard_headers(HPFRuntime)

# Apart, so that only a program that multiplies matrices depends on BLAS.
find_library(HPF_OPENBLAS openblas REQUIRED)
add_library(HPFBlas STATIC Intrinsics/Blas.cpp)
target_link_libraries(HPFBlas PUBLIC ${HPF_OPENBLAS})
