C     A shallow-water model on a periodic grid.
C
C     Style: Fortran 77 in fixed form, with COMMON blocks from an
C     included file and labelled DO loops.
C
C     Compile with -DNX=..., -DNY=... or -DNSTEPS=... for another size.
#ifndef NX
#define NX 48
#endif
#ifndef NY
#define NY 40
#endif
#ifndef NSTEPS
#define NSTEPS 60
#endif

      PROGRAM SHALLOW
      IMPLICIT NONE
#include "shallow.inc"
      INTEGER STEP
      INTEGER*8 START, FINISH, RATE

      CALL INIT
      CALL SYSTEM_CLOCK(START, RATE)
      DO 10 STEP = 1, NSTEPS
         CALL FLUX
         CALL UPDATE
         IF (MOD(STEP, NSTEPS / 3) .EQ. 0) CALL REPORT(STEP)
   10 CONTINUE
      CALL SYSTEM_CLOCK(FINISH)
      WRITE (0, '(A, F10.4)') 'seconds', REAL(FINISH - START) / RATE
      END

C     Vortices in water of nearly even depth.
      SUBROUTINE INIT
      IMPLICIT NONE
#include "shallow.inc"
      DOUBLE PRECISION DI, DJ
      INTEGER I, J

      DT = 0.02D0
      DI = 8 * ATAN(1D0) / M
      DJ = 8 * ATAN(1D0) / N
      DO 20 J = 1, N + 1
         DO 10 I = 1, M + 1
            H(I,J) = 1 + 0.05D0 * (COS(2*DI*(I-1)) + COS(2*DJ*(J-1)))
            U(I,J) = -0.2D0 * SIN(DI*(I-1)) * COS(DJ*(J-1))
            V(I,J) = 0.2D0 * COS(DI*(I-1)) * SIN(DJ*(J-1))
   10    CONTINUE
   20 CONTINUE
      END

C     Mass fluxes FU and FV, energy E and potential vorticity Z.
      SUBROUTINE FLUX
      IMPLICIT NONE
#include "shallow.inc"
      INTEGER I, J

CHPF$ INDEPENDENT, NEW(I)
      DO 10 J = 1, N
      DO 10 I = 1, M
         FU(I+1,J) = 0.5D0 * (H(I+1,J) + H(I,J)) * U(I+1,J)
         FV(I,J+1) = 0.5D0 * (H(I,J+1) + H(I,J)) * V(I,J+1)
         E(I,J) = H(I,J) + 0.25D0 * (U(I+1,J)**2 + U(I,J)**2
     &                             + V(I,J+1)**2 + V(I,J)**2)
         Z(I+1,J+1) = 4 * (V(I+1,J+1) - V(I,J+1)
     &                   - U(I+1,J+1) + U(I+1,J))
     &              / (H(I,J) + H(I+1,J) + H(I,J+1) + H(I+1,J+1))
   10 CONTINUE

      DO 20 J = 1, N
         FU(1,J) = FU(M+1,J)
         FV(M+1,J+1) = FV(1,J+1)
         E(M+1,J) = E(1,J)
         Z(1,J+1) = Z(M+1,J+1)
   20 CONTINUE
      DO 30 I = 1, M + 1
         FU(I,N+1) = FU(I,1)
         FV(I,1) = FV(I,N+1)
         E(I,N+1) = E(I,1)
         Z(I,1) = Z(I,N+1)
   30 CONTINUE
      END

C     One step forward in time.
      SUBROUTINE UPDATE
      IMPLICIT NONE
#include "shallow.inc"
      INTEGER I, J

      DO 10 J = 1, N
      DO 10 I = 1, M
         U(I+1,J) = U(I+1,J) + DT * (E(I,J) - E(I+1,J)
     &      + 0.125D0 * (Z(I+1,J+1) + Z(I+1,J))
     &      * (FV(I+1,J+1) + FV(I,J+1) + FV(I,J) + FV(I+1,J)))
         V(I,J+1) = V(I,J+1) + DT * (E(I,J) - E(I,J+1)
     &      - 0.125D0 * (Z(I+1,J+1) + Z(I,J+1))
     &      * (FU(I+1,J+1) + FU(I,J+1) + FU(I,J) + FU(I+1,J)))
         H(I,J) = H(I,J) - DT * (FU(I+1,J) - FU(I,J)
     &                         + FV(I,J+1) - FV(I,J))
   10 CONTINUE

      DO 20 J = 1, N
         U(1,J) = U(M+1,J)
         V(M+1,J+1) = V(1,J+1)
         H(M+1,J) = H(1,J)
   20 CONTINUE
      DO 30 I = 1, M + 1
         U(I,N+1) = U(I,1)
         V(I,1) = V(I,N+1)
         H(I,N+1) = H(I,1)
   30 CONTINUE
      END

      SUBROUTINE REPORT(STEP)
      IMPLICIT NONE
#include "shallow.inc"
      INTEGER STEP, I, J
      DOUBLE PRECISION MASS, ENERGY

      MASS = 0
      ENERGY = 0
CHPF$ INDEPENDENT, NEW(I), REDUCTION(MASS, ENERGY)
      DO 10 J = 1, N
      DO 10 I = 1, M
         MASS = MASS + H(I,J)
         ENERGY = ENERGY + H(I,J) * (U(I,J)**2 + V(I,J)**2)
   10 CONTINUE
      WRITE (6, 100) STEP, MASS, ENERGY, H(M/3,N/3)
  100 FORMAT ('step', I5, '  mass', 1PE15.7, '  energy', E15.7,
     &        '  probe', E15.7)
      END
