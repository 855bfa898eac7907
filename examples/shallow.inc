C     The state of shallow.F: height H and velocities U and V on a
C     staggered grid, and their fluxes. The last row and column repeat
C     the first.
      INTEGER M, N
      PARAMETER (M = NX, N = NY)
      DOUBLE PRECISION H, U, V, FU, FV, E, Z, DT
      COMMON /STATE/ H(M+1,N+1), U(M+1,N+1), V(M+1,N+1)
      COMMON /FLUXES/ FU(M+1,N+1), FV(M+1,N+1), E(M+1,N+1), Z(M+1,N+1)
      COMMON /STEPS/ DT
CHPF$ TEMPLATE GRID(M+1,N+1)
CHPF$ DISTRIBUTE GRID(*,BLOCK)
CHPF$ ALIGN WITH GRID :: H, U, V,
CHPF$*                   FU, FV, E, Z
