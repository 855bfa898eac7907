//===- Trace.h - A timeline of all ranks ------------------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_TRACE_H
#define HPF_LIB_RUNTIME_TRACE_H

#include "Transport.h"
#include "hpf-c/Runtime.h"

#include <chrono>
#include <map>
#include <vector>

namespace hpf::runtime {

/// Keeps a rank's statements and their phases, and in the end writes those of
/// all ranks to the file `HPF_TRACE`, in the Trace Event Format.
class Trace {
public:
  using Clock = std::chrono::steady_clock;

  explicit Trace(Transport &transport) : transport(transport) {}

  /// Checks that the file can be written, and starts the clock; collective.
  layout::Problem start();

  /// A statement is the phases since the last one ended.
  void addPhase(double HpfCosts::*account, Clock::time_point begin,
                Clock::time_point end);
  void endStatement(const char *site, const HpfCosts &costs);

  /// Collective.
  layout::Problem write();

private:
  struct Span {
    Clock::time_point begin;
    Clock::time_point end;
  };

  struct Phase {
    Span span;
    double HpfCosts::*account;
  };

  struct Execution {
    Span span;
    /// The name and the arguments that its site gives it, as JSON.
    const std::string *description;
    int64_t bytes;
    int64_t messages;
  };

  /// Hands this rank's events to `emit`, in pieces of a bounded size.
  template <typename Emit>
  void format(Emit emit) const;

  Transport &transport;
  std::string path;
  Clock::time_point origin;
  std::optional<Span> running;
  std::vector<Phase> phases;
  std::vector<Execution> executions;
  std::map<std::string, std::string, std::less<>> descriptions;
  /// When the first event that found no room began.
  std::optional<Clock::time_point> phasesEnd;
  std::optional<Clock::time_point> executionsEnd;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_TRACE_H
