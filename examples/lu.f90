! Solves a dense system by LU factorisation with partial pivoting.
!
! Style: columns dealt out cyclically, so that all ranks stay busy as the matrix
! shrinks, and FORALL for the update.
!
! Usage: lu [N]

module dense
  implicit none
  integer, parameter :: dp = kind(1d0)
contains

  subroutine factor(a, pivots)
    real(dp), intent(inout) :: a(:, :)
    integer, intent(out) :: pivots(:)
    real(dp) :: row(size(a, 2)), column(size(a, 1))
    !hpf$ distribute a(*, cyclic)
    !hpf$ align row(j) with a(*, j)
    integer :: n, i, j, k

    n = size(a, 1)
    do k = 1, n
      pivots(k) = k - 1 + maxloc(abs(a(k:n, k)), dim=1)
      row = a(pivots(k), :)
      a(pivots(k), :) = a(k, :)
      a(k, :) = row
      a(k+1:n, k) = a(k+1:n, k) / row(k)
      column(k+1:n) = a(k+1:n, k)
      forall (j = k+1:n, i = k+1:n) a(i, j) = a(i, j) - column(i) * row(j)
    end do
  end subroutine

  subroutine solve(a, pivots, x)
    real(dp), intent(in) :: a(:, :)
    integer, intent(in) :: pivots(:)
    real(dp), intent(inout) :: x(:)
    !hpf$ distribute a *(*, cyclic)
    integer :: n, k

    n = size(x)
    do k = 1, n
      if (pivots(k) /= k) x([k, pivots(k)]) = x([pivots(k), k])
    end do
    do k = 1, n
      x(k+1:n) = x(k+1:n) - x(k) * a(k+1:n, k)
    end do
    do k = n, 1, -1
      x(k) = x(k) / a(k, k)
      x(1:k-1) = x(1:k-1) - x(k) * a(1:k-1, k)
    end do
  end subroutine

  ! A hash, so that the matrix is the same for every compiler.
  pure real(dp) function coefficient(i, j)
    integer, intent(in) :: i, j
    integer, parameter :: long = selected_int_kind(18)
    integer(long), parameter :: prime = 1000003
    integer(long) :: h

    h = mod(7919_long * i + 104729_long * j, prime)
    h = mod(h * h + i, prime)
    coefficient = real(mod(h * h + j, prime), dp) / prime - 0.5_dp
  end function
end module

program lu
  use dense
  use iso_fortran_env, only: error_unit, int64
  implicit none
  real(dp), allocatable :: a(:, :), x(:)
  !hpf$ distribute a(*, cyclic)
  integer, allocatable :: pivots(:)
  real(dp) :: magnitude
  integer :: n = 70, i, j
  integer(int64) :: start, finish, rate
  character(20) :: argument

  if (command_argument_count() > 0) then
    call get_command_argument(1, argument)
    read (argument, *) n
  end if
  allocate (a(n, n), x(n), pivots(n))
  forall (i = 1:n, j = 1:n) a(i, j) = coefficient(i, j)
  ! With this right side every unknown is 1.
  x = sum(a, dim=2)

  call system_clock(start, rate)
  call factor(a, pivots)
  call solve(a, pivots, x)
  call system_clock(finish)

  magnitude = 0
  !hpf$ independent, reduction(magnitude)
  do i = 1, n
    magnitude = magnitude + log(abs(a(i, i)))
  end do
  print '(a, 8i5)', 'first pivots', pivots(:min(n, 8))
  print '(a, es16.8)', 'logarithm of the determinant', magnitude
  print '(a, l2)', 'solved', maxval(abs(x - 1)) < 1e-6_dp
  write (error_unit, '(a, f10.4)') 'seconds', real(finish - start) / rate
end program
