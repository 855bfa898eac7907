//===- Ghosts.cpp - Ghost cells around a dimension's blocks ---------------===//

#include "hpf/Layout/Ghosts.h"

using namespace hpf::layout;

std::vector<BlockRun> hpf::layout::listBlocks(const Dimension &dimension,
                                              int64_t processor) {
  int64_t size = dimension.blockSize;
  int64_t course = dimension.courseSize();
  // The first block that ends after element 0.
  int64_t start =
      floorMod(processor * size - dimension.cell(0) + size - 1, course) -
      (size - 1);
  std::vector<BlockRun> runs;
  BlockRun run;
  for (; start < dimension.extent; start += run.count * course) {
    run.address += run.count * run.length;
    run.ordinal += run.count;
    run.first = std::max<int64_t>(start, 0);
    run.length = std::min(start + size, dimension.extent) - run.first;
    run.count =
        run.length == size ? (dimension.extent - size - start) / course + 1 : 1;
    runs.push_back(run);
  }
  return runs;
}

std::vector<GhostRun> hpf::layout::listGhosts(const Dimension &dimension,
                                              int64_t processor, Reach reach,
                                              bool wraps, Range held) {
  std::vector<GhostRun> runs;
  auto add = [&](int64_t index, int64_t count, int64_t ghost) -> GhostRun & {
    return runs.emplace_back(dimension.owner(index), count, ghost, 1,
                             dimension.address(index));
  };

  // The cells beside a single block form runs that end with their owner's.
  auto addBeside = [&](const BlockRun &block, Range positions) {
    for (int64_t position = positions.begin; position < positions.end;) {
      int64_t index = block.first + position;
      if (wraps)
        index = floorMod(index, dimension.extent);
      int64_t count = 1;
      if (index >= held.begin && index < held.end) {
        int64_t rest = dimension.blockSize -
                       floorMod(dimension.cell(index), dimension.blockSize);
        count = std::min({rest, held.end - index, positions.end - position});
        add(index, count, block.ghostAt(position, reach));
      }
      position += count;
    }
  };

  // One position has the same owner in all blocks, until the index wraps.
  auto addAcross = [&](const BlockRun &blocks, int64_t position) {
    int64_t course = dimension.courseSize();
    int64_t first = blocks.first + position;
    int64_t last = first + (blocks.count - 1) * course;
    int64_t lastLap = wraps ? floorDiv(last, dimension.extent) : 0;
    for (int64_t lap = wraps ? floorDiv(first, dimension.extent) : 0;
         lap <= lastLap; ++lap) {
      int64_t index = first - lap * dimension.extent;
      Range range = {std::max<int64_t>(ceilDiv(held.begin - index, course), 0),
                     std::min(ceilDiv(held.end - index, course), blocks.count)};
      if (range.empty())
        continue;
      GhostRun &run =
          add(index + range.begin * course, range.size(),
              blocks.ghostAt(position, reach) + range.begin * reach.width());
      run.ghostStep = reach.width();
      run.addressStep = dimension.blockSize;
    }
  };

  for (const BlockRun &blocks : listBlocks(dimension, processor))
    for (Range side : {Range{-reach.below, 0},
                       Range{blocks.length, blocks.length + reach.above}}) {
      if (blocks.count == 1)
        addBeside(blocks, side);
      else
        for (int64_t position = side.begin; position < side.end; ++position)
          addAcross(blocks, position);
    }
  return runs;
}
