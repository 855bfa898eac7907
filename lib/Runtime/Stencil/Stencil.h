//===- Stencil.h - Stencil statements while they run ------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_STENCIL_STENCIL_H
#define HPF_LIB_RUNTIME_STENCIL_STENCIL_H

#include "HaloExchange.h"
#include "StencilPlan.h"

#include <generator>

namespace hpf::runtime {

class Stencil {
public:
  explicit Stencil(Context &context) : context(context), exchange(context) {}

  /// Returns false, and does nothing, if the statements are not for it.
  bool begin(const char *site, std::span<const StencilStatement> statements,
             int64_t statementsPerStep, int64_t steps);

  /// Null at the end.
  const StencilWork *next();

private:
  bool listArrays(std::span<const StencilStatement> statements);
  void addScratchArrays();
  void startExchange(const StencilPlan::PlannedPass &planned);
  void cut(StencilPlan::PlannedPass &planned);
  void copy(const Box &box, int64_t stage) const;
  using Work = std::generator<const StencilWork &>;
  Work run(int64_t steps);

  Context &context;
  const char *site = nullptr;
  StencilPlan *plan = nullptr;
  /// The statements' arrays, each once, and then the scratch arrays.
  std::vector<Array *> fields;
  std::vector<std::shared_ptr<Array>> scratchArrays;
  Workplace place;
  HaloExchange exchange;
  std::optional<Work> work;
  std::optional<std::ranges::iterator_t<Work>> cursor;

  /// These only keep their capacity from one statement to the next.
  std::vector<int64_t> key;
  std::vector<Array *> stale;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STENCIL_STENCIL_H
