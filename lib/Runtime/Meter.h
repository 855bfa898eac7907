//===- Meter.h - Where a rank's time goes -----------------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_METER_H
#define HPF_LIB_RUNTIME_METER_H

#include "QuietArithmetic.h"
#include "Trace.h"

#include <utility>

namespace hpf::runtime {

/// Charges each moment of a statement to one of the three times in `HpfCosts`.
/// While it is off it never reads the clock.
class Meter {
public:
  using Account = double HpfCosts::*;

  /// Charges its own lifetime to an account.
  class Scope {
  public:
    Scope(Meter &meter, Account account)
        : meter(meter), outer(meter.switchTo(account)) {}
    Scope(const Scope &) = delete;
    Scope &operator=(const Scope &) = delete;
    ~Scope() { meter.switchTo(outer); }

  private:
    Meter &meter;
    Account outer;
  };

  bool isOn() const { return on; }
  void turnOn() { on = true; }

  /// Also tells `listener` of each change of the account.
  void turnOn(Trace &listener) {
    on = true;
    trace = &listener;
  }

  void beginStatement() {
    costs = {};
    switchTo(&HpfCosts::nonSharable);
  }

  /// Returns the account that was being charged. Null charges none.
  Account switchTo(Account next) {
    if (!on) [[likely]]
      return nullptr;
    Clock::time_point now = Clock::now();
    if (current) {
      costs.*current += std::chrono::duration<double>(now - since).count();
      if (trace)
        trace->addPhase(current, since, now);
    }
    since = now;
    return std::exchange(current, next);
  }

  /// Those of the running statement.
  HpfCosts costs = {};

private:
  using Clock = Trace::Clock;

  bool on = false;
  Trace *trace = nullptr;
  Account current = nullptr;
  Clock::time_point since;
};

/// Charges its lifetime to plans.
class PlanningScope {
public:
  explicit PlanningScope(Meter &meter) : scope(meter, &HpfCosts::sharable) {}

private:
  QuietArithmetic quiet;
  Meter::Scope scope;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_METER_H
