! FORALL with pure functions of whole rows and columns.
program pure_functions
  implicit none
  integer, parameter :: n = 7
  integer :: a(n, n), b(n, 0:n), c(n, 3, n), v(n), i, j, k
  !hpf$ distribute (*, block) :: a, b
  !hpf$ distribute c(*, *, cyclic)
  !hpf$ distribute v(block)

  forall (i = 1:n, j = 1:n) a(i, j) = i * j + mod(j, 3)
  b = 1
  c = 2
  i = -1
  j = -2
  forall (j = 1:n) v(j) = span(a(:, j))
  forall (j = n:1:-2) a(:, j) = reversed(a(:, j)) + v(j)
  print *, a, v
  forall (j = 1:n, v(j) > 12)
    b(:, j) = reversed(a(:, j))
    v(j) = span(b(2:, j))
  end forall
  forall (k = 1:3, j = 1:n) c(:, k, j) = reversed(b(:, j)) * k
  forall (i = 1:n) v(i) = v(i) + span(a(i, :))
  print *, b, c, v, i, j
contains
  pure integer function span(x)
    integer, intent(in) :: x(:)
    span = x(size(x)) - x(1)
  end function

  pure function reversed(x)
    integer, intent(in) :: x(:)
    integer :: reversed(size(x))
    reversed = x(size(x):1:-1)
  end function
end program
