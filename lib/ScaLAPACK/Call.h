//===- Call.h - One call of a routine, in its context -----------*- C++ -*-===//

#ifndef HPF_LIB_SCALAPACK_CALL_H
#define HPF_LIB_SCALAPACK_CALL_H

#include "hpf-c/Runtime.h"

namespace hpf::scalapack {

/// While it lives, statements run on the processes of a BLACS context, and
/// count as one with the routine's name. Collective.
class Call {
public:
  Call(const char *routine, int blacsContext);
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call();

  MPI_Comm getCommunicator() const { return communicator; }

private:
  const char *routine;
  MPI_Comm communicator = MPI_COMM_NULL;
  HpfContext *context = nullptr;
};

} // namespace hpf::scalapack

#endif // HPF_LIB_SCALAPACK_CALL_H
