! Solves the heat equation in a periodic box with three-dimensional FFTs.
!
! Style: pure procedures transform the planes that a rank holds, and a FORALL
! transposes the array to make the third dimension local.
!
! Usage: fft [NX NY NZ STEPS], where the extents are powers of two.

module transforms
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: pi = acos(-1.0_dp)
contains

  ! Transforms each row of a plane, by decimation in time.
  pure subroutine transform_rows(rows, n, plane, direction)
    integer, intent(in) :: rows, n, direction
    complex(dp), intent(inout) :: plane(rows, 0:n-1)
    complex(dp) :: twiddle, saved(rows)
    integer :: i, j, k, half

    j = 0
    do i = 1, n - 1
      half = n / 2
      do while (j >= half)
        j = j - half
        half = half / 2
      end do
      j = j + half
      if (i < j) then
        saved = plane(:, i)
        plane(:, i) = plane(:, j)
        plane(:, j) = saved
      end if
    end do

    half = 1
    do while (half < n)
      do k = 0, half - 1
        twiddle = exp(cmplx(0, direction * pi * k / half, dp))
        do i = k, n - 1, 2 * half
          saved = twiddle * plane(:, i + half)
          plane(:, i + half) = plane(:, i) - saved
          plane(:, i) = plane(:, i) + saved
        end do
      end do
      half = 2 * half
    end do
  end subroutine

  pure subroutine transform_plane(nx, ny, plane, direction)
    integer, intent(in) :: nx, ny, direction
    complex(dp), intent(inout) :: plane(nx, ny)
    complex(dp) :: turned(ny, nx)

    call transform_rows(nx, ny, plane, direction)
    turned = transpose(plane)
    call transform_rows(ny, nx, turned, direction)
    plane = transpose(turned)
  end subroutine

  pure integer function wave_number(i, n)
    integer, intent(in) :: i, n
    wave_number = min(i - 1, n - i + 1)
  end function
end module

program fft
  use transforms
  use iso_fortran_env, only: error_unit, int64
  implicit none
  ! The field is u(x, y, z). Its spectrum is s(x, z, y), and w a copy to work on.
  complex(dp), allocatable, dimension(:, :, :) :: u, s, w
  !hpf$ distribute (*, *, block) :: u, s
  !hpf$ align w with s
  real(dp), parameter :: decay = 1e-2_dp
  integer :: nx = 16, ny = 8, nz = 32, steps = 3, i, j, k, step
  integer(int64) :: start, finish, rate
  character(200) :: command

  if (command_argument_count() > 0) then
    call get_command(command)
    read (command(index(command, ' '):), *) nx, ny, nz, steps
  end if
  allocate (u(nx, ny, nz), s(nx, nz, ny), w(nx, nz, ny))
  forall (k = 1:nz, j = 1:ny, i = 1:nx) &
    u(i, j, k) = cmplx(mod(i * j + 3 * k, 17), mod(i + j * k, 5), dp)

  call system_clock(start, rate)
  !hpf$ independent
  do k = 1, nz
    call transform_plane(nx, ny, u(:, :, k), -1)
  end do
  forall (k = 1:nz, j = 1:ny, i = 1:nx) s(i, k, j) = u(i, j, k)
  !hpf$ independent
  do j = 1, ny
    call transform_rows(nx, nz, s(:, :, j), -1)
  end do
  s = s / size(s)

  do step = 1, steps
    forall (j = 1:ny, k = 1:nz, i = 1:nx) s(i, k, j) = s(i, k, j) / (1 + decay &
      * (wave_number(i, nx)**2 + wave_number(j, ny)**2 + wave_number(k, nz)**2))
    w = s
    !hpf$ independent
    do j = 1, ny
      call transform_rows(nx, nz, w(:, :, j), 1)
    end do
    forall (k = 1:nz, j = 1:ny, i = 1:nx) u(i, j, k) = w(i, k, j)
    !hpf$ independent
    do k = 1, nz
      call transform_plane(nx, ny, u(:, :, k), 1)
    end do
    print '(a, i3, a, es15.7, a, 2es15.7)', 'step', step, '  energy', &
      sum(real(u)**2 + aimag(u)**2), '  probe', u(2, 3, nz - 1)
  end do
  call system_clock(finish)
  write (error_unit, '(a, f10.4)') 'seconds', real(finish - start) / rate
end program
