//===- Settings.cpp - What the environment asks of the runtime ------------===//

#include "Settings.h"

#include "hpf/Layout/Message.h"
#include "hpf/Layout/Planning.h"
#include "hpf/Layout/Stages.h"

#include <charconv>
#include <cstdlib>
#include <strings.h>

using namespace hpf;
using namespace hpf::runtime;

static const char *lookUp(const char *name) {
  const char *text = std::getenv(name);
  return text && *text != '\0' ? text : nullptr;
}

static layout::Problem readNumber(const char *name, int64_t least, int64_t most,
                                  int64_t &result) {
  const char *text = lookUp(name);
  if (!text)
    return std::nullopt;
  const char *end = text + std::string_view(text).size();
  int64_t value = 0;
  if (std::from_chars(text, end, value) != std::from_chars_result{end, {}} ||
      value < least || value > most)
    return layout::message(name, " is '", text,
                           "', but must be a whole number from ", least, " to ",
                           most);
  result = value;
  return std::nullopt;
}

static layout::Problem readMethod(Settings::Method &method) {
  const char *text = lookUp("HPF_TRANSPORT");
  if (!text || strcasecmp(text, "shared") == 0)
    method = Settings::Method::Shared;
  else if (strcasecmp(text, "messages") == 0)
    method = Settings::Method::Messages;
  else if (strcasecmp(text, "phased") == 0)
    method = Settings::Method::Phased;
  else
    return layout::message("HPF_TRANSPORT is '", text,
                           "', but must be shared, messages or phased");
  return std::nullopt;
}

const char *Settings::getTracePath() { return lookUp("HPF_TRACE"); }

layout::Problem Settings::readEnvironment() {
  constexpr int64_t kMaxPlayedRanks = int64_t{1} << 14;
  cacheBytes = layout::lastCacheBytes();
  writesTrace = getTracePath() != nullptr;

  for (const layout::Problem &problem :
       {readMethod(method), readNumber("HPF_STATS", 0, 1, printsStatistics),
        readNumber("HPF_PLAY_RANKS", 1, kMaxPlayedRanks, playedRanks),
        readNumber("HPF_RANKS_PER_NODE", 1, layout::kMaxProcessors,
                   ranksPerNode),
        readNumber("HPF_TILE_DEPTH", 1, layout::kMaxPassStages, passStages),
        readNumber("HPF_SHARED_MEMORY", 0, layout::kNever, sharedBytes),
        readNumber("HPF_CACHE_SIZE", 0, layout::kNever, cacheBytes)})
    if (problem)
      return problem;
  return std::nullopt;
}
