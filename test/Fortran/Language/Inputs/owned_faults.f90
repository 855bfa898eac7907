! The number of arguments chooses the fault.
program owned_faults
  implicit none
  integer :: a(4, 6), b(4, 6), off(0:4), j
  !hpf$ distribute (*, block) :: a, b
  off = 0
  off(command_argument_count()) = 1
  a = 0
  b = 1
  do j = 1, 6 + off(4)
    ! The first section has no element unless it is the last column.
    call add_one(a(1:j / 6 * (4 + off(1)), j))
    a(1:2, j) = b(1:2 + off(2), j) + a(3:4, j) + 1
    call add_one(a(1:4:1 - off(3), j))
  end do
  print *, sum(a)
contains
  pure subroutine add_one(x)
    integer, intent(inout) :: x(:)
    x = x + 1
  end subroutine
end program
