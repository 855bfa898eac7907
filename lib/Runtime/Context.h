//===- Context.h - The runtime's state for one communicator -----*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_CONTEXT_H
#define HPF_LIB_RUNTIME_CONTEXT_H

#include "PlanCache.h"
#include "PrivatePool.h"
#include "Statistics.h"
#include "hpf/Layout/Message.h"

namespace hpf::runtime {

class Computation;
class Exchange;
class Stencil;
class Sweep;

/// Prints a message and ends the process, where no context can take an error.
[[noreturn]] void die(const std::string &message);

class Context {
public:
  /// `problem` is what was wrong with the settings.
  Context(std::unique_ptr<Transport> transport, const Settings &settings,
          layout::Problem problem);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context();

  /// Ends the process if the calling thread has none.
  static Context &getCurrent();

  int64_t getRank() const { return transport->rank; }
  int64_t getNumRanks() const { return transport->size; }

  /// Records the error and calls the handler, which need not return.
  void raise(const char *site, const std::string &problem);

  /// Raises the problem, if there is one, and returns whether there was.
  bool raiseIf(const char *site, const layout::Problem &problem) {
    if (problem)
      raise(site, *problem);
    return problem.has_value();
  }

  /// Ends the process. Partners may be waiting already, so there is no way to
  /// skip the statement.
  [[noreturn]] void failToAllocate(const char *site, const std::string &what);

  void beginStatement() {
    if (meter.isOn() && nesting == 0) [[unlikely]]
      meter.beginStatement();
  }

  void endStatement(const char *site) {
    if (nesting != 0)
      return;
    if (meter.isOn()) [[unlikely]]
      recordCosts(site);
    plans.trim();
  }

  /// Prints the statistics and writes the trace, the first time; collective.
  /// Returns false after it has told of a trace that it cannot write.
  bool report();

  /// Frees the plans and buffers that statements have left. Local.
  void shrink();

  static inline thread_local HpfContext *current = nullptr;

  const std::unique_ptr<Transport> transport;
  const Settings settings;
  Meter meter;
  PrivatePool privatePool;
  PlanCache plans{meter};
  /// Since the host last took them.
  HpfCosts costs = {};
  int64_t layoutCount = 0;
  /// While it is not 0, statements count as parts of the one that began before.
  int64_t nesting = 0;

  /// They keep their buffers from one statement to the next.
  const std::unique_ptr<Stencil> stencil;
  const std::unique_ptr<Sweep> sweep;
  std::unique_ptr<Exchange> exchange;
  std::unique_ptr<Computation> computation;

  layout::Problem error;
  std::string takenError;
  HpfErrorHandler errorHandler = nullptr;
  void *errorHandlerData = nullptr;

private:
  void recordCosts(const char *site);

  bool hasReported = false;
  Statistics statistics;
  std::unique_ptr<Trace> trace;
};

} // namespace hpf::runtime

struct HpfContext final : hpf::runtime::Context {
  using Context::Context;
};

#endif // HPF_LIB_RUNTIME_CONTEXT_H
