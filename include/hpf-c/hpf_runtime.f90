! Runtime.h and Host.h for Fortran; they describe each function. Compile this
! file with the program. Dimensions and indices count from 0.
module hpf_runtime
  use, intrinsic :: iso_c_binding
  implicit none

  enum, bind(c)
    enumerator :: HpfSuccess, HpfFailure
  end enum
  integer(c_int64_t), parameter :: HpfFormatUndistributed = 0, &
    HpfFormatBlock = 1, HpfFormatSizedBlock = 2, HpfFormatCyclic = 3
  integer(c_int64_t), parameter :: HpfColumnMajor = 0, HpfRowMajor = 1

  type, bind(c) :: HpfDimension
    integer(c_int64_t) :: extent
    integer(c_int64_t) :: format = HpfFormatUndistributed
    integer(c_int64_t) :: blockSize = 1
    integer(c_int64_t) :: processors = 0
  end type

  type, bind(c) :: HpfBuffer
    type(c_ptr) :: data
    type(c_ptr) :: strides = c_null_ptr
    integer(c_int64_t) :: order = HpfColumnMajor
  end type

  interface
    ! Takes a handle of the module mpi, or the MPI_VAL of one of mpi_f08.
    type(c_ptr) function hpfContextCreate(communicator) &
        bind(c, name="hpfContextCreateFromFortran")
      import
      integer(c_int), value :: communicator
    end function

    subroutine hpfContextDestroy(context) bind(c, name="hpfContextDestroy")
      import
      type(c_ptr), value :: context
    end subroutine

    subroutine hpfContextMakeCurrent(context) &
        bind(c, name="hpfContextMakeCurrent")
      import
      type(c_ptr), value :: context
    end subroutine

    integer(c_int) function hpfContextCreateArray(context, elementBytes, rank, &
        dimensions, array) bind(c, name="hpfContextCreateArray")
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: elementBytes, rank
      type(HpfDimension), intent(in) :: dimensions(*)
      type(c_ptr), intent(out) :: array
    end function

    integer(c_int) function hpfContextGetLocalExtents(context, rank, &
        dimensions, localExtents) bind(c, name="hpfContextGetLocalExtents")
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: rank
      type(HpfDimension), intent(in) :: dimensions(*)
      integer(c_int64_t), intent(out) :: localExtents(*)
    end function

    integer(c_int) function hpfContextWrapArray(context, elementBytes, rank, &
        dimensions, buffer, array) bind(c, name="hpfContextWrapArray")
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: elementBytes, rank
      type(HpfDimension), intent(in) :: dimensions(*)
      type(HpfBuffer), intent(in) :: buffer
      type(c_ptr), intent(out) :: array
    end function

    integer(c_int) function hpfContextWrapOnRoot(context, elementBytes, rank, &
        extents, root, buffer, array) bind(c, name="hpfContextWrapOnRoot")
      import
      type(c_ptr), value :: context
      integer(c_int64_t), value :: elementBytes, rank, root
      integer(c_int64_t), intent(in) :: extents(*)
      type(HpfBuffer), intent(in) :: buffer
      type(c_ptr), intent(out) :: array
    end function

    subroutine hpfArrayDestroy(array) bind(c, name="hpfArrayDestroy")
      import
      type(c_ptr), value :: array
    end subroutine

    type(c_ptr) function hpfArrayGetData(array) bind(c, name="hpfArrayGetData")
      import
      type(c_ptr), value :: array
    end function

    subroutine hpfArrayGetGlobalIndices(array, dimension, indices) &
        bind(c, name="hpfArrayGetGlobalIndices")
      import
      type(c_ptr), value :: array
      integer(c_int64_t), value :: dimension
      integer(c_int64_t), intent(out) :: indices(*)
    end subroutine
  end interface

contains

  ! The message is empty if there was no error.
  function hpfContextTakeError(context) result(message)
    type(c_ptr), intent(in) :: context
    character(:), allocatable :: message
    interface
      type(c_ptr) function take(context) bind(c, name="hpfContextTakeError")
        import
        type(c_ptr), value :: context
      end function
      integer(c_size_t) function strlen(text) bind(c)
        import
        type(c_ptr), value :: text
      end function
    end interface
    type(c_ptr) :: address
    character(kind=c_char), pointer :: letters(:)

    message = ""
    address = take(context)
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    message = transfer(letters, repeat(" ", size(letters)))
  end function
end module
