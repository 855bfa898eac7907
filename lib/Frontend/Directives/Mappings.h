//===- Mappings.h - Distributions and alignments ----------------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_MAPPINGS_H
#define HPF_LIB_FRONTEND_DIRECTIVES_MAPPINGS_H

#include "Numbers.h"

namespace hpf::fortran {

struct Bounds {
  Number lower;
  Number upper;

  Number getExtent() const { return upper - lower + makeConstant(1); }
};

using Shape = std::vector<Bounds>;

/// An array or a template.
struct Object {
  Shape shape;
  /// The key of the object that it is ultimately aligned with, maybe itself.
  std::string root;
  /// Onto the axes of the root, whether they are distributed or not. Bounds
  /// always name their variable.
  Mapping mapping;
  bool isTemplate = false;
  bool isDynamic = false;
  /// Whether only the caller knows the root.
  bool isInherited = false;
};

/// Returns an object that is its own root, and not distributed.
Object makeObject(std::string key, Shape shape);

/// The shape that a PROCESSORS or TEMPLATE directive declares.
Shape evaluateShape(const Directive &directive, Evaluator &evaluator);

/// Gives the axes of `root` the formats of `directive`. `grid` is the shape of
/// its ONTO clause, or null.
void distribute(Object &root, const Directive &directive, const Shape *grid,
                Evaluator &evaluator);

/// Gives `alignee` the root and mapping that follow from `directive`.
void align(Object &alignee, const Object &target, const Directive &directive,
           Evaluator &evaluator);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_MAPPINGS_H
