program total
  use field
  use hpf_local_library
  a = 1
  a(::STEP) = 2
  print '(i0, " on ", i0)', sum(a), number_of_processors()
end program
