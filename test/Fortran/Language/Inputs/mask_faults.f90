! The number of arguments chooses the fault.
program mask_faults
  implicit none
  integer :: a(6, 6), x(6), y(6), i, j, k
  !hpf$ distribute a(block, block)
  !hpf$ distribute (block) :: x, y
  k = command_argument_count()
  a = 1
  x = 1
  y = 2
  forall (i = 1:6, i > 1 .or. k == 1) x(i) = y(i - 1)
  forall (i = 1:6, j = 1:6, j < 6 .or. a(i, j) == k - 1) a(i, j + 1) = a(i, j)
  forall (i = 1:6, y(i) < k) x(i) = y(k - 9)
  print *, sum(x), sum(a)
end program
