! Solves a sparse system by conjugate gradients.
!
! Style: the matrix has the same number of entries in each row and reaches the
! vector through an index array, in an INDEPENDENT loop.
!
! Usage: cg [N ITERATIONS]

module sparse
  implicit none
  integer, parameter :: dp = kind(1d0), width = 7
  integer :: n = 3000
  real(dp), allocatable :: entries(:, :)
  integer, allocatable :: columns(:, :)
  !hpf$ distribute (*, block) :: entries, columns
contains

  ! A symmetric, diagonally dominant matrix: each unknown is coupled to those
  ! at three distances around a ring.
  subroutine build_matrix
    integer :: offsets(width), i, k, j

    offsets = [0, -1, 1, -37, 37, -n / 7, n / 7]
    allocate (entries(width, n), columns(width, n))
    !hpf$ independent, new(k, j)
    do i = 1, n
      do k = 1, width
        j = modulo(i - 1 + offsets(k), n) + 1
        columns(k, i) = j
        entries(k, i) = merge(6.0_dp, -1 + mod(i + j, 5) / 100.0_dp, k == 1)
      end do
    end do
  end subroutine

  subroutine multiply(x, y)
    real(dp), intent(in) :: x(n)
    real(dp), intent(out) :: y(n)
    !hpf$ distribute (block) :: x, y
    real(dp) :: total
    integer :: i, k

    !hpf$ independent, new(k, total), on home(y(i))
    do i = 1, n
      total = 0
      do k = 1, width
        total = total + entries(k, i) * x(columns(k, i))
      end do
      y(i) = total
    end do
  end subroutine
end module

program cg
  use sparse
  use iso_fortran_env, only: error_unit, int64
  implicit none
  real(dp), allocatable, dimension(:) :: x, r, p, q
  !hpf$ distribute x(block)
  !hpf$ align (i) with x(i) :: r, p, q
  real(dp) :: alpha, rho, previous
  integer :: iterations = 20, i, k
  integer(int64) :: start, finish, rate
  character(200) :: command

  if (command_argument_count() > 0) then
    call get_command(command)
    read (command(index(command, ' '):), *) n, iterations
  end if
  call build_matrix
  allocate (x(n), r(n), p(n), q(n))
  x = 0
  forall (i = 1:n) r(i) = mod(i, 11) - 3
  p = r
  rho = dot_product(r, r)

  call system_clock(start, rate)
  do k = 1, iterations
    call multiply(p, q)
    alpha = rho / dot_product(p, q)
    x = x + alpha * p
    r = r - alpha * q
    previous = rho
    rho = dot_product(r, r)
    p = r + rho / previous * p
    if (mod(k, 5) == 0) &
      print '(a, i4, a, es12.4)', 'iteration', k, '  residual', sqrt(rho)
  end do
  call system_clock(finish)
  print '(a, es16.8)', 'largest unknown', maxval(x)
  write (error_unit, '(a, f10.4)') 'seconds', real(finish - start) / rate
end program
