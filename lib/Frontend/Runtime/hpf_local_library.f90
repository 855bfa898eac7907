! What an EXTRINSIC(HPF_LOCAL) procedure can ask.
module hpf_local_library
  implicit none
  interface
    ! The calling rank, counted from 0.
    pure integer(4) function my_processor() &
        bind(c, name="hpfFortranMyProcessor")
    end function
  end interface
end module
