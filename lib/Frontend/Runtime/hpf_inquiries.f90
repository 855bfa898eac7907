! What calls of NUMBER_OF_PROCESSORS and PROCESSORS_SHAPE become.
module hpf_inquiries
  implicit none
  interface
    pure integer(4) function hpf_processor_count(dim) &
        bind(c, name="hpfFortranProcessorCount")
      integer(4), optional, intent(in) :: dim
    end function
  end interface
end module
