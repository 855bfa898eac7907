//===- Generator.h - A loop nest that hands out its items -------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_STENCIL_GENERATOR_H
#define HPF_LIB_RUNTIME_STENCIL_GENERATOR_H

#include <coroutine>
#include <exception>
#include <utility>

namespace hpf::runtime {

/// The result of a coroutine that yields pointers to `T`, none of them null.
template <typename T>
class Generator {
public:
  // NOLINTBEGIN(readability-identifier-naming): the language fixes the names.
  struct promise_type {
    Generator get_return_object() {
      return Generator(Handle::from_promise(*this));
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T *next) {
      item = next;
      return {};
    }
    void return_void() { item = nullptr; }
    void unhandled_exception() { std::terminate(); }

    T *item = nullptr;
  };
  // NOLINTEND(readability-identifier-naming)

  Generator() = default;
  Generator(Generator &&other) noexcept
      : handle(std::exchange(other.handle, {})) {}
  Generator &operator=(Generator &&other) noexcept {
    std::swap(handle, other.handle);
    return *this;
  }
  ~Generator() {
    if (handle)
      handle.destroy();
  }

  /// Null at the end, after which it must not be called.
  T *next() {
    handle.resume();
    return handle.promise().item;
  }

private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Generator(Handle handle) : handle(handle) {}

  Handle handle;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STENCIL_GENERATOR_H
