//===- Outline.cpp - What directives need to know of the Fortran ----------===//

#include "Outline.h"

#include <algorithm>

using namespace hpf::fortran;

const Unit *Outline::findUnit(size_t place) const {
  auto next = std::ranges::upper_bound(units, place, {}, &Unit::begin);
  std::optional<size_t> index;
  if (next != units.begin())
    index = next - units.begin() - 1;
  for (; index; index = units[*index].host)
    if (place < units[*index].end)
      return &units[*index];
  bool isHeadless = next != units.end() && next->begin == next->specification;
  return isHeadless ? &*next : nullptr;
}

std::vector<Statement>::const_iterator
Outline::findStatement(size_t place) const {
  return std::ranges::lower_bound(statements, place, {}, &Statement::begin);
}
