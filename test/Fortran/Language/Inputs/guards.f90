! Subscripts that a mask protects, and vector subscripts in input.
program guards
  implicit none
  integer, parameter :: n = 6
  integer :: a(n, n), d(n), places(n), picks(3), i, j, status
  logical :: inner
  character(40) :: line = '11 12 13 14 15 16 17 18 19'
  !hpf$ distribute a(block, cyclic)
  !hpf$ distribute (block) :: d, places

  forall (i = 1:n, j = 1:n) a(i, j) = i - 2 * j
  forall (i = 1:n) d(i) = i * i
  forall (i = 1:n) places(i) = n + 1 - i
  do j = 1, n
    inner = j < n
    forall (i = 1:n, j > 1) a(i, j) = a(i, j - 1) + d(j - 1)
    forall (i = 1:n, i > 1 .and. j < n) a(i, j + 1) = a(i - 1, j) + d(j + 1)
    forall (i = 1:n, inner) d(i) = d(i) + a(places(i), j + 1)
    forall (i = 1:n, i < j) a(i, j) = a(i, j - 1) - d(j - 1)
    forall (i = 1:n, j * i <= n) d(i) = d(j * i) + d(n + 1 - j * i)
  end do
  print *, a, d

  picks = [5, 1, 3]
  read (line, *) d(picks), a(picks, 2:3)
  print *, a, d
  read (line, *, iostat=status) a(4, places), (d(picks(i:i)), i = 2, 3)
  print *, a, d, status
  open (10, status='scratch', form='unformatted')
  write (10) a
  rewind 10
  read (10) d(places)
  print *, d
end program
