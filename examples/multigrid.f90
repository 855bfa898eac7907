! Solves Poisson's equation on a rectangle by multigrid V-cycles.
!
! Style: array syntax, with a recursive procedure whose automatic arrays are
! the coarse grids.
!
! Usage: multigrid [NX NY CYCLES], where NX and NY are powers of two.

module grids
  implicit none
  integer, parameter :: dp = kind(1d0)
contains

  ! Damped Jacobi sweeps. The right side f includes the squared mesh width.
  subroutine smooth(nx, ny, u, f, sweeps)
    integer, intent(in) :: nx, ny, sweeps
    real(dp), intent(inout) :: u(0:nx, 0:ny)
    real(dp), intent(in) :: f(0:nx, 0:ny)
    !hpf$ distribute u(*, block)
    !hpf$ align f(:, :) with u(:, :)
    integer :: sweep

    do sweep = 1, sweeps
      u(1:nx-1, 1:ny-1) = 0.2_dp * (u(1:nx-1, 1:ny-1) + f(1:nx-1, 1:ny-1) &
        + u(0:nx-2, 1:ny-1) + u(2:nx, 1:ny-1) &
        + u(1:nx-1, 0:ny-2) + u(1:nx-1, 2:ny))
    end do
  end subroutine

  subroutine find_residual(nx, ny, u, f, r)
    integer, intent(in) :: nx, ny
    real(dp), dimension(0:nx, 0:ny), intent(in) :: u, f
    real(dp), intent(out) :: r(0:nx, 0:ny)
    !hpf$ distribute u(*, block)
    !hpf$ align with u :: f, r

    r(1:nx-1, 1:ny-1) = f(1:nx-1, 1:ny-1) - 4 * u(1:nx-1, 1:ny-1) &
      + u(0:nx-2, 1:ny-1) + u(2:nx, 1:ny-1) &
      + u(1:nx-1, 0:ny-2) + u(1:nx-1, 2:ny)
    r(0:nx:nx, :) = 0
    r(:, 0:ny:ny) = 0
  end subroutine

  recursive subroutine v_cycle(nx, ny, u, f)
    integer, intent(in) :: nx, ny
    real(dp), intent(inout) :: u(0:nx, 0:ny)
    real(dp), intent(in) :: f(0:nx, 0:ny)
    real(dp) :: r(0:nx, 0:ny)
    real(dp), dimension(0:nx/2, 0:ny/2) :: e, g
    !hpf$ distribute (*, block) :: u, e
    !hpf$ align with u :: f, r
    !hpf$ align with e :: g
    integer :: mx, my

    if (min(nx, ny) <= 2) then
      call smooth(nx, ny, u, f, 8)
      return
    end if
    mx = nx / 2
    my = ny / 2
    call smooth(nx, ny, u, f, 2)
    call find_residual(nx, ny, u, f, r)

    ! Half weighting, times 4 for the doubled mesh width.
    g = 0
    g(1:mx-1, 1:my-1) = 2 * r(2:nx-2:2, 2:ny-2:2) + 0.5_dp * ( &
      r(1:nx-3:2, 2:ny-2:2) + r(3:nx-1:2, 2:ny-2:2) + &
      r(2:nx-2:2, 1:ny-3:2) + r(2:nx-2:2, 3:ny-1:2))
    e = 0
    call v_cycle(mx, my, e, g)

    ! Bilinear interpolation of the correction.
    r(0:nx:2, 0:ny:2) = e
    r(1:nx-1:2, 0:ny:2) = 0.5_dp * (e(0:mx-1, :) + e(1:mx, :))
    r(:, 1:ny-1:2) = 0.5_dp * (r(:, 0:ny-2:2) + r(:, 2:ny:2))
    u = u + r
    call smooth(nx, ny, u, f, 2)
  end subroutine
end module

program multigrid
  use grids
  use iso_fortran_env, only: error_unit, int64
  implicit none
  real(dp), allocatable, dimension(:, :) :: u, f, r
  !hpf$ distribute u(*, block)
  !hpf$ align with u :: f, r
  integer :: nx = 128, ny = 64, cycles = 5, i, j, k
  integer(int64) :: start, finish, rate
  character(200) :: command

  if (command_argument_count() > 0) then
    call get_command(command)
    read (command(index(command, ' '):), *) nx, ny, cycles
  end if
  allocate (u(0:nx, 0:ny), f(0:nx, 0:ny), r(0:nx, 0:ny))
  u = 0
  forall (i = 0:nx, j = 0:ny) f(i, j) = real(mod(7 * i + 13 * j, 31), dp) / nx

  call system_clock(start, rate)
  do k = 1, cycles
    call v_cycle(nx, ny, u, f)
    call find_residual(nx, ny, u, f, r)
    print '(a, i3, a, es12.4)', 'cycle', k, '  residual', sqrt(sum(r**2))
  end do
  call system_clock(finish)
  print '(a, es16.8)', 'centre', u(nx / 2, ny / 2)
  write (error_unit, '(a, f10.4)') 'seconds', real(finish - start) / rate
end program
