//===- Indirect.cpp - Reads and writes through index arrays ---------------===//
//
// An iteration needs its indices and its value on one rank. If the sections lie
// so, they are used in place. Otherwise they pass through temporaries, a chunk
// at a time.
//
//===----------------------------------------------------------------------===//

#include "Router.h"
#include "RunCursor.h"
#include "hpf/Layout/Strips.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

//===----------------------------------------------------------------------===//
// Sections that lie together
//===----------------------------------------------------------------------===//

static bool areDealtAlike(const Side::Axis &lhs, const Side::Axis &rhs) {
  return haveSameOwners(lhs.section, rhs.section) &&
         (lhs.section.dimension.processors == 1 ||
          lhs.rankStride == rhs.rankStride);
}

/// Whether the same ranks hold each iteration of the two.
static bool lieTogether(const ArraySection &lhs, const ArraySection &rhs) {
  if (lhs.array->context->getNumRanks() == 1)
    return true;
  Side left = lhs.getSide();
  Side right = rhs.getSide();
  return left.baseRank == right.baseRank &&
         std::ranges::equal(left.axes, right.axes, areDealtAlike) &&
         lhs.array->grid.listReplicas() == rhs.array->grid.listReplicas();
}

namespace {
/// Walks through this rank's iterations of sections that lie together, the
/// first dimension fastest.
class LineWalker {
public:
  explicit LineWalker(std::span<const ArraySection> sections);

  /// Calls `visit(count, lines)` with a line of each section.
  template <typename Visitor>
  void walk(Visitor visit) {
    if (sides.front().takesPart)
      walk(starts.size() - 1, origins, visit);
  }

private:
  using Lines = std::array<runtime::Strided, kMaxRank + 1>;

  template <typename Visitor>
  void walk(size_t axis, const Lines &outer, Visitor &visit);

  std::vector<Side> sides;
  Lines origins;
  /// By axis and section.
  std::vector<std::vector<RunCursor>> starts;
  std::vector<std::vector<RunCursor>> cursors;
};
} // namespace

LineWalker::LineWalker(std::span<const ArraySection> sections)
    : starts(sections.front().getRank()), cursors(starts.size()) {
  sides.reserve(sections.size());
  for (const ArraySection &section : sections) {
    const Side &side = sides.emplace_back(section.getSide());
    origins[sides.size() - 1].address = section.array->data + side.offset;
    for (size_t axis = 0; axis < starts.size(); ++axis)
      starts[axis].emplace_back(side.axes[axis]);
  }
}

template <typename Visitor>
void LineWalker::walk(size_t axis, const Lines &outer, Visitor &visit) {
  std::vector<RunCursor> &runs = cursors[axis] = starts[axis];
  while (runs.front().getLength() != 0) {
    Lines lines;
    int64_t count = axis == 0 ? kNever : 1;
    for (size_t index = 0; index < runs.size(); ++index) {
      int64_t bytes = sides[index].elementBytes;
      lines[index] = {outer[index].address + runs[index].getOffset() * bytes,
                      runs[index].getStride() * bytes};
      count = std::min(count, runs[index].getLength());
    }
    if (axis == 0)
      visit(count, lines);
    else
      walk(axis - 1, lines, visit);
    for (RunCursor &run : runs)
      run.advance(count);
  }
}

//===----------------------------------------------------------------------===//
// The statement
//===----------------------------------------------------------------------===//

namespace {
class Indirect {
public:
  Indirect(const Intrinsic &statement, const Indirection &indirection,
           const int64_t *origins);

  void run(bool isOrdered);

private:
  /// A box of consecutive iterations.
  struct Chunk {
    /// The last one that has more than one iteration, if any.
    int64_t dimension = 0;
    std::vector<int64_t> extents;
  };

  bool checkIndices() const;
  bool readsTarget() const;
  Chunk chooseChunk(int64_t limit) const;
  void runInPlace(Router &router, std::span<const ArraySection> sections) const;
  void runChunks(Router &router, int64_t limit, bool isOrdered) const;

  const Intrinsic &statement;
  const Indirection &indirection;
  const int64_t *origins;
  /// The index arrays, and then the section of values if there is one.
  std::vector<ArraySection> operands;
  std::vector<AssignFunction *> stages;
  int64_t iterations = 1;
};
} // namespace

Indirect::Indirect(const Intrinsic &statement, const Indirection &indirection,
                   const int64_t *origins)
    : statement(statement), indirection(indirection), origins(origins) {
  auto append = [&](size_t position) {
    operands.push_back(statement.sections[position]);
    stages.push_back(statement.arguments[position].stage);
  };
  size_t count = statement.sections.size();
  for (size_t index = count - indirection.indices.size(); index < count;
       ++index)
    append(index);
  if (!indirection.scalar)
    append(indirection.isRead ? 0 : 1);
  for (int64_t dimension = 0; dimension < operands[0].getRank(); ++dimension)
    iterations = saturatingMul(iterations, operands[0].getCount(dimension));
}

bool Indirect::checkIndices() const {
  std::vector<uint64_t> farthest(indirection.indices.size());
  for (size_t index = 0; index < farthest.size(); ++index)
    LineWalker(indirection.indices.subspan(index, 1))
        .walk([&](int64_t count, std::span<const runtime::Strided> lines) {
          farthest[index] = std::max(farthest[index],
                                     indirection.kernels.findFarthest[index](
                                         count, lines.data(), origins[index]));
        });
  {
    Meter::Scope scope(statement.context.meter, &HpfCosts::communication);
    statement.context.transport->agreeOnLargest(farthest);
  }

  for (int64_t index = 0; index < std::ssize(farthest); ++index) {
    uint64_t count = indirection.indexed.getCount(index);
    if (farthest[index] < count)
      continue;
    uint64_t origin = origins[index];
    statement.context.raise(
        statement.site,
        message("index array ", index, " holds ",
                static_cast<int64_t>(origin + farthest[index]), ", but the ",
                indirection.isRead ? "source" : "target", " has the indices ",
                origins[index], ":", static_cast<int64_t>(origin + count - 1)));
    return false;
  }
  return true;
}

bool Indirect::readsTarget() const {
  return std::ranges::any_of(std::span(statement.sections).subspan(1),
                             [&](const ArraySection &section) {
                               return section.overlaps(statement.sections[0]);
                             });
}

void Indirect::runInPlace(Router &router,
                          std::span<const ArraySection> sections) const {
  // Every copy of a target is read into, but only one copy of a source counts.
  const Grid &grid = sections[0].array->grid;
  size_t indices = indirection.indices.size();
  if (indirection.isRead ||
      grid.replicaOf(statement.context.getRank()) == grid.replicaFor(0))
    LineWalker(sections).walk(
        [&](int64_t count, std::span<const runtime::Strided> lines) {
          Batch batch = {count, lines[indices]};
          if (indirection.scalar)
            batch.values = {indirection.scalar, 0};
          std::copy_n(lines.begin(), indices, batch.indices.begin());
          router.add(batch);
        });
  router.finish();
}

Indirect::Chunk Indirect::chooseChunk(int64_t limit) const {
  Chunk chunk = {.extents = std::vector<int64_t>(operands[0].getRank(), 1)};
  for (int64_t dimension = 0; dimension < operands[0].getRank(); ++dimension) {
    int64_t count = operands[0].getCount(dimension);
    int64_t length = chunk.extents[dimension] = std::min(count, limit);
    if (length > 1)
      chunk.dimension = dimension;
    limit /= length;
    if (length < count)
      break;
  }
  return chunk;
}

/// Moves `corner` on to the next box of `extents` in `section`, if there is
/// one.
static bool advance(std::span<int64_t> corner, std::span<const int64_t> extents,
                    const ArraySection &section) {
  for (int64_t dimension = 0; dimension < std::ssize(corner); ++dimension) {
    corner[dimension] += extents[dimension];
    if (corner[dimension] < section.getCount(dimension))
      return true;
    corner[dimension] = 0;
  }
  return false;
}

void Indirect::runChunks(Router &router, int64_t limit, bool isOrdered) const {
  Chunk chunk = chooseChunk(limit);
  std::vector<Temporary> temporaries;
  for (const ArraySection &operand : operands)
    if (!temporaries
             .emplace_back(statement, operand.array->elementBytes,
                           chunk.extents, chunk.dimension)
             .exists())
      return;

  // Lower ranks have the earlier iterations, and within a round they go first.
  int64_t share = 1;
  for (int64_t axis = 0; axis < std::ssize(chunk.extents); ++axis)
    share *= temporaries[0].selectAll().select(axis).dimension.blockSize;
  bool takesTurns = isOrdered && share > router.getCapacity();
  size_t inputs = operands.size() - (indirection.isRead ? 1 : 0);
  std::vector<int64_t> corner(chunk.extents.size());
  do {
    std::vector<ArraySection> parts = operands;
    std::vector<ArraySection> copies;
    for (size_t index = 0; index < parts.size(); ++index) {
      ArraySection &part = parts[index];
      ArraySection &copy = copies.emplace_back(temporaries[index].selectAll());
      for (int64_t axis = 0; axis < std::ssize(corner); ++axis) {
        int64_t length =
            std::min(chunk.extents[axis], part.getCount(axis) - corner[axis]);
        part = part.slice(axis, {corner[axis], corner[axis] + length});
        copy = copy.slice(axis, {0, length});
      }
      if (index < inputs)
        copy.assign(stages[index], part);
    }
    if (takesTurns)
      router.waitForTurn();
    runInPlace(router, copies);
    if (indirection.isRead)
      parts.back().assign(stages.back(), copies.back());
  } while (advance(corner, chunk.extents, operands[0]));
}

void Indirect::run(bool isOrdered) {
  constexpr int64_t kChunkIterationsPerRank = 1 << 16;
  if (iterations == 0 || !checkIndices())
    return;
  Router router(indirection, origins, iterations);
  int64_t ranks = statement.context.getNumRanks();
  auto liesWithFirst = [&](const ArraySection &operand) {
    return lieTogether(operands[0], operand);
  };

  if (readsTarget())
    runChunks(router, iterations, isOrdered);
  else if (isOrdered && ranks > 1)
    runChunks(router, ranks * router.getCapacity(), isOrdered);
  else if (std::ranges::all_of(operands, liesWithFirst))
    runInPlace(router, operands);
  else
    runChunks(router, ranks * kChunkIterationsPerRank, isOrdered);
  statement.context.meter.costs.elements = router.accesses;
}

void hpfIndirectRead(const char *site, int64_t count, const Argument *arguments,
                     const int64_t *origins, const IndirectKernels *kernels) {
  Intrinsic statement(site, std::span(arguments, count));
  if (!statement.isValid())
    return;
  Indirection read = {*kernels, /*isRead=*/true, nullptr, statement.sections[1],
                      std::span(statement.sections).subspan(2)};
  Indirect(statement, read, origins).run(/*isOrdered=*/false);
}

void hpfIndirectWrite(const char *site, int64_t count,
                      const Argument *arguments, const int64_t *origins,
                      const IndirectKernels *kernels, char *scalar,
                      int64_t isOrdered) {
  Intrinsic statement(site, std::span(arguments, count));
  if (!statement.isValid())
    return;
  Indirection write = {*kernels, /*isRead=*/false, scalar,
                       statement.sections[0],
                       std::span(statement.sections).subspan(scalar ? 1 : 2)};
  Indirect(statement, write, origins).run(isOrdered != 0);
}
