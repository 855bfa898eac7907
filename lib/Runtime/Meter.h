//===- Meter.h - Where a rank's time goes -----------------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_METER_H
#define HPF_LIB_RUNTIME_METER_H

#include "hpf-c/Runtime.h"

#include <chrono>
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

  /// Returns the account that was being charged. Null charges none.
  Account switchTo(Account next) {
    if (!on) [[likely]]
      return nullptr;
    Clock::time_point now = Clock::now();
    if (current)
      costs.*current += std::chrono::duration<double>(now - since).count();
    since = now;
    return std::exchange(current, next);
  }

  /// Those of the running statement.
  HpfCosts costs = {};

private:
  using Clock = std::chrono::steady_clock;

  bool on = false;
  Account current = nullptr;
  Clock::time_point since;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_METER_H
