module storage
  implicit none
  integer, allocatable :: g(:, :), h(:)
  integer :: primes(6) = [2, 3, 5, 7, 11, 13]
!hpf$ distribute g(cyclic, block)
!hpf$ distribute (block) :: h, primes
contains
  subroutine remapped(x, y)
    integer :: x(0:)
    integer, optional :: y(:)
!hpf$ distribute (cyclic) :: x, y
    x = x + lbound(x, 1) + 1
    if (present(y)) y(1) = x(0)
  end subroutine

  subroutine inherited(x)
    integer :: x(:, :)
!hpf$ inherit x
    x = 2 * x
  end subroutine

  recursive integer function fold(x, n) result(total)
    integer :: n, x(n), half(n / 2)
!hpf$ distribute (block) :: x, half
    total = x(1)
    if (n == 1) return
    half = x(1:n-1:2) + x(2:n:2)
    total = total + fold(half, n / 2) + sum(half)
  end function

  subroutine grow(x)
    integer, allocatable :: x(:)
!hpf$ distribute x(block)
    if (allocated(x)) deallocate(x)
    allocate(x(-1:3))
    x = 4
  end subroutine

  ! Uses the array by name while its dummy is a part of it.
  subroutine both_names(x)
    integer :: x(2)
    x(1) = 100
    primes(6) = primes(5) + 1
    x(2) = primes(6)
  end subroutine
end module

subroutine in_sequence(x, n)
  integer :: n, x(n)
!hpf$ distribute x(block)
  x = -x
end subroutine

subroutine in_common
  integer :: c(8), count
  common /shared/ count, c
!hpf$ distribute c(cyclic)
  c(count) = sum(c)
end subroutine
