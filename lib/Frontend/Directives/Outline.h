//===- Outline.h - What directives need to know of the Fortran --*- C++ -*-===//
//
// Places are offsets in the preprocessed text of the file.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_OUTLINE_H
#define HPF_LIB_FRONTEND_DIRECTIVES_OUTLINE_H

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace hpf::fortran {

/// What a Fortran name stands for.
struct Entity {
  enum class Kind { Variable, Constant, Other };

  /// Those that are constant.
  struct Bounds {
    std::optional<int64_t> lower;
    std::optional<int64_t> upper;
  };

  Kind kind = Kind::Other;
  /// The `uniq_name` of a variable.
  std::string uniqueName;
  std::vector<Bounds> shape;
  bool isInteger = false;
  /// The elements of an integer constant.
  std::vector<int64_t> values;
  /// Whether the unit declares it itself, unlike its host or a module.
  bool isLocal = false;
  /// Among the dummy arguments.
  std::optional<unsigned> position;
  /// Why it cannot be distributed, as in "it is a pointer", or empty.
  std::string obstacle;
};

/// A program unit, a contained procedure or an interface body.
struct Unit {
  enum class Kind { Program, Module, Procedure, Interface, BlockData };

  Kind kind = Kind::Program;
  std::optional<size_t> host;
  std::vector<std::string> usedModules;
  bool hasEntry = false;

  size_t begin = 0;
  /// Past the statement that opens it, if there is one.
  size_t specification = 0;
  /// The first executable statement, or else CONTAINS or END.
  size_t execution = 0;
  /// CONTAINS or END.
  size_t executionEnd = 0;
  size_t end = 0;

  // Known only after semantic analysis.
  std::string name;
  std::string uniqueName;
  bool isPure = false;
  std::function<std::optional<Entity>(const std::string &)> lookUp;
};

struct Statement {
  enum class Kind { Other, Do, Forall, Component };

  Kind kind = Kind::Other;
  size_t begin = 0;
  /// Of a DO construct: its last statement, and its variable if it has one.
  size_t last = 0;
  std::string index = {};
};

/// Both in the order of the text.
struct Outline {
  std::vector<Unit> units;
  std::vector<Statement> statements;

  /// The innermost unit around `place`. What stands before a main program
  /// without a PROGRAM statement belongs to it.
  const Unit *findUnit(size_t place) const;

  /// The first statement that begins at `place` or later, or the end.
  std::vector<Statement>::const_iterator findStatement(size_t place) const;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_OUTLINE_H
