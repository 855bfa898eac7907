//===- ScaLAPACK.cpp - Redistribution by pdgemr2d -------------------------===//

#include "Matrix.h"
#include "Method.h"

using namespace hpf;
using namespace hpf::host;

namespace {

/// ScaLAPACK's array descriptor. A vector is a matrix of one column.
struct Described {
  Described(const Operand &operand, int64_t rank) {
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
  Described(const Described &) = delete;
  Described &operator=(const Described &) = delete;
  ~Described() { Cblacs_gridexit(context); }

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
    const int first = 1;
    pdgemr2d(&to.rows, &to.columns, source.data(), &first, &first, &from.type,
             target.data(), &first, &first, &to.type, &to.context);
  }

private:
  Described to;
  Described from;
  Gemr2d *pdgemr2d = findRoutine<Gemr2d>("", "pdgemr2d_");
};

} // namespace

std::unique_ptr<Method> host::createPdgemr2d(const Job &job, int64_t rank,
                                             const Workload &workload) {
  return std::make_unique<Pdgemr2d>(job, rank, workload);
}
