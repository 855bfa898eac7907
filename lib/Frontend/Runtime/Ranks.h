//===- Ranks.h - Act on one rank, and tell the others -----------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_RUNTIME_RANKS_H
#define HPF_LIB_FRONTEND_RUNTIME_RANKS_H

#include "Descriptors.h"
#include "flang/Runtime/entry-names.h"

#include <cstddef>
#include <initializer_list>
#include <type_traits>

/// What compiled code calls in place of an entry point of Flang's runtime.
#define HPF_WRAPPER(name) hpf_FortranA##name

namespace hpf::fortran {

/// Whether this rank acts by itself: it is the only one, or in local code.
bool isAlone();

/// Whether this rank deals with the outside world, for itself or for all.
bool isSpeaker();

/// Makes the rank act alone for a while, as in a procedure that Flang's runtime
/// calls back.
struct LocalScope {
  LocalScope();
  LocalScope(const LocalScope &) = delete;
  LocalScope &operator=(const LocalScope &) = delete;
  ~LocalScope();
};

/// Memory that is to be the same on all ranks.
struct Region {
  Region(void *data, size_t bytes) : data(data), bytes(data ? bytes : 0) {}
  template <typename T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  Region(T &value) : Region(&value, sizeof value) {}

  void *data;
  size_t bytes;
};

/// Copies from the speaker to the other ranks, unless the rank is alone.
void share(std::initializer_list<Region> regions);

/// The same for the elements of `descriptor`, which may be null.
void share(const Descriptor *descriptor);

/// Calls `action` on the speaker, and gives all ranks its result and `outputs`.
template <typename Action, typename... Outputs>
auto speak(Action action, Outputs... outputs) {
  decltype(action()) result = {};
  if (isSpeaker()) {
    LocalScope scope;
    result = action();
  }
  if constexpr ((std::is_same_v<Outputs, Region> && ...)) {
    share({result, outputs...});
  } else {
    share({Region(result)});
    (share(outputs), ...);
  }
  return result;
}

/// Gives all ranks the speaker's sequence of random numbers.
void shareRandomState();

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_RUNTIME_RANKS_H
