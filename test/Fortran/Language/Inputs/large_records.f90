! A record of 128 MB passes through rank 0, whose peak memory must not grow.
program large_records
  implicit none
  integer, parameter :: n = 4000
  real(8), allocatable :: a(:, :)
  !hpf$ distribute a(*, block)
  integer :: i, j, before

  allocate (a(n, n))
  forall (i = 1:n, j = 1:n) a(i, j) = i + n * j
  before = peak_megabytes()

  open (10, status='scratch', form='unformatted')
  write (10) a
  rewind (10)
  a = 0
  read (10) a
  call report('sequential')

  open (10, status='scratch', access='direct', recl=8 * n * n)
  write (10, rec=1) a
  a = 0
  read (10, rec=1) a
  call report('direct')

  open (10, status='scratch', access='stream')
  write (10) a
  a = 0
  read (10, pos=1) a
  call report('stream')

contains

  subroutine report(access)
    character(*), intent(in) :: access
    logical :: is_small
    close (10)
    is_small = peak_megabytes() - before < 48
    print '(a, l2, a, l2)', access, a(n, n) == n + n * n .and. a(7, 9) == 7 + 9 * n, &
      ' within 48 MB', is_small
  end subroutine

  integer function peak_megabytes()
    character(80) :: line
    open (11, file='/proc/self/status', action='read')
    line = ''
    do while (line(1:6) /= 'VmHWM:')
      read (11, '(a)') line
    end do
    close (11)
    read (line(8:), *) peak_megabytes
    peak_megabytes = peak_megabytes / 1024
  end function
end program
