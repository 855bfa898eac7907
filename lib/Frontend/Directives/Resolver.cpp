//===- Resolver.cpp - From directives to what they mean -------------------===//

#include "Resolver.h"

#include "Namespace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <deque>
#include <set>

using namespace llvm;
using namespace hpf;
using namespace hpf::fortran;

using Kind = Directive::Kind;

/// Of arrays that are each aligned with the next.
static constexpr size_t kMaxChain = 100;

static bool isExecutable(const Directive &directive) {
  return is_contained(
      {Kind::Redistribute, Kind::Realign, Kind::Independent, Kind::On},
      directive.kind);
}

static bool isMapped(const Object &object) {
  return !object.isTemplate &&
         (object.isDynamic || object.isInherited ||
          any_of(object.mapping, [](const Axis &axis) {
            return axis.format != layout::Format::Undistributed;
          }));
}

/// The mapping of the array `key` as the conversion takes it.
static Mapping getMapping(const std::string &key, const Object &object) {
  Mapping mapping = object.isInherited ? Mapping() : object.mapping;
  forEachNumber(mapping, [&](Number &number) {
    if (number.variable == key)
      number.variable.clear();
  });
  return mapping;
}

static void addVariables(const Declarations &declarations,
                         Directives &directives) {
  for (const auto &[key, object] : declarations.objects)
    if (isMapped(object))
      directives.variables[key] = {getMapping(key, object), object.isDynamic};
}

namespace {
/// What the units of a file share.
struct File {
  const Text &text;
  const Outline &outline;
  Environment &environment;
  Modules modules{environment};
  Resolution resolution = {};
  int64_t markerCount = 0;
};

class UnitResolver {
public:
  UnitResolver(File &file, const Unit &unit, const UnitResolver *host,
               Extrinsic extrinsic)
      : names(unit, host ? &host->names : nullptr, file.modules,
              file.environment),
        extrinsic(extrinsic), file(file), unit(unit), entry{++file.markerCount},
        evaluator(file.text, unit, entry, file.environment) {}

  void resolve(ArrayRef<const Directive *> directives);

  /// What callers must know, if anything.
  std::optional<Procedure> describeProcedure() const;

  Namespace names;
  const Extrinsic extrinsic;

private:
  bool checkPlace(const Directive &directive);
  void declare(const Directive &directive);
  void addAttribute(const Directive &directive);
  Object *addSubject(const Directive &directive, std::string &key);
  void mapObject(const std::string &key, size_t depth);
  void applyDistribution(Object &object, const Directive &directive,
                         Evaluator &values);
  void applyAlignment(Object &object, const Object &target,
                      const Directive &directive, bool isDummy,
                      Evaluator &values);
  void remap(ArrayRef<const Directive *> line);
  void remapSubject(const Directive &directive, Evaluator &values,
                    std::set<std::string> &changed);
  void addLoops(const Directive &directive);
  std::vector<std::string> findVariables(const TermList &variables);
  void addMarker(const Marker &marker, size_t place, size_t origin);

  bool mapsArrays() const {
    return extrinsic == Extrinsic::Global && !unit.isPure &&
           unit.kind != Unit::Kind::Interface;
  }

  void fail(const Term &name, const Twine &message) {
    file.environment.error(name.span.begin, "'" + name.name + "' " + message);
  }

  File &file;
  const Unit &unit;
  /// Evaluates the specification directives.
  Marker entry;
  Evaluator evaluator;
  /// By key, the DISTRIBUTE and ALIGN directives that are yet to be applied.
  std::map<std::string, const Directive *> pending;
  std::set<std::string> inProgress;
  std::map<std::string, unsigned> dummies;
  /// Dynamic objects, as the text up to here leaves them.
  std::map<std::string, Object> current;
};
} // namespace

void UnitResolver::resolve(ArrayRef<const Directive *> directives) {
  std::vector<const Directive *> specifications;
  std::vector<const Directive *> executables;
  for (const Directive *directive : directives)
    if (checkPlace(*directive))
      (isExecutable(*directive) ? executables : specifications)
          .push_back(directive);

  // Directives may come in any order.
  for (const Directive *directive : specifications)
    declare(*directive);
  for (const Directive *directive : specifications)
    addAttribute(*directive);
  while (!pending.empty())
    mapObject(std::string(pending.begin()->first), 0);
  if (!mapsArrays())
    return;
  addVariables(names.own, file.resolution.directives);
  if (!entry.operands.empty() && unit.hasEntry)
    file.environment.error(entry.operands.front().begin,
                           "a procedure with an ENTRY statement takes only "
                           "constants in its mapping directives");
  if (!entry.operands.empty())
    addMarker(entry, unit.execution, entry.operands.front().begin);

  for (const Declarations *declarations : names.visible)
    for (const auto &[key, object] : declarations->objects)
      if (object.isDynamic)
        current.emplace(key, object);
  for (ArrayRef<const Directive *> rest = executables; !rest.empty();) {
    ArrayRef<const Directive *> line = rest.take_while(
        [&](const Directive *next) { return next->place == rest[0]->place; });
    rest = rest.drop_front(line.size());
    const Term &home = line.front()->target;
    if (line.front()->kind == Kind::Independent)
      addLoops(*line.front());
    if (line.front()->subject.kind == Term::Kind::Name)
      remap(line);
    else if (!home.name.empty() && !names.hasGrid(home.name))
      names.findObject(home);
  }
}

bool UnitResolver::checkPlace(const Directive &directive) {
  size_t place = directive.place;
  const Statement &next = *file.outline.findStatement(place);
  const char *problem = nullptr;
  if (isExecutable(directive)) {
    if (next.begin < unit.execution || place > unit.executionEnd ||
        (unit.kind != Unit::Kind::Program &&
         unit.kind != Unit::Kind::Procedure))
      problem = "this directive belongs among the executable statements";
  } else if (next.kind == Statement::Kind::Component) {
    file.environment.warn(place, "directives for components are ignored");
    return false;
  } else if (place > unit.execution) {
    problem = "this directive belongs before the first executable statement";
  }
  if (problem)
    file.environment.error(place, problem);
  return !problem;
}

void UnitResolver::addMarker(const Marker &marker, size_t place,
                             size_t origin) {
  std::string name = kMarkerPrefix + std::to_string(marker.number);
  auto operands = map_range(marker.operands, [&](Span operand) {
    return "(" + spellInFortran(file.text, operand) + ")";
  });
  std::vector<Edit> &edits = file.resolution.markers;
  edits.insert(
      edits.begin(),
      {{unit.execution, unit.execution}, "external " + name + "\n", origin});
  place = std::max(place, unit.execution);
  edits.push_back(
      {{place, place},
       "call " + name + "(" + join(to_vector(operands), ",") + ")\n",
       origin});
}

//===----------------------------------------------------------------------===//
// Specification directives
//===----------------------------------------------------------------------===//

void UnitResolver::declare(const Directive &directive) {
  if (directive.kind != Kind::Processors && directive.kind != Kind::Template)
    return;
  const std::string &name = directive.subject.name;
  Declarations &own = names.own;
  std::optional<Entity> entity = unit.lookUp(name);
  if (own.grids.contains(name) || own.templates.contains(name) ||
      (directive.kind == Kind::Template && entity && entity->isLocal &&
       !entity->shape.empty()))
    return fail(directive.subject, "is already declared");
  Shape shape = evaluateShape(directive, evaluator);
  if (directive.kind == Kind::Processors) {
    own.grids[name] = std::move(shape);
    return;
  }
  std::string key = unit.name + " " + unit.uniqueName + " " + name;
  own.templates[name] = key;
  (own.objects[key] = makeObject(key, std::move(shape))).isTemplate = true;
}

/// Returns null if the directive has no effect.
Object *UnitResolver::addSubject(const Directive &directive, std::string &key) {
  const Term &subject = directive.subject;
  std::optional<Named> named = names.findObject(subject);
  if (!named)
    return nullptr;
  key = named->key;
  const std::optional<Entity> &entity = named->entity;
  if (entity ? !entity->isLocal : !names.own.objects.contains(key)) {
    fail(subject, "is declared in a host or a module, and can be mapped only "
                  "there");
    return nullptr;
  }
  bool isDummy = entity && entity->position;
  if (!isDummy && (directive.star || directive.kind == Kind::Inherit)) {
    fail(subject, "is not a dummy argument, so it has no mapping to keep");
    return nullptr;
  }

  std::string obstacle = entity ? entity->obstacle : "";
  if (unit.isPure)
    obstacle = "it belongs to a pure procedure";
  else if (entity && !isDummy && extrinsic != Extrinsic::Global)
    obstacle = "it belongs to an extrinsic procedure";
  if (!obstacle.empty()) {
    file.environment.warn(subject.span.begin, "the directive is ignored for '" +
                                                  subject.name + "', because " +
                                                  obstacle);
    return nullptr;
  }
  if (entity && entity->position)
    dummies[key] = *entity->position;
  return &names.own.objects.try_emplace(key, named->object).first->second;
}

void UnitResolver::addAttribute(const Directive &directive) {
  const Term &subject = directive.subject;
  if (directive.kind == Kind::Processors || directive.kind == Kind::Template)
    return;
  if (directive.kind == Kind::Sequence) {
    if (!unit.lookUp(subject.name))
      fail(subject, "is not declared");
    return;
  }
  std::string key;
  Object *object = addSubject(directive, key);
  if (!object)
    return;
  if (directive.kind == Kind::Dynamic) {
    object->isDynamic = true;
  } else if (directive.kind == Kind::Inherit) {
    object->isInherited = true;
  } else if (directive.kind == Kind::Shadow) {
    if (directive.list && directive.list->size() != object->shape.size())
      fail(subject, "has rank " + Twine(object->shape.size()) +
                        ", but the directive has " +
                        Twine(directive.list->size()) + " shadow widths");
  } else if (directive.kind == Kind::Align && object->isTemplate) {
    fail(subject, "is a template, which cannot be aligned");
  } else if (!pending.emplace(key, &directive).second) {
    fail(subject, "is already distributed or aligned");
  }
}

void UnitResolver::mapObject(const std::string &key, size_t depth) {
  auto node = pending.extract(key);
  if (!node)
    return;
  const Directive &directive = *node.mapped();
  Object &object = names.own.objects.at(key);
  if (directive.kind == Kind::Distribute)
    return applyDistribution(object, directive, evaluator);

  std::optional<Named> target = names.findObject(directive.target);
  if (!target)
    return;
  if (target->key == key || inProgress.contains(target->key))
    return fail(directive.subject, "is aligned with itself, directly or not");
  if (depth == kMaxChain)
    return fail(directive.subject, "is in a chain of more than " +
                                       Twine(kMaxChain) + " alignments");
  inProgress.insert(key);
  mapObject(target->key, depth + 1);
  inProgress.erase(key);
  if (auto own = names.own.objects.find(target->key);
      own != names.own.objects.end())
    target->object = own->second;
  applyAlignment(object, target->object, directive, dummies.contains(key),
                 evaluator);
  object.isDynamic |= target->object.isDynamic;
}

void UnitResolver::applyDistribution(Object &object, const Directive &directive,
                                     Evaluator &values) {
  const Shape *grid = nullptr;
  if (!directive.target.name.empty()) {
    grid = names.findGrid(directive.target);
    if (!grid)
      return;
  }
  if (directive.target.kind == Term::Kind::Reference) {
    file.environment.warn(directive.target.span.begin,
                          "a section of processors is treated as all ranks");
    grid = nullptr;
  }
  object.isInherited |= directive.star && !directive.list;
  distribute(object, directive, grid, values);
}

void UnitResolver::applyAlignment(Object &object, const Object &target,
                                  const Directive &directive, bool isDummy,
                                  Evaluator &values) {
  align(object, target, directive, values);
  if (!target.isInherited)
    return;
  // The caller most likely passes dummies that are aligned already.
  object.isInherited = isDummy;
  if (isDummy || object.mapping.empty())
    return;
  file.environment.warn(directive.subject.span.begin,
                        "'" + directive.subject.name +
                            "' is distributed by BLOCK, because only the "
                            "caller knows the mapping of '" +
                            directive.target.name + "'");
  for (Axis &axis : object.mapping) {
    axis.format = layout::Format::Undistributed;
    axis.blockSize = axis.processors = std::nullopt;
  }
  object.mapping.back().format = layout::Format::Block;
}

std::optional<Procedure> UnitResolver::describeProcedure() const {
  Procedure procedure = {extrinsic, {}};
  for (const auto &[key, position] : dummies) {
    const Object &object = names.own.objects.at(key);
    if (!isMapped(object))
      continue;
    Mapping mapping = getMapping(key, object);
    bool needsMarker = false;
    forEachNumber(mapping, [&](const Number &number) {
      needsMarker |= number.kind == Number::Kind::Operand;
    });
    if (needsMarker && extrinsic == Extrinsic::Local)
      file.environment.error(unit.begin,
                             "the directives of a local procedure take only "
                             "constants and NUMBER_OF_PROCESSORS()");
    procedure.mappedDummies[position] = needsMarker ? Mapping() : mapping;
  }
  if (unit.uniqueName.empty() ||
      (extrinsic == Extrinsic::Global &&
       (procedure.mappedDummies.empty() || !mapsArrays())))
    return std::nullopt;
  return procedure;
}

//===----------------------------------------------------------------------===//
// Executable directives
//===----------------------------------------------------------------------===//

void UnitResolver::remap(ArrayRef<const Directive *> line) {
  Marker marker = {++file.markerCount};
  Evaluator values(file.text, unit, marker, file.environment);
  std::set<std::string> changed;
  for (const Directive *directive : line)
    remapSubject(*directive, values, changed);
  std::vector<Remapping> remappings;
  for (const std::string &key : changed)
    if (!current.at(key).isTemplate)
      remappings.push_back({key, getMapping(key, current.at(key))});
  if (remappings.empty())
    return;
  file.resolution.directives.remappings[marker.number] = std::move(remappings);
  addMarker(marker, line.front()->place, line.front()->place);
}

void UnitResolver::remapSubject(const Directive &directive, Evaluator &values,
                                std::set<std::string> &changed) {
  const Term &subject = directive.subject;
  std::optional<Named> named = names.findObject(subject);
  if (!named || (named->entity && !named->entity->obstacle.empty()))
    return;
  if (!current.contains(named->key))
    return fail(subject, "is not DYNAMIC, so it cannot be remapped");
  if (directive.star)
    return file.environment.error(*directive.star,
                                  "'*' cannot stand in a remapping");
  Object &object = current.at(named->key);
  object.isInherited = false;
  changed.insert(named->key);

  if (directive.kind == Kind::Realign) {
    std::optional<Named> target = names.findObject(directive.target);
    if (object.isTemplate)
      return fail(subject, "is a template, which cannot be aligned");
    if (!target)
      return;
    auto remapped = current.find(target->key);
    Object with = remapped == current.end() ? target->object : remapped->second;
    return applyAlignment(object, with, directive, /*isDummy=*/false, values);
  }

  object.root = named->key;
  applyDistribution(object, directive, values);
  for (auto &[key, alignee] : current) {
    if (alignee.root != named->key || alignee.isInherited ||
        alignee.mapping.size() != object.mapping.size())
      continue;
    changed.insert(key);
    for (auto [axis, rootAxis] : zip(alignee.mapping, object.mapping)) {
      axis.format = rootAxis.format;
      axis.blockSize = rootAxis.blockSize;
      axis.processors = rootAxis.processors;
    }
  }
}

std::vector<std::string>
UnitResolver::findVariables(const TermList &variables) {
  std::vector<std::string> keys;
  for (const Term &name : variables) {
    std::optional<Entity> entity = unit.lookUp(name.name);
    if (!entity || entity->kind != Entity::Kind::Variable)
      fail(name, entity ? "is not a variable" : "is not declared");
    else if (!entity->uniqueName.empty())
      keys.push_back(entity->uniqueName);
  }
  return keys;
}

void UnitResolver::addLoops(const Directive &directive) {
  auto first = file.outline.findStatement(directive.place);
  if (first->kind == Statement::Kind::Forall)
    return;
  if (first->kind != Statement::Kind::Do || first->index.empty())
    return file.environment.error(directive.place,
                                  "INDEPENDENT must be followed by a FORALL or "
                                  "by a DO loop with an index");
  std::vector<std::string> newVariables = findVariables(directive.newVariables);
  std::vector<std::string> reductions =
      findVariables(directive.reductionVariables);
  auto add = [&](const Statement &statement) {
    IndependentLoop loop = file.environment.describeLoop(statement.begin);
    loop.newVariables = newVariables;
    loop.reductionVariables = reductions;
    file.resolution.directives.independentLoops.push_back(std::move(loop));
  };
  if (!directive.list)
    return add(*first);

  auto nest = make_range(first, file.outline.findStatement(first->last + 1));
  for (const Term &index : *directive.list) {
    auto loops = make_filter_range(nest, [&](const Statement &statement) {
      return statement.index == index.name;
    });
    if (loops.empty())
      fail(index, "is not the index of a loop in the nest that follows");
    for_each(loops, add);
  }
}

//===----------------------------------------------------------------------===//
// The file
//===----------------------------------------------------------------------===//

static std::optional<Extrinsic> findPrefix(const Unit &unit,
                                           const Extensions &extensions) {
  auto prefix = extensions.extrinsics.find(unit.specification);
  if (prefix == extensions.extrinsics.end())
    return std::nullopt;
  return prefix->second;
}

Resolution fortran::resolveDirectives(const Text &text,
                                      ArrayRef<Directive> directives,
                                      const Extensions &extensions,
                                      const Outline &outline,
                                      Environment &environment) {
  std::map<const Unit *, std::vector<const Directive *>> byUnit;
  for (const Directive &directive : directives)
    byUnit[outline.findUnit(directive.place)].push_back(&directive);
  if (!byUnit[nullptr].empty())
    environment.error(byUnit[nullptr].front()->place,
                      "this directive stands outside any program unit");

  File file = {text, outline, environment};
  Directives &result = file.resolution.directives;
  std::deque<UnitResolver> resolvers;
  Declarations *module = nullptr;
  for (const Unit &unit : outline.units) {
    UnitResolver *host = unit.host ? &resolvers[*unit.host] : nullptr;
    UnitResolver &resolver = resolvers.emplace_back(
        file, unit, host,
        findPrefix(unit, extensions)
            .value_or(host ? host->extrinsic : Extrinsic::Global));
    resolver.resolve(byUnit[&unit]);
    if (!host)
      module = nullptr;
    if (unit.kind == Unit::Kind::Module) {
      file.modules.define(unit.name, resolver.names.own);
      module = &(file.resolution.modules[unit.name] = resolver.names.own);
    }
    std::optional<Procedure> procedure = resolver.describeProcedure();
    if (!procedure)
      continue;
    // Either the interface or the definition may have the directives.
    Procedure &known = result.procedures[unit.uniqueName];
    known.extrinsic = procedure->extrinsic;
    known.mappedDummies.merge(procedure->mappedDummies);
    if (module)
      module->procedures[unit.uniqueName] = known;
  }
  for (const auto &[name, declarations] : file.modules.getAll()) {
    addVariables(declarations, result);
    result.procedures.insert(declarations.procedures.begin(),
                             declarations.procedures.end());
  }
  return std::move(file.resolution);
}
