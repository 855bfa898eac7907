! Whatever is here runs in parallel. The values are exact in any order.
module functions
  implicit none
  real(8) :: table(0:3) = [1, 2, 4, 8]
contains
  elemental real(8) function cube(x)
    real(8), intent(in) :: x
    cube = x**3
  end function
  pure real(8) function look_up(values, i)
    real(8), intent(in) :: values(0:)
    integer, intent(in) :: i
    look_up = values(modulo(i, 4))
  end function
end module

program statements
  use functions
  implicit none
  integer, parameter :: n = 11, m = 7
  real(8) :: a(0:n, -2:m), b(0:n, -2:m), t(-2:m, 0:n), u(n), v(n), r(n)
  integer :: ix(n), place(2), i, j, k
  integer(1) :: small(n)
  logical :: l(n)
  complex :: z(n)
!hpf$ distribute a(block, block)
!hpf$ align b(i, j) with a(i, j)
!hpf$ distribute t(*, cyclic(2))
!hpf$ distribute (cyclic(3)) :: u, l, z
!hpf$ distribute (block) :: v, ix, small

  k = 2 + command_argument_count()
  forall (i = 0:n, j = -2:m) a(i, j) = mod(7 * i + 3 * j, 13)
  b = 1
  b(1:n-1, :) = a(0:n-2, :) + 2 * a(2:n, :) - b(1:n-1, :)
  t = transpose(b)
  print *, 'sections', t
  u = [(i * i, i = 1, n)]
  r = u(n:1:-1)
  v = cube(r) - a(1:, k)
  u(1:n-1:k) = u(2:n:k)
  print *, 'mixed', u, v, r

  b = cshift(a, 1, 1) + cshift(a, -k, 2)
  a = eoshift(b, k, 5d0, 2) - spread(a(:, 0), 2, m + 3)
  print *, 'shifts', a, matmul(u, a(1:, 1:3))

  l = u > 20
  where (l)
    u = u - 30
  elsewhere (u > 5)
    u = -v
  elsewhere
    u = cshift(u, 1)
  end where
  print *, 'where', u, l

  print *, 'reductions', sum(a), maxval(abs(b), a > 0), minval(v(3:2)), &
    count(l), all(u < 90), dot_product(u, v), minloc(u, 1)
  place = maxloc(a)
  print *, 'dimensions', place, sum(a, 1), maxloc(b, 2), any(a > 9, 2)

  forall (i = 1:n) ix(i) = mod(i * 4, n) + 1
  v = u(ix)
  u(ix) = v + 1
  forall (i = 1:m) a(i, i) = v(ix(i))
  print *, 'indirect', u, v, sum(a)

  forall (i = 0:n, j = -2:m, i > 0 .and. a(i, j) > 0)
    a(i, j) = a(i - 1, j)
    b(i, j) = look_up(table, i + j)
  end forall
  forall (j = 1:m)
    forall (i = 1:j) a(i, j) = a(j, i)
    u(j) = sum(b(:, j))
  end forall
  forall (j = 1:3) b(:, j) = a(:, j + 1) * j
  print *, 'forall', a, b, u

  z = cmplx(u, 1)
  z = z * conjg(z) + z / 2
  small = int(mod(abs(u), 50d0), 1)
  print *, 'kinds', z, sum(z), merge(small, 0_1, l)
end program
