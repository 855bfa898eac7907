//===- Kernel.h - A compiled function of a shared library -------*- C++ -*-===//
//
// harness/program.py gives every function the arguments
// `(parameters: memref<?xindex>, elements: memref<?xT>, arrays...)`.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_BENCHMARKS_HOST_KERNEL_H
#define HPF_BENCHMARKS_HOST_KERNEL_H

#include "hpf/Runtime/ABI.h"

#include <cstdlib>
#include <dlfcn.h>
#include <istream>
#include <print>
#include <span>
#include <string>
#include <vector>

namespace hpf::host {

/// Ends this process, upon which `mpirun` ends the others.
[[noreturn]] inline void fail(const std::string &message) {
  std::println(stderr, "error: {}", message);
  std::_Exit(EXIT_FAILURE);
}

/// An `HpfErrorHandler`.
inline void failOnError(const char *message, void *) { fail(message); }

/// Reads a count and then as many values.
template <typename T>
std::istream &operator>>(std::istream &input, std::vector<T> &values) {
  size_t count = 0;
  input >> count;
  values.resize(count);
  for (T &value : values)
    input >> value;
  return input;
}

inline void *findSymbol(const std::string &library, const std::string &name) {
  void *handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void *symbol = handle ? dlsym(handle, name.c_str()) : nullptr;
  if (!symbol)
    fail(dlerror());
  return symbol;
}

template <typename Element>
std::span<Element> viewLocalPart(const runtime::Descriptor *array) {
  const auto &last = array->dimensions[array->rank - 1];
  return std::span(reinterpret_cast<Element *>(array->data),
                   last.localExtent * last.localStride);
}

/// A function together with the values of its run-time parameters.
class Kernel {
public:
  friend std::istream &operator>>(std::istream &input, Kernel &kernel) {
    return input >> kernel.name >> kernel.parameters;
  }

  const std::string &getName() const { return name; }

  void bind(const std::string &library) {
    function = findSymbol(library, name);
  }

  /// A memref is passed as two pointers, an offset, a size and a stride.
  /// Generated functions never ask for the size.
  template <typename Result = void, typename... Arrays>
  Result call(void *elements, Arrays... arrays) const {
    using Function =
        Result(const void *, const void *, int64_t, int64_t, int64_t, void *,
               void *, int64_t, int64_t, int64_t, Arrays...);
    return reinterpret_cast<Function *>(function)(
        parameters.data(), parameters.data(), 0, 0, 1, elements, elements, 0, 0,
        1, arrays...);
  }

  runtime::Descriptor *create() const {
    return call<runtime::Descriptor *>(nullptr);
  }

private:
  std::string name;
  std::vector<int64_t> parameters;
  void *function = nullptr;
};

} // namespace hpf::host

#endif // HPF_BENCHMARKS_HOST_KERNEL_H
