//===- OwnedLoops.cpp - Loops whose iterations run on their owners --------===//

#include "../Context.h"
#include "Instance.h"

#include <algorithm>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;
using namespace hpf::runtime::fortran;

static constexpr int64_t kReplicaAlignment = alignof(std::max_align_t);
/// With space to align as many replicas as a loop can name.
static constexpr int64_t kReplicaRoom = 2 * OwnedArray::kMaxReplicaBytes;

namespace {
struct Member {
  const LocalDimension &getDimension() const {
    return array->dimensions[record->dimension];
  }
  int64_t getLowerBound() const { return record->lowerBound; }

  /// The cell that the loop's index 0 would have.
  int64_t getOrigin() const {
    return getDimension().layout.cell(-getLowerBound());
  }

  OwnedArray *record;
  Instance *instance;
  /// The instance's own, or a copy with another mapping.
  SharedArray array;
};
} // namespace

struct fortran::OwnedLoop {
  const char *site = nullptr;
  std::vector<Member> members;
  /// The iterations, as elements of a dimension that all members lie along.
  Section iterations;
  int64_t firstIndex = 0;
  int64_t coordinate = 0;
  int64_t next = 0;
};

/// Whether each index lies on one rank, the same as in `home`.
static bool isAligned(const Member &member, const Member &home) {
  const Dimension &layout = member.getDimension().layout;
  const Dimension &homeLayout = home.getDimension().layout;
  if (hpfNumRanks() == 1)
    return true;
  return layout.processors > 1 && layout.alignStride == 1 &&
         member.array->grid.size() == layout.processors &&
         layout.processors == homeLayout.processors &&
         layout.blockSize == homeLayout.blockSize &&
         member.getOrigin() == home.getOrigin();
}

/// Copies the members that need it to blocks of one common template.
static void alignMembers(const char *site, std::span<Member> members) {
  int64_t lower = members.front().getLowerBound();
  int64_t end = lower;
  for (const Member &member : members) {
    lower = std::min(lower, member.getLowerBound());
    end = std::max(end, member.getLowerBound() +
                            member.getDimension().layout.extent);
  }
  for (Member &member : members) {
    TemplateAxis axis{.extent = end - lower,
                      .format = Format::Block,
                      .processors = hpfNumRanks(),
                      .dimension = member.record->dimension,
                      .alignOffset = member.getLowerBound() - lower};
    const Instance &instance = *member.instance;
    member.array = createArray(site, instance.image.elementBytes,
                               instance.getExtents(), {axis});
    Subscripts all = instance.selectAll();
    instance.assign(site, member.array.get(), all, instance.array.get(), all);
  }
}

/// One loop runs at a time, and each reuses the pages of those before it.
static std::span<char> getReplicaRoom() {
  static const auto room = std::make_unique_for_overwrite<char[]>(kReplicaRoom);
  return {room.get(), kReplicaRoom};
}

/// Returns all elements of a vector, for which it takes what it needs of
/// `room`.
static char *replicate(const Instance &vector, std::span<char> &room) {
  if (hpfNumRanks() == 1)
    return vector.array->data;
  char *replica = room.data();
  vector.pack(vector.selectAll(), replica);
  room = room.subspan(
      ceilDiv(vector.countBytes(vector.selectAll()), kReplicaAlignment) *
      kReplicaAlignment);
  return replica;
}

OwnedLoop *fortran::hpfFortranBeginOwnedLoop(const char *site,
                                             OwnedArray *arrays, int64_t count,
                                             int64_t first, int64_t last,
                                             int64_t step) {
  auto loop = std::make_unique<OwnedLoop>(site);
  int64_t numIterations = step == 0 ? 0 : Subscript{first, last, step}.count();
  if (numIterations == 0)
    return loop.release();
  std::span room = getReplicaRoom();
  for (OwnedArray &record : std::span(arrays, count)) {
    Instance *instance = Instance::find(record.image);
    if (!instance)
      continue;
    instance->use(record.isWritten != 0);
    if (record.dimension == OwnedArray::kReplica)
      record.data = replicate(*instance, room);
    else
      loop->members.push_back({&record, instance, instance->array});
  }
  if (loop->members.empty())
    fail(site, "the distributed arrays are not allocated or not present");
  const Member &home = loop->members.front();
  if (!std::ranges::all_of(loop->members, [&](const Member &member) {
        return isAligned(member, home);
      }))
    alignMembers(site, loop->members);

  // A condition may keep iterations beyond an array's bounds from touching it,
  // so the iterations get a dimension of their own, on the same cells.
  int64_t least = std::min(first, first + (numIterations - 1) * step);
  Dimension span = home.getDimension().layout;
  span.extent = (numIterations - 1) * std::abs(step) + 1;
  if (span.processors == 1) {
    span = Dimension::undistributed(span.extent);
  } else {
    span.alignOffset = floorMod(home.getOrigin() + least, span.courseSize());
    span.firstProcessor = 0;
  }
  loop->iterations = {span, first - least, step, numIterations};
  loop->firstIndex = first;
  loop->coordinate = hpfRank();
  if (loop->coordinate >= span.processors)
    loop->next = numIterations;
  return loop.release();
}

static void endLoop(std::unique_ptr<OwnedLoop> loop) {
  for (const Member &member : loop->members) {
    const Instance &instance = *member.instance;
    Subscripts all = instance.selectAll();
    if (member.record->isWritten && member.array != instance.array)
      instance.assign(loop->site, instance.array.get(), all, member.array.get(),
                      all);
  }
}

int64_t fortran::hpfFortranNextOwnedRun(OwnedLoop *loop, int64_t *bounds) {
  const Section &iterations = loop->iterations;
  int64_t begin = loop->next < iterations.count
                      ? iterations.nextOwned(loop->coordinate, loop->next)
                      : iterations.count;
  if (begin == iterations.count) {
    endLoop(std::unique_ptr<OwnedLoop>(loop));
    return 0;
  }
  loop->next = iterations.runEnd(begin);
  bounds[0] = loop->firstIndex + begin * iterations.stride;
  bounds[1] = loop->firstIndex + (loop->next - 1) * iterations.stride;

  for (const Member &member : loop->members) {
    const LocalDimension &local = member.getDimension();
    int64_t index = std::clamp<int64_t>(bounds[0] - member.getLowerBound(), 0,
                                        local.layout.extent);
    member.record->data = member.array->data;
    member.record->localExtent = local.localExtent;
    member.record->localLowerBound =
        member.getLowerBound() + index -
        local.layout.heldBefore(local.coordinate, index);
  }
  return 1;
}
