//===- Shapes.cpp - The sections of a statement of many arrays ------------===//

#include "hpf/Layout/Shapes.h"

#include "hpf/Layout/Message.h"

#include <array>

using namespace hpf;
using namespace hpf::layout;

std::string layout::getName(Role role) {
  switch (role) {
  case Role::Target:
    return "target";
  case Role::Source:
    return "source";
  case Role::LeftFactor:
    return "left factor";
  case Role::RightFactor:
    return "right factor";
  default:
    return "index array " + std::to_string(static_cast<int64_t>(role) -
                                           static_cast<int64_t>(Role::Index));
  }
}

Problem layout::checkShapes(std::span<const OperandShape> operands,
                            Stage stage) {
  struct Length {
    Role role;
    int64_t dimension;
    int64_t count;
  };
  std::array<std::optional<Length>, 2 * kMaxRank> lengths;

  for (const OperandShape &operand : operands) {
    if (Problem problem =
            checkSection(getName(operand.role).c_str(), operand.extents,
                         operand.subscripts, stage))
      return problem;

    int64_t triplets = 0;
    for (const Subscript &subscript : operand.subscripts) {
      if (subscript.isScalar)
        continue;
      int64_t dimension = triplets++;
      if (stage == Stage::CompileTime && !subscript.isKnown())
        continue;
      std::optional<Length> &first = lengths[operand.loops[dimension]];
      if (!first)
        first = {operand.role, dimension, subscript.count()};
      if (first->count != subscript.count())
        return message("sections do not conform: ", getName(first->role),
                       " has ", first->count, " elements in dimension ",
                       first->dimension, ", ", getName(operand.role), " has ",
                       subscript.count(), " in dimension ", dimension);
    }
  }
  return std::nullopt;
}
