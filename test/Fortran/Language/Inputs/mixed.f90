! Distributed arrays beside the rest of the language.
module helpers
  type t
    real :: c, v(3)
    real, allocatable :: h(:)
  end type
contains
  function twice(x) result(y)
    real :: x(:), y(size(x))
!hpf$ distribute x(block)
    y = 2*x
  end function
  subroutine opt(x, o, s, w)
    real :: x(:), w(*)
    real, optional :: o(:), s
!hpf$ distribute x(cyclic)
    do i = 1, size(x)
      if (present(o)) x(i) = x(i) + o(i)
      if (present(s)) x(i) = x(i) * s
      x(i) = x(i) + w(i)
    end do
    call inner
  contains
    subroutine inner
      x = x + 1
    end subroutine
  end subroutine
  elemental subroutine bump(x, k)
    real, intent(inout) :: x
    integer, intent(in) :: k
    x = x + k
  end subroutine
end module
program mixed
  use helpers
  real :: a(9), b(9), r(18)
  complex(8) :: z(9)
  type(t) :: p, q(9)
  logical(1) :: l(9)
  character(80) :: text
!hpf$ distribute (block) :: a, z, l
!hpf$ distribute b(cyclic)
  r = [(i, i=1,18)]; p%c = 2; p%v = 3; p%h = r(1:9); q%c = 4
  a = p%h * p%c + q%c
  do i = 1, 9
    b(i) = p%h(i) + p%c
  end do
  b = twice(a) + b
  call opt(a, w=r); call opt(b, r(::2), 2., r)
  call bump(a, 3)
  z%re = a; z%im = 1
  l = z%re > 20
  q%c = a
  write (text, '(9f8.1)') a
  read (text, *) b(9:1:-1)
  do while (sum(a) > 100)
    a = a / 2
  end do
  select case (int(a(1)))
  case (1:); a(2) = abs(z(1) * z(2)**2)
  end select
  print *, a, b, z, l, q%c, maxval(a, a < 0), size(a(2:)), sum(a, dim=1)
end
