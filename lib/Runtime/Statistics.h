//===- Statistics.h - The costs of each statement ---------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_STATISTICS_H
#define HPF_LIB_RUNTIME_STATISTICS_H

#include "Transport.h"
#include "hpf-c/Runtime.h"

#include <map>
#include <string>

namespace hpf::runtime {

void accumulate(HpfCosts &total, const HpfCosts &more);

class Statistics {
public:
  void record(const char *site, const HpfCosts &costs);

  /// Collective. Rank 0 prints one table for all ranks.
  void report(Transport &transport) const;

private:
  struct Record {
    /// How many sites ran before this one first did.
    int64_t order = 0;
    int64_t executions = 0;
    HpfCosts costs = {};
  };

  std::string serialize() const;

  std::map<std::string, Record, std::less<>> records;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STATISTICS_H
