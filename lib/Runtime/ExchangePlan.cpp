//===- ExchangePlan.cpp - Who gets what from whom, and how ----------------===//

#include "ExchangePlan.h"

#include "Context.h"
#include "Node.h"

#include <functional>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

static Problem check(const Assignment &assignment) {
  auto [target, targetSubscripts, source, sourceSubscripts, vectorBytes] =
      assignment;
  if (target.context != source.context)
    return "the target and the source belong to different contexts";
  if (Problem problem = checkSubscripts("target", target, targetSubscripts))
    return problem;
  if (Problem problem = checkSubscripts("source", source, sourceSubscripts))
    return problem;
  return checkConformance(std::span(targetSubscripts, target.rank),
                          std::span(sourceSubscripts, source.rank),
                          Stage::RunTime);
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
      holdsOnOneArray(assignment, std::equal_to<>()))
    return nullptr;

  Route route;
  route.overlaps =
      holdsOnOneArray(assignment, std::mem_fn(&Section::intersects));
  route.shares = assignment.allowsSharing() && !route.overlaps;
  int64_t numRanks = context.getNumRanks();
  route.needsMessages =
      assignment.source.grid.countReplicas() != numRanks &&
      !(route.shares &&
        std::ssize(context.transport->getNode()->getRanks()) == numRanks);
  if (route.needsMessages &&
      context.settings.method != Settings::Method::Phased)
    route.tileBytes = chooseTileBytes(
        std::max(assignment.target.grid.size(), assignment.source.grid.size()));
  return std::make_unique<ExchangePlan>(assignment, route);
}

static Tiling::Limits limitsFor(ExchangePlan::Route route,
                                int64_t elementBytes) {
  return {route.tileBytes == kNever ? kNever
                                    : ceilDiv(route.tileBytes, elementBytes),
          kMaxTilePieces};
}

ExchangePlan::ExchangePlan(const Assignment &assignment, Route route)
    : StatementPlan(*assignment.target.context,
                    Side(assignment.target, assignment.targetSubscripts,
                         assignment.target.context->getRank()),
                    Side(assignment.source, assignment.sourceSubscripts,
                         assignment.target.context->getRank()),
                    limitsFor(route, assignment.target.elementBytes),
                    route.needsMessages, assignment.vectorBytes),
      route(route), packSlicer(source, target),
      sourceGrid(assignment.source.grid),
      sourceReplica(
          sourceGrid.replicaFor(assignment.target.context->getRank())),
      targetReplicas(assignment.target.grid.listReplicas()) {
  if (route.shares)
    findNeighbours(assignment);
  readsOtherCores = !owners.empty();
  bytes += static_cast<int64_t>(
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
    Side theirs(assignment.source, assignment.sourceSubscripts, rank);
    if (sourceGrid.replicaOf(rank) == sourceReplica && mayMeet(target, theirs))
      owners.push_back({member, std::move(theirs)});
    if (serves(rank) &&
        mayMeet(Side(assignment.target, assignment.targetSubscripts, rank),
                source))
      readers.push_back(member);
  }
}
