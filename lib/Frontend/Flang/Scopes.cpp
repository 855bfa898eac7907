//===- Scopes.cpp - What Flang's scopes say of a name ---------------------===//

#include "Outlining.h"

#include "flang/Evaluate/fold.h"
#include "flang/Lower/Mangler.h"
#include "flang/Semantics/tools.h"

using namespace Fortran;
using namespace Fortran::semantics;
using namespace hpf::fortran;

static const char *findObstacle(const Symbol &symbol) {
  const DeclTypeSpec *type = symbol.GetType();
  if (symbol.Rank() == 0)
    return IsAssumedRank(symbol) ? "its rank is assumed" : "it is a scalar";
  if (symbol.Rank() > 7)
    return "it has more than 7 dimensions";
  if (IsNamedConstant(symbol))
    return "it is a constant";
  if (!type || !(type->AsIntrinsic()) ||
      type->category() == DeclTypeSpec::Character)
    return "its type is neither numeric nor logical";
  if (IsPointer(symbol) || symbol.test(Symbol::Flag::CrayPointee))
    return "it is a pointer";
  if (IsAssumedSizeArray(symbol))
    return "its size is assumed";
  if (FindEquivalenceSet(symbol))
    return "it is in an EQUIVALENCE statement";
  if (symbol.test(Symbol::Flag::InNamelist))
    return "it is in a NAMELIST group";
  if (symbol.attrs().test(Attr::BIND_C))
    return "it is shared with C";
  return "";
}

static std::vector<int64_t> getIntegers(const SomeExpr &value) {
  std::vector<int64_t> values;
  const auto *integers = std::get_if<SomeIntExpr>(&value.u);
  if (!integers)
    return values;
  std::visit(
      [&](const auto &expression) {
        using Type = evaluate::ResultType<decltype(expression)>;
        if (const auto *constant =
                evaluate::UnwrapConstantValue<Type>(expression))
          for (const auto &element : constant->values())
            values.push_back(element.ToInt64());
      },
      integers->u);
  return values;
}

static Entity describeSymbol(const Symbol &symbol, const Scope &scope) {
  Entity entity;
  const auto *object = symbol.detailsIf<ObjectEntityDetails>();
  if (!object)
    return entity;
  entity.kind =
      IsNamedConstant(symbol) ? Entity::Kind::Constant : Entity::Kind::Variable;
  entity.isLocal = symbol.owner() == scope;
  entity.isInteger =
      object->type() && object->type()->IsNumeric(TypeCategory::Integer);
  for (const ShapeSpec &bounds : object->shape())
    entity.shape.push_back({evaluate::ToInt64(bounds.lbound().GetExplicit()),
                            evaluate::ToInt64(bounds.ubound().GetExplicit())});
  if (IsNamedConstant(symbol) && object->init())
    entity.values = getIntegers(*object->init());

  if (symbol.owner().kind() == Scope::Kind::BlockConstruct) {
    entity.isLocal = true;
    entity.obstacle = "it is declared in a BLOCK construct";
    return entity;
  }
  entity.obstacle = findObstacle(symbol);
  entity.uniqueName = lower::mangle::mangleName(symbol);
  const auto *procedure =
      scope.symbol() ? scope.symbol()->detailsIf<SubprogramDetails>() : nullptr;
  if (procedure)
    for (auto [position, dummy] : llvm::enumerate(procedure->dummyArgs()))
      if (dummy == &symbol)
        entity.position = position;
  return entity;
}

static const Symbol *findInBlocks(const Scope &scope, SourceName name) {
  for (const Scope &child : scope.children()) {
    if (child.kind() != Scope::Kind::BlockConstruct &&
        child.kind() != Scope::Kind::OtherConstruct)
      continue;
    if (auto found = child.find(name); found != child.end())
      return &*found->second;
    if (const Symbol *symbol = findInBlocks(child, name))
      return symbol;
  }
  return nullptr;
}

void hpf::fortran::describeScope(const Scope &scope, Unit &unit) {
  if (const Symbol *symbol = scope.symbol()) {
    unit.name = symbol->name().ToString();
    if (symbol->has<SubprogramDetails>()) {
      unit.uniqueName = lower::mangle::mangleName(*symbol);
      unit.isPure = IsPureProcedure(*symbol);
    }
  }
  unit.lookUp = [&scope](const std::string &name) -> std::optional<Entity> {
    const Symbol *symbol = scope.FindSymbol(name);
    if (!symbol)
      symbol = findInBlocks(scope, name);
    if (!symbol)
      return std::nullopt;
    return describeSymbol(symbol->GetUltimate(), scope);
  };
}
