//===- Settings.h - What the environment asks of the runtime ----*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_SETTINGS_H
#define HPF_LIB_RUNTIME_SETTINGS_H

#include "hpf/Layout/Mapping.h"

namespace hpf::runtime {

struct Settings {
  enum class Method : uint8_t { Shared, Messages, Phased };

  /// Leaves the default in place of a bad value, and describes the first.
  layout::Problem readEnvironment();

  /// The value of `HPF_TRACE`, or null. Only rank 0 needs it.
  static const char *getTracePath();

  Method method = Method::Shared;
  int64_t printsStatistics = 0;
  int64_t writesTrace = 0;
  int64_t playedRanks = 0;
  /// Unless it is 0, how many stencil statements run between two exchanges.
  int64_t passStages = 0;
  int64_t ranksPerNode = layout::kMaxProcessors;
  int64_t sharedBytes = layout::kNever;
  /// The size of the last cache; in a context, one rank's share of it.
  int64_t cacheBytes = 0;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_SETTINGS_H
