//===- Job.cpp - One method on one statement, to be measured --------------===//

#include "Job.h"

#include <algorithm>
#include <iomanip>

using namespace hpf;
using namespace hpf::host;

std::vector<int64_t> Axis::getIndices(int64_t coordinate) const {
  std::vector<int64_t> indices;
  indices.reserve(extent / processors + blockSize);
  auto firstIndexFrom = [&](int64_t cell) {
    int64_t distance = std::max<int64_t>(cell - alignOffset, 0);
    return std::min((distance + alignStride - 1) / alignStride, extent);
  };
  int64_t lastCell = alignStride * (extent - 1) + alignOffset;
  for (int64_t cell = coordinate * blockSize; cell <= lastCell;
       cell += blockSize * processors)
    for (int64_t index = firstIndexFrom(cell),
                 end = firstIndexFrom(cell + blockSize);
         index < end; ++index)
      indices.push_back(index);
  return indices;
}

int64_t host::getNumRanks(const Operand &operand) {
  int64_t numRanks = 1;
  for (const Axis &axis : operand)
    numRanks *= axis.processors;
  return numRanks;
}

int64_t host::getCoordinate(const Operand &operand, int64_t rank,
                            size_t dimension) {
  for (size_t inner = 0; inner < dimension; ++inner)
    rank /= operand[inner].processors;
  return rank % operand[dimension].processors;
}

std::istream &host::operator>>(std::istream &input, Axis &axis) {
  return input >> axis.extent >> axis.blockSize >> axis.processors >>
         axis.alignStride >> axis.alignOffset >> axis.first >> axis.stride >>
         axis.count;
}

std::istream &host::operator>>(std::istream &input, Job &job) {
  return input >> job.measure >> job.method >> job.transport >> job.seconds >>
         job.elementBytes >> job.target >> job.source >> job.transposes >>
         std::quoted(job.library) >> job.kernels;
}
