// RUN: hpfc -c %S/Inputs/copy.mlir -o %t.o
// RUN: %compile %t.o
// RUN: %mpirun -n 3 %t | FileCheck %s

#include "Inputs/check.h"
#include "hpf-c/Host.h"

void copy(HpfArray *to, HpfArray *from, int64_t lastRow, int64_t lastColumn);

enum { kRows = 7, kColumns = 5, kLeading = 9 };

static int worldRank;

static void printError(HpfContext *context, HpfStatus status) {
  const char *message = hpfContextTakeError(context);
  REQUIRE(status == HpfFailure && message);
  if (worldRank == 0)
    puts(message);
}

static void copyTooMuch(void *arrays) {
  copy(((HpfArray **)arrays)[0], ((HpfArray **)arrays)[1], kRows, 0);
}

/// From a root's row-major matrix, through a padded and a pooled array, to
/// row-major parts.
static void testCopies(MPI_Comm communicator) {
  int rank, size;
  MPI_Comm_rank(communicator, &rank);
  MPI_Comm_size(communicator, &size);
  HpfContext *context = hpfContextCreate(communicator);
  hpfContextMakeCurrent(context);
  HpfDimension byRows[] = {{kRows, HpfFormatCyclic, 2, 0}, {kColumns, 0, 0, 0}};
  HpfDimension byColumns[] = {{kRows, 0, 0, 0},
                              {kColumns, HpfFormatBlock, 0, size}};

  int whole[kRows][kColumns], padded[kColumns][kLeading] = {{0}};
  int parts[kRows * kColumns];
  for (int i = 0; i < kRows; ++i)
    for (int j = 0; j < kColumns; ++j)
      whole[i][j] = 10 * i + j + 1;
  HpfArray *arrays[4];
  REQUIRE(!hpfContextWrapOnRoot(
      context, sizeof(int), 2, (int64_t[]){kRows, kColumns}, size - 1,
      &(HpfBuffer){rank == size - 1 ? whole : NULL, NULL, HpfRowMajor},
      &arrays[0]));
  REQUIRE(!hpfContextWrapArray(
      context, sizeof(int), 2, byRows,
      &(HpfBuffer){padded, (int64_t[]){1, kLeading}, HpfColumnMajor},
      &arrays[1]));
  REQUIRE(!hpfContextCreateArray(context, sizeof(int), 2, byRows, &arrays[2]));
  REQUIRE(!hpfContextWrapArray(context, sizeof(int), 2, byColumns,
                               &(HpfBuffer){parts, NULL, HpfRowMajor},
                               &arrays[3]));
  REQUIRE(hpfArrayGetData(arrays[1]) == padded);
  REQUIRE(hpfArrayGetLocalStride(arrays[1], 1) == kLeading);
  for (int next = 1; next < 4; ++next)
    copy(arrays[next], arrays[next - 1], kRows - 1, kColumns - 1);
  REQUIRE(!hpfContextTakeError(context));
  printError(context, hpfContextCall(context, copyTooMuch, arrays));

  int64_t local[2], indices[kRows], held = 0;
  REQUIRE(!hpfContextGetLocalExtents(context, 2, byRows, local));
  hpfArrayGetGlobalIndices(arrays[1], 0, indices);
  for (int i = 0; i < kRows; ++i)
    if (i / 2 % size == rank) {
      REQUIRE(indices[held] == i);
      for (int j = 0; j < kColumns; ++j)
        REQUIRE(padded[j][held] == whole[i][j]);
      ++held;
    }
  REQUIRE(local[0] == held && local[1] == kColumns && padded[0][held] == 0);
  int width = (kColumns + size - 1) / size, *next = parts;
  for (int i = 0; i < kRows; ++i)
    for (int j = 0; j < kColumns; ++j)
      REQUIRE(j / width != rank || *next++ == whole[i][j]);

  int value = -1;
  REQUIRE(!hpfArraySetElement(arrays[2], (int64_t[]){3, 4}, &value));
  value = 0;
  REQUIRE(!hpfArrayGetElement(arrays[2], (int64_t[]){3, 4}, &value));
  REQUIRE(value == -1);
  for (int each = 0; each < 4; ++each)
    hpfArrayDestroy(arrays[each]);
  hpfContextDestroy(context);
}

static void testBadCommunicator(MPI_Comm communicator) {
  HpfContext *context = hpfContextCreate(communicator);
  const char *message = hpfContextTakeError(context);
  REQUIRE(message);
  if (worldRank == 0)
    puts(message);
  hpfContextDestroy(context);
}

static void testBadArrays(void) {
  HpfContext *context = hpfContextCreate(MPI_COMM_WORLD);
  HpfDimension good[] = {{6, HpfFormatBlock, 0, 0}, {4, 0, 0, 0}};
  double data[8];
  HpfArray *array;
  printError(context, hpfContextCreateArray(context, 8, 8, good, &array));
  printError(context, hpfContextCreateArray(context, 3, 2, good, &array));
  printError(context, hpfContextCreateArray(
                          context, 8, 1, &(HpfDimension){6, 9, 0, 0}, &array));
  printError(context, hpfContextCreateArray(
                          context, 8, 1,
                          &(HpfDimension){6, HpfFormatBlock, 0, 4}, &array));
  printError(context,
             hpfContextWrapArray(context, 8, 2, good, &(HpfBuffer){0}, &array));
  printError(context, hpfContextWrapArray(
                          context, 8, 2, good,
                          &(HpfBuffer){data, (int64_t[]){1, 1}, 0}, &array));
  printError(context,
             hpfContextWrapOnRoot(context, 8, 1, (int64_t[]){8}, 3,
                                  &(HpfBuffer){data, NULL, 0}, &array));
  REQUIRE(!array);
  hpfContextDestroy(context);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &worldRank);
  MPI_Comm group;
  MPI_Comm_split(MPI_COMM_WORLD, worldRank == 1, -worldRank, &group);
  // CHECK-COUNT-2: copy.mlir:{{.*}}: error: the target is out of bounds
  testCopies(MPI_COMM_WORLD);
  testCopies(group);
  // CHECK: the array has rank 8
  // CHECK: an element has 3 bytes
  // CHECK: the format of dimension 0 is 9
  // CHECK: hpfContextCreateArray: error: the array's grid needs 4 ranks
  // CHECK: rank 0 holds elements, but its buffer is null
  // CHECK: the stride of dimension 1 is 1, but must be at least 2 on rank 0
  // CHECK: the root is rank 3
  testBadArrays();
  // CHECK: error: the communicator is MPI_COMM_NULL
  testBadCommunicator(MPI_COMM_NULL);
  MPI_Comm_free(&group);
  MPI_Finalize();
  // CHECK: error: MPI is not running
  testBadCommunicator(MPI_COMM_WORLD);
}
