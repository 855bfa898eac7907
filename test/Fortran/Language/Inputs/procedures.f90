! Calls what another file defines, and does what has no parallel form.
program procedures
  use storage
  implicit none
  integer :: a(6, 4), r(5), i, status, c(8), count, d(10)
  integer, allocatable :: plain(:), other(:)
  real :: noise(9)
  common /shared/ count, c
!hpf$ distribute a(block, cyclic)
!hpf$ distribute (block) :: c, d, other, noise
!hpf$ dynamic d

  a = reshape([(i, i = 1, 24)], shape(a))
  r = 1
  call remapped(a(2, :))
  call remapped(a(5:1:-2, 3), r)
  call inherited(a(1:6:2, 2:))
  print *, 'dummies', a, r
  call in_sequence(a(1, 2), 6)
  call in_sequence(a(4, 3), 5)
  call in_sequence(a(1:2, :), 8)
  print *, 'sequences', a, fold(a, 16), fold(a(:, 1) + 1, 4)

  allocate(g(0:3, 5), stat=status)
  g = 3
  h = sum(g, 1) + primes(2:)
  h = h(2:4)
  allocate(other, source=h)
  call move_alloc(other, h)
  print *, 'allocatables', status, h, allocated(other)
  call grow(h)
  call grow(plain)
  call replace(h)
  g = a
  print *, 'reallocated', lbound(h), h, plain, shape(g), g(6, 4)
  deallocate(g)

  call both_names(primes(2))
  c = 1
  count = 3
  call in_common
  print *, 'static', primes, c

  d = [(i * i, i = 1, 10)]
!hpf$ redistribute d(cyclic(3))
  do i = 2, 10
    d(i) = d(i) + d(i - 1) / 2
    if (d(i) > 60) exit
  end do
  associate (part => d(2:8:2))
    part = part + part(1)
  end associate
  print *, 'elements', d
  print *, 'gathered', pack(d, d > 20), findloc(d, 1), (d(i), i = 1, 3)

  open (10, status='scratch', form='unformatted')
  write (10) a, d(9:1:-2)
  rewind 10
  read (10) a(6:1:-1, :), d(1), d(3:5)
  call random_number(noise)
  print *, 'files', a, d, noise
contains
  subroutine replace(x)
    integer, allocatable :: x(:)
    x = [x, d(1:0), 9]
  end subroutine
end program
