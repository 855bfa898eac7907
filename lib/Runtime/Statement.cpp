//===- Statement.cpp - A statement while it runs --------------------------===//

#include "Statement.h"

#include <atomic>

using namespace hpf;
using namespace hpf::runtime;

StatementPlan::StatementPlan(const Context &context, Side targetSide,
                             Side sourceSide, Tiling::Limits limits,
                             bool visitsSource, int64_t vectorBytes)
    : target(std::move(targetSide)), source(std::move(sourceSide)),
      tiling(target, source, limits, visitsSource), storeSlicer(target, source),
      vectorBytes(vectorBytes),
      streams(vectorBytes != 0 &&
              target.estimateBytes() > context.settings.cacheBytes) {
  constexpr int64_t kBytesPerAxis = 1024;
  bytes = (std::ssize(target.axes) + 1) * kBytesPerAxis;
}

void Statement::end(const StatementPlan *plan) {
  if (plan && plan->streams)
    std::atomic_thread_fence(std::memory_order_seq_cst);
  context.endStatement(site);
}

PlanCache &runtime::getPlanCache(Statement &statement) {
  return statement.context.plans;
}

const Tile *hpfNextTile(Statement *statement) { return statement->nextTile(); }

layout::Line *hpfNextLines(Statement *statement) {
  return statement->lines.next();
}
