! The sweeps of peers.c, in plain Fortran.

subroutine heat(l, m, n, origin, sweep, a, b, c) bind(c)
  use iso_c_binding
  integer(c_long), value :: l, m, n, origin, sweep
  real(c_double) :: a(l), b(l), c(l)
  b(2:l-1) = a(2:l-1) + 0.25d0 * (a(1:l-2) - 2 * a(2:l-1) + a(3:l))
end

subroutine relax(l, m, n, origin, sweep, a, b, c) bind(c)
  use iso_c_binding
  integer(c_long), value :: l, m, n, origin, sweep
  real(c_double) :: a(l, m), b(l, m), c(l, m)
  integer(c_long) :: i, j
  do j = 2, m - 1
    do i = 2 + mod(origin + j + sweep, 2_c_long), l - 1, 2
      a(i, j) = 0.25d0 * (a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1))
    end do
  end do
end

subroutine blur(l, m, n, origin, sweep, a, b, c) bind(c)
  use iso_c_binding
  integer(c_long), value :: l, m, n, origin, sweep
  real(c_double) :: a(l, m), b(l, m), c(l, m)
  integer(c_long) :: i, j
  do j = 2, m - 1
    do i = 2, l - 1
      b(i, j) = 0.25d0 * a(i, j) &
        + 0.125d0 * (a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1)) &
        + 0.0625d0 * (a(i-1, j-1) + a(i+1, j-1) + a(i-1, j+1) + a(i+1, j+1))
    end do
  end do
end

subroutine diffuse(l, m, n, origin, sweep, a, b, c) bind(c)
  use iso_c_binding
  integer(c_long), value :: l, m, n, origin, sweep
  real(c_double) :: a(l, m, n), b(l, m, n), c(l, m, n)
  integer(c_long) :: i, j, k
  do k = 2, n - 1
    do j = 2, m - 1
      do i = 2, l - 1
        b(i, j, k) = 0.25d0 * a(i, j, k) + 0.125d0 * (a(i-1, j, k) &
          + a(i+1, j, k) + a(i, j-1, k) + a(i, j+1, k) + a(i, j, k-1) &
          + a(i, j, k+1))
      end do
    end do
  end do
end

subroutine wave(l, m, n, origin, sweep, a, b, c) bind(c)
  use iso_c_binding
  integer(c_long), value :: l, m, n, origin, sweep
  real(c_double) :: a(l, m), b(l, m), c(l, m), near, far
  integer(c_long) :: i, j
  do j = 3, m - 2
    do i = 3, l - 2
      near = a(i-1, j) + a(i+1, j) + a(i, j-1) + a(i, j+1)
      far = a(i-2, j) + a(i+2, j) + a(i, j-2) + a(i, j+2)
      b(i, j) = 2 * a(i, j) - b(i, j) &
        + c(i, j) * (0.16d0 * near - 0.01d0 * far - 0.6d0 * a(i, j))
    end do
  end do
end
