//===- Namespace.cpp - The objects that a unit can name -------------------===//

#include "Namespace.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace hpf::fortran;

void Modules::collect(const std::string &name, size_t place,
                      std::vector<const Declarations *> &visible) {
  auto [module, isNew] = modules.try_emplace(name);
  if (isNew)
    if (Error error = environment.readModule(name).moveInto(module->second))
      environment.error(place, toString(std::move(error)));
  if (is_contained(visible, &module->second))
    return;
  visible.push_back(&module->second);
  for (const std::string &used : module->second.usedModules)
    collect(used, place, visible);
}

Namespace::Namespace(const Unit &unit, const Namespace *host, Modules &modules,
                     Reporter &reporter)
    : unit(unit), reporter(reporter) {
  own.usedModules = unit.usedModules;
  for (const std::string &name : unit.usedModules)
    modules.collect(name, unit.begin, visible);
  if (host)
    for (const Declarations *declarations : host->visible)
      if (!is_contained(visible, declarations))
        visible.push_back(declarations);
}

template <typename Value>
const Value *Namespace::find(std::map<std::string, Value> Declarations::*table,
                             const std::string &key) const {
  for (const Declarations *declarations : visible)
    if (auto found = (declarations->*table).find(key);
        found != (declarations->*table).end())
      return &found->second;
  return nullptr;
}

static Shape getShape(const Entity &array) {
  Shape shape;
  for (auto [dimension, bounds] : enumerate(array.shape)) {
    auto getBound = [&](std::optional<int64_t> value, Number::Kind kind) {
      return value ? makeConstant(*value)
                   : Number{.kind = kind,
                            .value = static_cast<int64_t>(dimension),
                            .variable = array.uniqueName};
    };
    shape.push_back({getBound(bounds.lower, Number::Kind::LowerBound),
                     getBound(bounds.upper, Number::Kind::UpperBound)});
  }
  return shape;
}

std::optional<Named> Namespace::findObject(const Term &name) const {
  std::optional<Entity> entity = unit.lookUp(name.name);
  bool isData = entity && entity->kind != Entity::Kind::Other;
  const std::string *key = find(&Declarations::templates, name.name);
  // Flang knows no templates, so it may see a scalar of the same name.
  if (key &&
      (!isData || entity->shape.empty() || own.templates.contains(name.name)))
    return Named{*key, *find(&Declarations::objects, *key), std::nullopt};
  if (!isData) {
    reporter.error(name.span.begin,
                   "'" + name.name +
                       (entity || hasGrid(name.name)
                            ? "' is neither an array nor a template"
                            : "' is not declared"));
    return std::nullopt;
  }
  std::string unique =
      entity->uniqueName.empty() ? name.name : entity->uniqueName;
  const Object *known = find(&Declarations::objects, unique);
  return Named{unique, known ? *known : makeObject(unique, getShape(*entity)),
               entity};
}

bool Namespace::hasGrid(const std::string &name) const {
  return find(&Declarations::grids, name);
}

const Shape *Namespace::findGrid(const Term &name) const {
  const Shape *grid = find(&Declarations::grids, name.name);
  if (!grid)
    reporter.error(name.span.begin,
                   "no PROCESSORS directive declares '" + name.name + "'");
  return grid;
}
