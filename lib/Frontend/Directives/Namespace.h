//===- Namespace.h - The objects that a unit can name -----------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_NAMESPACE_H
#define HPF_LIB_FRONTEND_DIRECTIVES_NAMESPACE_H

#include "Resolver.h"

namespace hpf::fortran {

/// The declarations of modules by name, read from their files when first used.
class Modules {
public:
  explicit Modules(Environment &environment) : environment(environment) {}

  void define(const std::string &name, const Declarations &declarations) {
    modules[name] = declarations;
  }

  /// Appends the module `name` and all that it uses, unless `visible` has them.
  void collect(const std::string &name, size_t place,
               std::vector<const Declarations *> &visible);

  const std::map<std::string, Declarations> &getAll() const { return modules; }

private:
  Environment &environment;
  std::map<std::string, Declarations> modules;
};

/// An array or template as a directive names it.
struct Named {
  std::string key;
  /// Without what this unit's own directives say of it.
  Object object;
  /// Absent for a template.
  std::optional<Entity> entity;
};

class Namespace {
public:
  /// `host` is that of the unit's host, or null.
  Namespace(const Unit &unit, const Namespace *host, Modules &modules,
            Reporter &reporter);
  Namespace(const Namespace &) = delete;

  /// These report a name that stands for nothing of the kind.
  std::optional<Named> findObject(const Term &name) const;
  const Shape *findGrid(const Term &name) const;

  bool hasGrid(const std::string &name) const;

  Declarations own;
  /// From the innermost outwards, starting with `own`.
  std::vector<const Declarations *> visible = {&own};

private:
  template <typename Value>
  const Value *find(std::map<std::string, Value> Declarations::*table,
                    const std::string &key) const;

  const Unit &unit;
  Reporter &reporter;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_NAMESPACE_H
