//===- PlanCache.h - Plans and tables that executions share -----*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_PLANCACHE_H
#define HPF_LIB_RUNTIME_PLANCACHE_H

#include "Meter.h"

#include <algorithm>
#include <list>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

namespace hpf::runtime {

/// The base of everything that a `PlanCache` holds.
struct Plan {
  Plan() = default;
  Plan(const Plan &) = delete;
  Plan &operator=(const Plan &) = delete;
  virtual ~Plan() = default;

  /// The memory that it holds. Once it is cached, only `grow` changes this.
  int64_t bytes = 0;
};

/// Finds plans by their type and a key of raw words. Only `trim` and `clear`
/// evict, so a plan stays valid for the rest of the statement.
class PlanCache {
public:
  using Key = std::span<const int64_t>;

  static constexpr int64_t kMaxBytes = int64_t{8} << 20;

  explicit PlanCache(Meter &meter) : meter(meter) {}

  static size_t hash(Key key);

  /// On a miss calls `build`, which returns a `std::unique_ptr<T>`. A null
  /// result is passed on and not cached.
  template <typename T, typename Build>
  T *get(Key key, Build build) {
    static const char type = 0;
    if (!entries.empty() && entries.front().name() == Name{&type, key})
      return static_cast<T *>(entries.front().plan.get());
    if (Plan *plan = find({&type, key}))
      return static_cast<T *>(plan);
    PlanningScope scope(meter);
    return static_cast<T *>(insert({&type, key}, build()));
  }

  void grow(Plan &plan, int64_t moreBytes) {
    plan.bytes += moreBytes;
    totalBytes += moreBytes;
  }

  /// Evicts the least recently used plans until the rest fit the bound.
  void trim() {
    while (totalBytes > kMaxBytes)
      evictOldest();
  }

  void clear();
  int64_t bytes() const { return totalBytes; }
  Meter &getMeter() const { return meter; }

private:
  struct Name {
    const void *type;
    Key key;

    bool operator==(const Name &other) const {
      // With a predicate, a few words are compared without a call to memcmp.
      return type == other.type &&
             std::equal(key.begin(), key.end(), other.key.begin(),
                        other.key.end(), std::equal_to<>());
    }
  };
  struct HashName {
    size_t operator()(const Name &name) const { return hash(name.key); }
  };
  struct Entry {
    const void *type;
    std::vector<int64_t> key;
    std::unique_ptr<Plan> plan;

    Name name() const { return {type, key}; }
  };

  Plan *find(Name name);
  Plan *insert(Name name, std::unique_ptr<Plan> plan);
  void evictOldest();

  Meter &meter;
  /// The most recently used comes first.
  std::list<Entry> entries;
  std::unordered_map<Name, std::list<Entry>::iterator, HashName> index;
  int64_t totalBytes = 0;
};

struct Statement;

/// The cache of the context that `statement` runs in.
PlanCache &getPlanCache(Statement &statement);

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_PLANCACHE_H
