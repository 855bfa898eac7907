//===- Directives.h - What the directives of a file mean --------*- C++ -*-===//
//
// The directives after name resolution, as the conversion of HLFIR takes them.
// A variable is known by the `uniq_name` of its `hlfir.declare`, and a
// procedure by the name of its `func.func`. Indices are Fortran's, but
// dimensions and argument positions count from 0.
//
// Flang evaluates what a directive leaves to run time: where the directive
// takes effect stands a *marker*, `call hpf_marker_<number>(operands...)`,
// whose operands are integer scalars. The conversion removes it.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_FRONTEND_DIRECTIVES_H
#define HPF_FRONTEND_DIRECTIVES_H

#include "hpf/Layout/Mapping.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace hpf::fortran {

inline constexpr char kMarkerPrefix[] = "hpf_marker_";

/// An integer expression of a directive.
struct Number {
  enum class Kind {
    Constant,
    NumProcessors,
    /// Operand `value` of the marker with the number `marker`.
    Operand,
    /// A bound of dimension `value` of `variable`, or of the mapped array
    /// itself if `variable` is empty.
    LowerBound,
    UpperBound,
    // Fortran's operations on the two `operands`.
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
  };

  Kind kind = Kind::Constant;
  int64_t value = 0;
  int64_t marker = 0;
  std::string variable = {};
  std::vector<Number> operands = {};

  bool operator==(const Number &) const = default;
};

/// One axis of the template that an array is ultimately aligned with. An array
/// that is distributed directly is its own template.
struct Axis {
  Number lower;
  Number upper;
  layout::Format format = {};
  /// Of `block(k)` and `cyclic(k)`; `cyclic` has 1.
  std::optional<Number> blockSize;
  /// Given for all distributed axes of a mapping, or for none.
  std::optional<Number> processors;

  /// The array's dimension whose index `i` lies in cell `stride * i + offset`,
  /// or `layout::TemplateAxis`'s value for a replicated or a fixed axis. The
  /// cell of a fixed axis is `offset`.
  int64_t dimension = 0;
  Number stride = {.value = 1};
  Number offset;

  bool operator==(const Axis &) const = default;
};

using Mapping = std::vector<Axis>;

struct MappedVariable {
  /// Empty for a dummy that keeps the mapping of its actual argument.
  Mapping mapping;
  /// Whether a `Remapping` may name it.
  bool isDynamic = false;
};

/// What REDISTRIBUTE or REALIGN does to one array.
struct Remapping {
  std::string variable;
  Mapping mapping;
};

/// An INDEPENDENT directive, known by the place of its DO statement.
struct IndependentLoop {
  std::string file;
  unsigned line = 0;
  std::vector<std::string> newVariables;
  std::vector<std::string> reductionVariables;
};

enum class Extrinsic { Global, Local, Serial };

/// What a caller knows of a procedure.
struct Procedure {
  Extrinsic extrinsic = Extrinsic::Global;
  /// By position. Those of a local procedure say how the caller maps the
  /// actual arguments, and use no marker.
  std::map<unsigned, Mapping> mappedDummies;
};

struct Directives {
  /// With those of the modules that the file uses.
  std::map<std::string, MappedVariable> variables;
  /// By the number of their marker.
  std::map<int64_t, std::vector<Remapping>> remappings;
  std::vector<IndependentLoop> independentLoops;
  /// Extrinsic procedures, and those of other files whose source or mapping
  /// file is at hand. Calls of any other find out at run time.
  std::map<std::string, Procedure> procedures;
};

} // namespace hpf::fortran

#endif // HPF_FRONTEND_DIRECTIVES_H
