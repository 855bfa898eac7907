//===- Statement.h - A statement while it runs ------------------*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_STATEMENT_H
#define HPF_LIB_RUNTIME_STATEMENT_H

#include "Context.h"
#include "Lines.h"

namespace hpf::runtime {

struct Statement {
  explicit Statement(Context &context)
      : context(context), lines(context.plans) {}
  Statement(const Statement &) = delete;
  Statement &operator=(const Statement &) = delete;
  virtual ~Statement() = default;

  virtual const Tile *nextTile() = 0;

  /// Orders streaming stores before what follows, and closes the accounts.
  void end(const StatementPlan *plan);

  Context &context;
  const char *site = nullptr;
  Tile tile;
  LineWriter lines;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_STATEMENT_H
