module field
  integer :: a(100)
!HPF$ DISTRIBUTE a(CYCLIC(4))
end module
