//===- Program.cpp - Finding the statements of a program ------------------===//

#include "hpf/Explain/Program.h"

#include "Describe.h"
#include "Evaluator.h"
#include "hpf/Conversion/BlockCyclic/Passes.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::explain;
using llvm::createStringError;

namespace {
/// Collects the statements that an evaluation meets.
class Collector {
public:
  Collector(const Request &request, const Sources &sources)
      : request(request), sources(sources) {}

  bool visit(Operation *op, const Facts &facts, const Path &path);

  std::vector<Statement> statements;
  bool hasFailed = false;

private:
  const Request &request;
  const Sources &sources;
  /// For each op, its indices in `statements`.
  DenseMap<Operation *, SmallVector<size_t>> executions;
};
} // namespace

static void stateObstacle(Statement &statement, const Ignorance &ignorance) {
  statement.operands.clear();
  statement.summary.clear();
  if (!ignorance.problem.empty()) {
    statement.obstacle = "It fails if it runs: " + ignorance.problem + ".";
  } else if (!ignorance.origin.empty()) {
    statement.obstacle =
        "It depends on " + ignorance.origin + ", which only the run can tell.";
  } else {
    statement.obstacle = "It depends on values that are not given.";
    llvm::append_range(statement.missingFlags, ignorance.flags);
  }
}

static bool haveSameValues(const Statement &left, const Statement &right) {
  return left.summary == right.summary && left.obstacle == right.obstacle &&
         left.missingFlags == right.missingFlags &&
         std::ranges::equal(left.operands, right.operands,
                            [](const Operand &first, const Operand &second) {
                              return first.array.liesLike(second.array);
                            });
}

bool Collector::visit(Operation *op, const Facts &facts, const Path &path) {
  constexpr size_t kMostExecutions = 8;
  Reader reader(facts);
  std::optional<Statement> statement = describe(op, reader, sources);
  if (!statement)
    return false;

  auto strategy = op->getAttrOfType<StringAttr>("strategy");
  statement->strategy = strategy ? strategy.str() : request.strategy;
  layout::Problem problem = checkStrategy(statement->strategy);
  if (!problem && path.isCertain && !reader.ignorance.problem.empty())
    problem = reader.ignorance.problem;
  if (problem && !std::exchange(hasFailed, true))
    emitError(op->getLoc(), *problem);
  if (!request.lines.empty() &&
      !llvm::is_contained(request.lines, lineOf(op->getLoc())))
    return true;

  if (reader.ignorance)
    stateObstacle(*statement, reader.ignorance);
  SmallVector<size_t> &earlier = executions[op];
  if (earlier.size() == kMostExecutions ||
      llvm::any_of(earlier, [&](size_t index) {
        return haveSameValues(statements[index], *statement);
      }))
    return true;
  statement->place = sources.findPlace(op->getLoc());
  statement->circumstances = path.circumstances;
  earlier.push_back(statements.size());
  if (earlier.size() == kMostExecutions)
    statement->circumstances.emplace_back("Any further calls are left out.");
  statements.push_back(std::move(*statement));
  return true;
}

llvm::Expected<Report> explain::examineProgram(ArrayRef<ModuleOp> modules,
                                               const llvm::SourceMgr &manager,
                                               const Request &request) {
  if (request.ranks && (*request.ranks < 1 || *request.ranks > kMaxRanks))
    return createStringError("--ranks is " + Twine(*request.ranks) +
                             ", but must be from 1 to " + Twine(kMaxRanks));
  Sources sources(manager);
  Functions functions(modules);
  llvm::Expected<Bindings> bindings =
      bindArguments(request.arguments, functions, sources);
  if (!bindings)
    return bindings.takeError();

  std::optional<int64_t> ranks = request.ranks;
  if (!ranks) {
    ArrayMaker arrays(std::nullopt);
    Evaluator(functions, *bindings, sources, arrays, [](auto &&...) {
      return false;
    }).run();
    ranks = arrays.getLargestGrid();
    if (ranks && *ranks > kMaxRanks)
      return createStringError("a grid has " + Twine(*ranks) +
                               " ranks, but a report covers at most " +
                               Twine(kMaxRanks));
  }

  ArrayMaker arrays(ranks);
  Collector collector(request, sources);
  Evaluator(functions, *bindings, sources, arrays,
            std::bind_front(&Collector::visit, &collector))
      .run();
  if (collector.hasFailed)
    return createStringError("the program fails with these values");
  for (unsigned line : request.lines)
    if (llvm::none_of(collector.statements, [&](const Statement &statement) {
          return statement.place.line == line;
        }))
      return createStringError("--line is " + Twine(line) +
                               ", but no statement starts there");

  Report report;
  report.machine = {ranks.value_or(1), request.vectorBytes};
  if (ranks)
    report.settings.emplace_back(request.ranks ? "ranks"
                                               : "ranks, from the largest grid",
                                 std::to_string(*ranks));
  report.settings.emplace_back("strategy", request.strategy);
  report.settings.emplace_back("vector bytes",
                               std::to_string(request.vectorBytes));
  for (StringRef argument : request.arguments)
    report.settings.emplace_back(argument.split('='));
  report.statements = std::move(collector.statements);
  return report;
}
