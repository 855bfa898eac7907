//===- Sweep.h - A statement that needs no partner --------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_SWEEP_H
#define HPF_LIB_RUNTIME_SWEEP_H

#include "Statement.h"

namespace hpf::runtime {

class Sweep final : public Statement {
public:
  using Statement::Statement;

  /// With a null `target` there are no tiles.
  void begin(const char *site, const Array *target,
             const layout::Subscript *subscripts, int64_t vectorBytes);

  const Tile *nextTile() override;

private:
  StatementPlan *plan = nullptr;
  Tiling::Position position = {};
  bool hasTile = false;
  Portion portion;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_SWEEP_H
