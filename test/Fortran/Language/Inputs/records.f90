program records
  implicit none
  integer, parameter :: n = 700000
  real(8), allocatable :: a(:)
  integer :: k(5, 6), i, j, status, number, length
  !hpf$ distribute a(cyclic(100))
  !hpf$ distribute k(block, cyclic)
  character(100) :: message
  character(4) :: word
  character(13), parameter :: orders(2) = ['little_endian', 'big_endian   ']

  allocate (a(n))
  do number = 1, 2
    call fill
    open (10, file='data', form='unformatted', status='replace', convert=orders(number))
    write (10) 'head'
    write (10) 7, k, 'four', a, 9_2
    write (10) (k(:, j), j = 1, 6, 2), a(3:2)
    write (10, iostat=status) k(2, :)
    inquire (10, size=length)
    print *, 'size', length, status
    backspace (10)
    call clear
    read (10) k(2, :)
    call show('backspace')
    read (10, iostat=status) k
    print *, 'end', status
    rewind (10)
    read (10)
    call clear
    read (10) i, k, word, a(n:2:-1)
    call show(word)
    read (10, iostat=status, iomsg=message) k
    print *, 'short', status
    read (10) i
    print *, 'next', i
    close (10)
    call dump

    ! A record in the middle becomes the last.
    call fill
    open (10, file='data', form='unformatted', status='old', convert=orders(number))
    read (10) word
    write (10) k
    write (10) 5
    write (10) k(1, :)
    endfile (10)
    rewind (10)
    read (10) word
    write (10) k(:, 2:3)
    close (10)
    call dump
  end do

  open (10, file='data', access='direct', recl=130, status='replace')
  write (10, rec=3) k, 1
  inquire (10, nextrec=number)
  write (10, rec=1) k(:, 4)
  write (10, rec=2) 8
  print *, 'next record', number
  write (10, rec=5, iostat=status) k, k
  print *, 'too long', status
  call clear
  read (10, rec=3) k
  call show('direct')
  read (10, rec=1) k(:, 1)
  inquire (10, nextrec=number)
  read (10, rec=2) i
  print *, 'next record', number, i
  call show('direct')
  read (10, rec=1, iostat=status) k, k
  print *, 'short', status
  read (10, rec=9, iostat=status) k
  print *, 'absent', status
  close (10, status='delete')

  call fill
  open (10, file='data', access='direct', recl=200000, status='replace')
  write (10, rec=2) k
  write (10, rec=1) a(:20000)
  close (10)
  call dump

  open (10, file='data', access='stream', status='replace')
  write (10) k, a, 'tail'
  write (10, pos=9) k(1, :)
  inquire (10, pos=length)
  call clear
  read (10, pos=5) k(:, 1), a(:9)
  call show('stream')
  read (10, iostat=status) a, k
  print *, 'position', length, 'end', status
  close (10)
  call dump

  ! Its first bytes are no marker of a record.
  open (10, file='data', form='unformatted', action='read')
  read (10, iostat=status, iomsg=message) k
  print *, 'broken', status, trim(message)
  write (10, iostat=status, iomsg=message) k
  print *, 'read-only', status, trim(message)
  close (10)

  do length = 115, 121
    open (10, status='scratch', form='unformatted', recl=length)
    write (10, iostat=status) k
    print *, 'record length', length, status
    close (10)
  end do

  ! These units are never opened, or not for such data.
  call fill
  write (12) k
  rewind (12)
  call clear
  read (12) k
  call show('implicit')
  close (12, status='delete')
  open (12, status='scratch', form='formatted')
  write (12, iostat=status) k
  print *, 'formatted', status

contains

  subroutine fill
    forall (i = 1:n) a(i) = mod(i, 1009)
    forall (i = 1:5, j = 1:6) k(i, j) = 10 * i + j
  end subroutine

  subroutine clear
    a = 0
    k = 0
  end subroutine

  subroutine show(title)
    character(*), intent(in) :: title
    print '(a, 30i5, 3es22.13)', title, k, a(2), a(n), a(n / 3)
  end subroutine

  ! Prints the size and a hash of the file's bytes.
  subroutine dump
    integer(1), allocatable :: bytes(:)
    integer(8) :: hash
    integer :: place
    open (11, file='data', access='stream')
    inquire (11, size=place)
    allocate (bytes(place))
    read (11) bytes
    close (11)
    hash = 0
    do place = 1, size(bytes)
      hash = mod(hash * 257 + bytes(place), 1000000007_8)
    end do
    print *, 'file', size(bytes), hash
  end subroutine
end program
