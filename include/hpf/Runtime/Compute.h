//===- Compute.h - The runtime of elementwise statements --------*- C++ -*-===//
//
// The conventions are those of ABI.h.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_RUNTIME_COMPUTE_H
#define HPF_RUNTIME_COMPUTE_H

#include "hpf/Layout/Strips.h"
#include "hpf/Runtime/ABI.h"

namespace hpf::runtime {

/// Iterations of one rank, as lines along which everything advances evenly. No
/// store of a box feeds a load of another iteration.
struct Box {
  /// The iterations of a line; at least 1.
  int64_t count = 0;
  int64_t lines = 0;
  /// Whether the target is not worth keeping in the cache.
  int64_t bypassesCache = 0;
  /// The address of each operand's element, and then the iteration in each
  /// dimension. A reduction's last operand is the partial result, and one more
  /// stream numbers the iterations that it reduces in column-major order.
  const layout::Stream *streams = nullptr;
};

struct ComputeOperand {
  enum class Role : int64_t {
    Target,
    Input,
    /// An input that is checked, but neither fetched nor read.
    Unused,
  };

  Descriptor *array;
  const layout::Subscript *subscripts;
  /// For each triplet, the dimension of the iterations that it follows.
  const int64_t *axes;
  Role role;
};

struct ComputeRequest {
  int64_t operandCount;
  /// The first is the home. A target is the first or, in a reduction, the last.
  const ComputeOperand *operands;
  /// A bit for each dimension whose iteration is used, and above them one for
  /// the number of the reduced iteration. Other such streams are 0.
  int64_t usedIterations;
  /// The size of a reduction's partial result, or else 0.
  int64_t partialBytes;
  /// The partial result of no values. A reduction without a target finally
  /// merges into it.
  char *identity;
};

/// What generated code does next.
struct ComputeStep {
  enum class Action : int64_t {
    /// Evaluate the region in `box`.
    Evaluate,
    /// Combine the partial results in stream 1 over the lines of `box`, and
    /// write the final results to stream 0.
    Merge,
    /// Assign the section of the input `operand`, in `source`, to `buffer`.
    Fetch,
    /// Assign `buffer` to the target of a reduction.
    Deliver,
    /// Assign the result of no values to that target.
    Clear,
  };

  Action action = Action::Evaluate;
  int64_t operand = 0;
  /// Has the rank of the operand's array and the extents of its section, with
  /// 1 for a scalar subscript. An assignment moves only the part in use.
  Descriptor *buffer = nullptr;
  /// The input's array, or a copy of it.
  Descriptor *source = nullptr;
  Box box;
};

class Computation;

} // namespace hpf::runtime

extern "C" {

/// Starts an elementwise statement; collective. The request must last until it
/// ends. Returns null if there is bad input or nothing to do.
hpf::runtime::Computation *
hpfComputeBegin(const char *site, const hpf::runtime::ComputeRequest *request);

/// Null ends the statement, and comes at once for a null `computation`.
const hpf::runtime::ComputeStep *
hpfNextComputeStep(hpf::runtime::Computation *computation);
}

#endif // HPF_RUNTIME_COMPUTE_H
