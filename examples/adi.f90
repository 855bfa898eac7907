! Diffusion on a rectangle by implicit steps in alternating directions.
!
! Style: plain DO loops. Each sweep has a recurrence along one dimension, so the
! array is redistributed to make that dimension local.
!
! Usage: adi [NX NY STEPS]

program adi
  use iso_fortran_env, only: error_unit, int64
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: courant = 0.8_dp
  real(dp), allocatable :: u(:, :), pivot(:)
  !hpf$ processors p(number_of_processors())
  !hpf$ dynamic, distribute (*, block) onto p :: u
  integer :: nx = 60, ny = 45, steps = 6, i, j, step
  integer(int64) :: start, finish, rate
  character(200) :: command

  if (command_argument_count() > 0) then
    call get_command(command)
    read (command(index(command, ' '):), *) nx, ny, steps
  end if
  allocate (u(nx, ny), pivot(max(nx, ny)))
  forall (i = 1:nx, j = 1:ny) u(i, j) = 1 + mod(i / 4 + 3 * (j / 5), 7)

  ! All lines have the same tridiagonal matrix. These are the reciprocals of its
  ! pivots.
  pivot(1) = 1 / (1 + 2 * courant)
  do i = 2, size(pivot)
    pivot(i) = 1 / (1 + 2 * courant - courant**2 * pivot(i - 1))
  end do

  call system_clock(start, rate)
  do step = 1, steps
    !hpf$ independent, new(i)
    do j = 1, ny
      u(1, j) = u(1, j) * pivot(1)
      do i = 2, nx
        u(i, j) = (u(i, j) + courant * u(i - 1, j)) * pivot(i)
      end do
      do i = nx - 1, 1, -1
        u(i, j) = u(i, j) + courant * pivot(i) * u(i + 1, j)
      end do
    end do

    !hpf$ redistribute u(block, *) onto p
    u(:, 1) = u(:, 1) * pivot(1)
    do j = 2, ny
      do i = 1, nx
        u(i, j) = (u(i, j) + courant * u(i, j - 1)) * pivot(j)
      end do
    end do
    do j = ny - 1, 1, -1
      do i = 1, nx
        u(i, j) = u(i, j) + courant * pivot(j) * u(i, j + 1)
      end do
    end do
    !hpf$ redistribute u(*, block) onto p

    if (mod(step, max(steps / 3, 1)) == 0) &
      print '(a, i4, a, es16.8, a, es16.8)', 'step', step, '  heat', sum(u), &
        '  hottest', maxval(u)
  end do
  call system_clock(finish)
  write (error_unit, '(a, f10.4)') 'seconds', real(finish - start) / rate
end program
