//===- Printing.cpp - What the directives mean, as text -------------------===//

#include "hpf/Frontend/Frontend.h"

using namespace llvm;
using namespace hpf;
using namespace hpf::fortran;

static std::string spell(const Number &number) {
  auto join = [&](const char *open, const char *between) {
    return open + spell(number.operands[0]) + between +
           spell(number.operands[1]) + ")";
  };
  auto inquire = [&](const char *open) {
    return open + number.variable + (number.variable.empty() ? "" : ", ") +
           std::to_string(number.value + 1) + ")";
  };
  switch (number.kind) {
  case Number::Kind::Constant:
    return std::to_string(number.value);
  case Number::Kind::NumProcessors:
    return "ranks";
  case Number::Kind::Operand:
    return "operand" + std::to_string(number.value);
  case Number::Kind::LowerBound:
    return inquire("lbound(");
  case Number::Kind::UpperBound:
    return inquire("ubound(");
  case Number::Kind::Add:
    return join("(", " + ");
  case Number::Kind::Subtract:
    return join("(", " - ");
  case Number::Kind::Multiply:
    return join("(", " * ");
  case Number::Kind::Divide:
    return join("(", " / ");
  case Number::Kind::Min:
    return join("min(", ", ");
  case Number::Kind::Max:
    return join("max(", ", ");
  }
  llvm_unreachable("unknown kind of number");
}

/// For example `2*i1+0 in 1:20 cyclic(4) onto 3`.
static void print(const Axis &axis, raw_ostream &stream) {
  if (axis.dimension == layout::TemplateAxis::kReplicated)
    stream << "*";
  else if (axis.dimension == layout::TemplateAxis::kFixedCell)
    stream << spell(axis.offset);
  else if (axis.stride == Number{.value = 1} && axis.offset == Number())
    stream << "i" << axis.dimension + 1;
  else
    stream << spell(axis.stride) << "*i" << axis.dimension + 1 << "+"
           << spell(axis.offset);
  stream << " in " << spell(axis.lower) << ":" << spell(axis.upper);
  if (axis.format != layout::Format::Undistributed)
    stream << (axis.format == layout::Format::Cyclic ? " cyclic" : " block");
  if (axis.blockSize)
    stream << "(" << spell(*axis.blockSize) << ")";
  if (axis.processors)
    stream << " onto " << spell(*axis.processors);
}

static void print(const Mapping &mapping, raw_ostream &stream) {
  if (mapping.empty())
    stream << "inherited";
  interleave(
      mapping, stream, [&](const Axis &axis) { print(axis, stream); }, "; ");
  stream << "\n";
}

void fortran::printDirectives(const Directives &directives,
                              raw_ostream &stream) {
  for (const auto &[name, variable] : directives.variables)
    print(variable.mapping,
          stream << (variable.isDynamic ? "dynamic " : "") << name << ": ");
  for (const auto &[marker, remappings] : directives.remappings)
    for (const Remapping &remapping : remappings)
      print(remapping.mapping,
            stream << "remap " << remapping.variable << ": ");
  for (const IndependentLoop &loop : directives.independentLoops) {
    stream << "independent " << loop.file << ":" << loop.line;
    for (const std::string &name : loop.newVariables)
      stream << " new " << name;
    for (const std::string &name : loop.reductionVariables)
      stream << " reduction " << name;
    stream << "\n";
  }
  for (const auto &[name, procedure] : directives.procedures) {
    constexpr StringLiteral kKinds[] = {"global", "local", "serial"};
    stream << kKinds[static_cast<int>(procedure.extrinsic)] << " " << name
           << "\n";
    for (const auto &[position, mapping] : procedure.mappedDummies)
      print(mapping, stream << "  argument " << position + 1 << ": ");
  }
}
