//===- Outlining.cpp - The outline of a parse tree ------------------------===//

#include "Outlining.h"

#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Semantics/semantics.h"

using namespace Fortran;
using namespace hpf::fortran;

namespace {
/// Flang's walk calls `Pre` and `Post` on each node.
// NOLINTBEGIN(readability-identifier-naming)
class Outliner {
public:
  Outliner(const Source &source, semantics::SemanticsContext *semantics)
      : source(source), semantics(semantics) {}

  template <typename Node>
  bool Pre(const Node &) {
    if constexpr (constexpr auto kind = getUnitKind<Node>(); kind.has_value())
      openUnit(*kind);
    return true;
  }

  template <typename Node>
  void Post(const Node &) {
    if constexpr (getUnitKind<Node>().has_value())
      closeUnit();
  }

  template <typename Node>
  bool Pre(const parser::Statement<Node> &statement) {
    // Semantic analysis adds statements that have no text.
    if (statement.source.empty() || open.empty())
      return false;
    addStatement(statement.source);
    note(statement.statement);
    return false;
  }

  bool Pre(const parser::CompilerDirective &) { return false; }

  bool Pre(const parser::ExecutionPart &) {
    open.back().awaitsExecution = true;
    return true;
  }

  bool Pre(const parser::DerivedTypeDef &) {
    typeBegin = outline.statements.size();
    isInType = true;
    return true;
  }

  void Post(const parser::DerivedTypeDef &) {
    isInType = false;
    for (Statement &component :
         llvm::drop_begin(outline.statements, typeBegin + 1))
      component.kind = Statement::Kind::Component;
  }

  bool Pre(const parser::DoConstruct &) {
    loops.push_back(outline.statements.size());
    return true;
  }

  void Post(const parser::DoConstruct &) {
    outline.statements[loops.pop_back_val()].last =
        outline.statements.back().begin;
  }

  Outline outline;

private:
  struct OpenUnit {
    size_t index;
    bool awaitsBegin = true;
    bool awaitsExecution = false;
    bool hasExecutionEnded = false;
    std::optional<size_t> execution = {};
    const semantics::Scope *scope = nullptr;
  };

  template <typename Node>
  static constexpr std::optional<Unit::Kind> getUnitKind() {
    using llvm::is_one_of;
    if (std::is_same_v<Node, parser::MainProgram>)
      return Unit::Kind::Program;
    if (is_one_of<Node, parser::Module, parser::Submodule>::value)
      return Unit::Kind::Module;
    if (is_one_of<Node, parser::FunctionSubprogram,
                  parser::SubroutineSubprogram,
                  parser::SeparateModuleSubprogram>::value)
      return Unit::Kind::Procedure;
    if (std::is_same_v<Node, parser::InterfaceBody>)
      return Unit::Kind::Interface;
    if (std::is_same_v<Node, parser::BlockData>)
      return Unit::Kind::BlockData;
    return std::nullopt;
  }

  Unit &getUnit() { return outline.units[open.back().index]; }

  void openUnit(Unit::Kind kind) {
    Unit &unit = outline.units.emplace_back();
    unit.kind = kind;
    if (!open.empty())
      unit.host = open.back().index;
    open.push_back({outline.units.size() - 1});
  }

  void closeUnit() {
    Unit &unit = getUnit();
    unit.end = source.getPlace(current.end());
    endExecution();
    const semantics::Scope *scope = open.pop_back_val().scope;
    if (semantics)
      describeScope(scope ? *scope : semantics->FindScope(current), unit);
  }

  void addStatement(parser::CharBlock text) {
    current = text;
    size_t begin = source.getPlace(text.begin());
    outline.statements.push_back({Statement::Kind::Other, begin});
    if (std::exchange(open.back().awaitsBegin, false))
      getUnit().begin = getUnit().specification = begin;
    if (std::exchange(open.back().awaitsExecution, false))
      open.back().execution = begin;
  }

  /// Does nothing at an END that follows CONTAINS.
  void endExecution() {
    if (std::exchange(open.back().hasExecutionEnded, true))
      return;
    Unit &unit = getUnit();
    unit.executionEnd = outline.statements.back().begin;
    unit.execution = open.back().execution.value_or(unit.executionEnd);
  }

  void noteHeading(const parser::Name *name) {
    getUnit().specification = source.getPlace(current.end());
    if (name && name->symbol)
      open.back().scope = name->symbol->scope();
  }

  template <typename Node>
  void note(const Node &node) {
    using llvm::is_one_of;
    if constexpr (is_one_of<Node, parser::FunctionStmt, parser::SubroutineStmt,
                            parser::SubmoduleStmt>::value)
      noteHeading(&std::get<parser::Name>(node.t));
    else if constexpr (is_one_of<Node, parser::ModuleStmt,
                                 parser::MpSubprogramStmt>::value)
      noteHeading(&node.v);
    else if constexpr (is_one_of<Node, parser::ProgramStmt,
                                 parser::BlockDataStmt>::value)
      noteHeading(nullptr);

    if constexpr (std::is_same_v<Node, parser::SubmoduleStmt>)
      getUnit().usedModules.push_back(
          std::get<0>(std::get<parser::ParentIdentifier>(node.t).t).ToString());
  }

  void note(const parser::ContainsStmt &) {
    if (!isInType)
      endExecution();
  }

  void note(const common::Indirection<parser::UseStmt> &use) {
    getUnit().usedModules.push_back(use.value().moduleName.ToString());
  }

  void note(const common::Indirection<parser::EntryStmt> &) {
    getUnit().hasEntry = true;
  }

  void note(const parser::NonLabelDoStmt &loop) {
    Statement &statement = outline.statements.back();
    statement.kind = Statement::Kind::Do;
    const auto &control = std::get<std::optional<parser::LoopControl>>(loop.t);
    if (!control)
      return;
    if (const auto *bounds =
            std::get_if<parser::LoopControl::Bounds>(&control->u))
      statement.index = bounds->name.thing.ToString();
    else if (std::holds_alternative<parser::LoopControl::Concurrent>(
                 control->u))
      statement.kind = Statement::Kind::Forall;
  }

  void note(const parser::ForallConstructStmt &) {
    outline.statements.back().kind = Statement::Kind::Forall;
  }

  void note(const parser::ActionStmt &action) {
    if (std::holds_alternative<common::Indirection<parser::ForallStmt>>(
            action.u))
      outline.statements.back().kind = Statement::Kind::Forall;
  }

  void note(const parser::ForallStmt &) {
    outline.statements.back().kind = Statement::Kind::Forall;
  }

  const Source &source;
  semantics::SemanticsContext *semantics;
  llvm::SmallVector<OpenUnit> open;
  llvm::SmallVector<size_t> loops;
  size_t typeBegin = 0;
  bool isInType = false;
  parser::CharBlock current;
};
// NOLINTEND(readability-identifier-naming)
} // namespace

Outline hpf::fortran::buildOutline(const parser::Program &program,
                                   const Source &source,
                                   semantics::SemanticsContext *semantics) {
  Outliner outliner(source, semantics);
  parser::Walk(program, outliner);
  return std::move(outliner.outline);
}
