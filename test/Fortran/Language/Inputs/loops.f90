! Whatever is here runs in parallel. The values are exact in any order.
program loops
  implicit none
  integer, parameter :: n = 13
  real(8) :: a(n, n), b(n, n), c(n, 0:n), x(n), y(n), work(n), s, t
  real(8), allocatable :: old(:), new(:)
  integer :: i, j, k, step
!hpf$ distribute (*, block) :: a, b
!hpf$ distribute c(cyclic, *)
!hpf$ distribute (block) :: x, y, old, new

  do j = 1, n
    do i = 1, n
      a(i, j) = mod(5 * i + 3 * j, 7)
      b(i, j) = 0
      c(i, j) = i - j
    end do
    x(j) = j
    c(j, 0) = 1
  end do
  print *, 'final indices', i, j

  do step = 1, 3
    do j = 2, n - 1
      do i = 2, n - 1
        b(i, j) = a(i - 1, j) + a(i + 1, j) - a(i, j - 1) + a(i, j + 1)
      end do
    end do
    a(2:n-1, 2:n-1) = b(2:n-1, 2:n-1)
  end do
  print *, 'stencil', a

  s = 0
  t = -1
  do j = n, 1, -2
    do i = 1, j
      if (a(i, j) > 0) s = s + a(i, j)
      t = max(t, b(i, j))
    end do
  end do
  print *, 'reductions', s, t

  do j = 1, n
    do i = 2, n
      a(i, j) = a(i, j) - a(i - 1, j)
    end do
  end do
  do i = 1, n
    do j = 1, n
      c(i, j) = c(i, j) + c(i, j - 1)
      b(i, j) = c(i, j)
    end do
  end do
  print *, 'recurrences', a, b

!hpf$ independent, new(work)
  do j = 1, n
    work = a(:, j)
    call reverse(work, b(:, j))
  end do
  do j = 1, n
    s = 0
    do k = 1, n
      s = s + b(k, j) * work_of(k)
    end do
    y(j) = s
  end do
  do concurrent (i = 1:n)
    x(i) = y(i) + work_of(i)
  end do
  print *, 'calls', x

  do j = 1, n
    s = 0
    do k = 1, n
      s = s + b(k, j) * x(mod(k * j, n) + 1)
    end do
    y(j) = s
  end do
  allocate(old(n), new(n))
  old = y
  do k = n, n + 1
    do step = 1, 2
      new = cshift(old, 1) - old
      old = new
    end do
    deallocate(new)
  end do
  print *, 'vectors', y, old
contains
  pure subroutine reverse(from, to)
    real(8), intent(in) :: from(:)
    real(8), intent(out) :: to(:)
    to = from(size(from):1:-1)
  end subroutine
  pure real(8) function work_of(index)
    integer, intent(in) :: index
    work_of = 2 * index
  end function
end program
