//===- Host.h - What the host's ScaLAPACK provides --------------*- C++ -*-===//
//
// ScaLAPACK installs no header. The program that loads this library resolves
// these names, so any ScaLAPACK with 32-bit integers serves.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_SCALAPACK_HOST_H
#define HPF_LIB_SCALAPACK_HOST_H

#include <mpi.h>

namespace hpf::scalapack {

/// The descriptor of most routines. Each pair is for rows and for columns.
struct ShortDescriptor {
  int type;
  int context;
  int extents[2];
  int blocks[2];
  int sources[2];
  int leadingDimension;
};

/// That of PBLAS, in which a source of -1 replicates a dimension.
struct LongDescriptor {
  int type;
  int context;
  int extents[2];
  int firstBlocks[2];
  int blocks[2];
  int sources[2];
  int leadingDimension;
};

} // namespace hpf::scalapack

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinfo(int context, int *rows, int *columns, int *row,
                     int *column);
MPI_Comm Cblacs2sys_handle(int handle);

/// Makes indices count from 0, and either kind of descriptor a long one.
void PB_CargFtoC(int row, int column, const int *descriptor, int *firstRow,
                 int *firstColumn, hpf::scalapack::LongDescriptor *result);
/// Reports each wrong argument through `PB_Cwarn`, and the first in `info`.
void PB_Cchkmat(int context, const char *routine, const char *matrix, int rows,
                int rowsPosition, int columns, int columnsPosition,
                int firstRow, int firstColumn,
                const hpf::scalapack::LongDescriptor *descriptor,
                int descriptorPosition, int *info);
void PB_Cwarn(int context, int line, const char *routine, const char *format,
              ...);
void PB_Cabort(int context, const char *routine, int info);
}
// NOLINTEND(readability-identifier-naming)

namespace hpf::scalapack {

/// The grid of a BLACS context, as the calling process sees it.
struct ProcessGrid {
  explicit ProcessGrid(int context) {
    Cblacs_gridinfo(context, &shape[0], &shape[1], &place[0], &place[1]);
  }

  bool hasCaller() const { return place[0] >= 0 && place[0] < shape[0]; }
  int size() const { return shape[0] * shape[1]; }
  /// BLACS numbers the processes of a context by rows.
  int getOwnNumber() const { return place[0] * shape[1] + place[1]; }

  int shape[2] = {};
  int place[2] = {};
};

} // namespace hpf::scalapack

#endif // HPF_LIB_SCALAPACK_HOST_H
