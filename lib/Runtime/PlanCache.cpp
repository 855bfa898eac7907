//===- PlanCache.cpp - Plans and tables that executions share -------------===//

#include "PlanCache.h"

#include <string_view>

using namespace hpf::runtime;

size_t PlanCache::hash(Key key) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char *>(key.data()), key.size_bytes()});
}

Plan *PlanCache::find(Name name) {
  // A statement in a loop takes turns among its plan and a few tables, and
  // comparing with those costs less than hashing.
  constexpr size_t kRecent = 4;
  auto recentEnd =
      std::next(entries.begin(), std::min(kRecent, entries.size()));
  auto entry =
      std::find_if(entries.begin(), recentEnd,
                   [&](const Entry &recent) { return recent.name() == name; });
  if (entry == recentEnd) {
    auto found = index.find(name);
    if (found == index.end())
      return nullptr;
    entry = found->second;
  }
  entries.splice(entries.begin(), entries, entry);
  return entries.front().plan.get();
}

Plan *PlanCache::insert(Name name, std::unique_ptr<Plan> plan) {
  if (!plan)
    return nullptr;
  constexpr int64_t kNodeBytes = 128;
  plan->bytes += kNodeBytes + static_cast<int64_t>(name.key.size_bytes());
  totalBytes += plan->bytes;
  entries.push_front(
      {name.type, {name.key.begin(), name.key.end()}, std::move(plan)});
  index.emplace(entries.front().name(), entries.begin());
  return entries.front().plan.get();
}

void PlanCache::evictOldest() {
  totalBytes -= entries.back().plan->bytes;
  index.erase(entries.back().name());
  entries.pop_back();
}

void PlanCache::clear() {
  while (!entries.empty())
    evictOldest();
}
