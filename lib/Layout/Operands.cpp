//===- Operands.cpp - The sections of an elementwise statement ------------===//

#include "hpf/Layout/Operands.h"

#include "hpf/Layout/Message.h"

#include <algorithm>
#include <vector>

using namespace hpf;
using namespace hpf::layout;

static std::string nameInput(int64_t number) {
  constexpr const char *kSuffixes[] = {"th", "st", "nd", "rd"};
  bool isRegular = number % 10 > 3 || number % 100 / 10 == 1;
  return std::to_string(number) + kSuffixes[isRegular ? 0 : number % 10] +
         " input";
}

/// The number of elements of each triplet, or `kUnknown`.
static std::vector<int64_t> getShape(const Operand &operand, Stage stage) {
  std::vector<int64_t> shape;
  for (const Subscript &subscript : operand.subscripts)
    if (!subscript.isScalar)
      shape.push_back(stage == Stage::RunTime || subscript.isKnown()
                          ? subscript.count()
                          : kUnknown);
  return shape;
}

Problem layout::checkOperands(std::span<const Operand> operands, Stage stage) {
  std::string homeRole;
  std::vector<int64_t> homeShape;
  int64_t inputs = 0;
  for (const Operand &operand : operands) {
    std::string role = operand.isTarget ? "target" : nameInput(++inputs);
    std::vector<Subscript> selected(operand.subscripts.begin(),
                                    operand.subscripts.end());
    if (!operand.isTarget && operand.axes.size() < homeShape.size() &&
        std::ranges::min(homeShape) <= 0)
      selected.push_back({.lower = 0, .upper = -1});
    if (Problem problem =
            checkSection(role.c_str(), operand.extents, selected, stage))
      return problem;

    std::vector<int64_t> shape = getShape(operand, stage);
    if (homeRole.empty()) {
      homeRole = role;
      homeShape = shape;
    }
    for (size_t position = 0; position < shape.size(); ++position) {
      int64_t axis = operand.axes[position];
      if (shape[position] != homeShape[axis] && shape[position] != kUnknown &&
          homeShape[axis] != kUnknown)
        return message("sections do not conform in dimension ", axis, ": the ",
                       homeRole, " has ", homeShape[axis], " elements, the ",
                       role, " has ", shape[position]);
    }
  }
  return std::nullopt;
}
