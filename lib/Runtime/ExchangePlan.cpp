//===- ExchangePlan.cpp - Who gets what from whom, and how ----------------===//

#include "ExchangePlan.h"

#include "Context.h"
#include "Node.h"
#include "Transposer.h"

#include <functional>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

Assignment::Sides Assignment::sidesOn(int64_t rank) const {
  Sides sides = {Side(target, targetSubscripts, rank),
                 Side(source, sourceSubscripts, rank)};
  sides.source.permute(permutation);
  if (vectorBytes != 0) {
    std::vector<int64_t> order = orderByStorage(sides.target, sides.source);
    sides.target.permute(order);
    sides.source.permute(order);
  }
  return sides;
}

static Problem check(const Assignment &assignment) {
  auto [target, targetSubscripts, source, sourceSubscripts, permutation,
        vectorBytes] = assignment;
  if (target.context != source.context)
    return "the target and the source belong to different contexts";
  if (Problem problem = checkSubscripts("target", target, targetSubscripts))
    return problem;
  if (Problem problem = checkSubscripts("source", source, sourceSubscripts))
    return problem;
  return checkConformance(std::span(targetSubscripts, target.rank),
                          std::span(sourceSubscripts, source.rank),
                          Stage::RunTime, permutation);
}

/// Whether the two sides are of one array, and `test` holds for their sections
/// of each of its dimensions.
template <typename Test>
static bool holdsOnOneArray(const Assignment &assignment, Test test) {
  const Array &array = assignment.target;
  if (&array != &assignment.source)
    return false;
  for (int64_t index = 0; index < array.rank; ++index) {
    const Dimension &dimension = array.dimensions[index].layout;
    if (!test(assignment.targetSubscripts[index].select(dimension),
              assignment.sourceSubscripts[index].select(dimension)))
      return false;
  }
  return true;
}

std::unique_ptr<ExchangePlan>
ExchangePlan::create(const char *site, const Assignment &assignment) {
  Context &context = *assignment.target.context;
  if (context.raiseIf(site, check(assignment)) ||
      selectsNothing(assignment.target, assignment.targetSubscripts) ||
      (std::ranges::is_sorted(assignment.permutation) &&
       holdsOnOneArray(assignment, std::equal_to<>())))
    return nullptr;

  Assignment::Sides sides = assignment.sidesOn(context.getRank());
  const std::vector<Side::Axis> &axes = sides.target.axes;
  Route route;
  route.transposes = assignment.vectorBytes != 0 && axes.size() > 1 &&
                     axes[1].slowness < axes[0].slowness;
  route.overlaps =
      holdsOnOneArray(assignment, std::mem_fn(&Section::intersects));
  Node *node = route.overlaps ? nullptr : context.transport->getNode();
  route.shares = node && assignment.allowsSharing();
  int64_t numRanks = context.getNumRanks();
  route.needsMessages =
      assignment.source.grid.countReplicas() != numRanks &&
      (!route.shares || std::ssize(node->getRanks()) != numRanks);
  if (route.needsMessages &&
      context.settings.method != Settings::Method::Phased) {
    route.tileBytes = chooseTileBytes(
        std::max(assignment.target.grid.size(), assignment.source.grid.size()));
    // Each parcel starts a cache line.
    route.stages =
        node && !route.shares &&
        route.tileBytes + sides.target.channelCount * kCacheLineBytes <=
            node->getTrayBytes();
  }
  return std::make_unique<ExchangePlan>(assignment, std::move(sides), route);
}

static Tiling::Limits limitsFor(ExchangePlan::Route route,
                                int64_t elementBytes) {
  return {route.tileBytes == kNever ? kNever : route.tileBytes / elementBytes,
          kMaxTilePieces,
          route.transposes ? Transposer::mostColumns(elementBytes) : kNever};
}

ExchangePlan::ExchangePlan(const Assignment &assignment,
                           Assignment::Sides sides, Route route)
    : StatementPlan(*assignment.target.context, std::move(sides.target),
                    std::move(sides.source),
                    limitsFor(route, assignment.target.elementBytes),
                    route.needsMessages, assignment.vectorBytes),
      route(route), packSlicer(source, target),
      targetGrid(assignment.target.grid), sourceGrid(assignment.source.grid),
      sourceReplica(sourceGrid.replicaFor(
          sourceGrid.placeOf(assignment.target.context->getRank()))),
      targetReplicas(targetGrid.listReplicas()) {
  if (route.shares)
    findNeighbours(assignment);
  transposes = route.transposes;
  readsOtherCores = !owners.empty() || route.stages;
  bytes += targetGrid.bytes() + sourceGrid.bytes() +
           static_cast<int64_t>(
               (targetReplicas.size() + readers.size()) * sizeof(int64_t) +
               owners.size() *
                   (sizeof(Owner) + source.axes.size() * sizeof(Side::Axis)));
}

/// Whether some iteration may be owned on both axes. The search is bounded, and
/// errs towards yes.
static bool mayMeet(const Side::Axis &target, const Side::Axis &source) {
  constexpr int kMaxLeaps = 64;
  int64_t end =
      std::min(target.section.count,
               saturatingLcm(target.section.period(), source.section.period()));
  int64_t iteration = 0;
  for (int leap = 0; leap < kMaxLeaps; ++leap) {
    int64_t wanted = target.section.nextOwned(target.coordinate, iteration);
    iteration = source.section.nextOwned(source.coordinate, wanted);
    if (iteration >= end)
      return false;
    if (iteration == wanted)
      break;
  }
  return true;
}

static bool mayMeet(const Side &target, const Side &source) {
  return target.takesPart && source.takesPart &&
         std::ranges::equal(
             target.axes, source.axes,
             [](const Side::Axis &left, const Side::Axis &right) {
               return mayMeet(left, right);
             });
}

void ExchangePlan::findNeighbours(const Assignment &assignment) {
  Context &context = *assignment.target.context;
  std::span<const int64_t> ranks = context.transport->getNode()->getRanks();
  for (int64_t member = 0; member < std::ssize(ranks); ++member) {
    int64_t rank = ranks[member];
    if (rank == context.getRank())
      continue;
    Assignment::Sides theirs = assignment.sidesOn(rank);
    if (sourceGrid.replicaOf(rank) == sourceReplica &&
        mayMeet(target, theirs.source))
      owners.push_back({member, std::move(theirs.source)});
    if (serves(rank) && mayMeet(theirs.target, source))
      readers.push_back(member);
  }
}
