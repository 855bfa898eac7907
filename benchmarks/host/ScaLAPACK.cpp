//===- ScaLAPACK.cpp - Redistribution by pdgemr2d -------------------------===//

#include "Method.h"

#include <algorithm>

using namespace hpf;
using namespace hpf::host;

// ScaLAPACK installs no header.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridexit(int context);
void Cpdgemr2d(int rows, int columns, void *source, int sourceRow,
               int sourceColumn, void *sourceDescriptor, void *target,
               int targetRow, int targetColumn, void *targetDescriptor,
               int context);
}
// NOLINTEND(readability-identifier-naming)

namespace {

/// ScaLAPACK's array descriptor. A vector is a matrix of one column.
struct Matrix {
  Matrix(const Operand &operand, int64_t rank) {
    const Axis &down = operand.front();
    Axis across = operand.size() > 1 ? operand[1] : Axis();
    Cblacs_get(0, 0, &context);
    Cblacs_gridinit(&context, "Column", down.processors, across.processors);
    rows = down.extent;
    columns = across.extent;
    rowBlock = getBlockSize(down);
    columnBlock = getBlockSize(across);
    leadingDimension = std::max<size_t>(
        down.getIndices(getCoordinate(operand, rank, 0)).size(), 1);
  }
  Matrix(const Matrix &) = delete;
  Matrix &operator=(const Matrix &) = delete;
  ~Matrix() { Cblacs_gridexit(context); }

  /// On one processor all block sizes give the same layout, and `pdgemr2d` is
  /// fastest with one block.
  static int getBlockSize(const Axis &axis) {
    return axis.processors == 1 ? axis.extent : axis.blockSize;
  }

  int type = 1;
  int context = 0;
  int rows;
  int columns;
  int rowBlock;
  int columnBlock;
  int firstProcessorRow = 0;
  int firstProcessorColumn = 0;
  int leadingDimension;
};

class Pdgemr2d : public Peer {
public:
  Pdgemr2d(const Job &job, int64_t rank, const Workload &workload)
      : Peer(workload), to(job.target, rank), from(job.source, rank) {}

  void run() override {
    Cpdgemr2d(to.rows, to.columns, source.data(), 1, 1, &from, target.data(), 1,
              1, &to, to.context);
  }

private:
  Matrix to;
  Matrix from;
};

} // namespace

std::unique_ptr<Method> host::createPdgemr2d(const Job &job, int64_t rank,
                                             const Workload &workload) {
  return std::make_unique<Pdgemr2d>(job, rank, workload);
}
