//===- Liveness.cpp - Whether a scalar's value is still needed ------------===//

#include "Liveness.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

namespace {
/// What some code does first with the variable.
enum class Access { None, Read, Overwrite };

class Search {
public:
  Search(const Program &program, hlfir::DeclareOp variable);

  Access scan(Block &block, Block::iterator begin);
  bool isLive(Block &block, Block::iterator begin);

  /// Whether the variable has another name in this procedure.
  bool hasAlias = false;

private:
  Access scan(Operation *op);

  hlfir::DeclareOp variable;
  bool isPrivate;
  /// The ops that use the variable, and those around them.
  DenseSet<Operation *> relevant;
  DenseSet<Block *> visited;
};
} // namespace

Search::Search(const Program &program, hlfir::DeclareOp variable)
    : variable(variable), isPrivate(program.isPrivate(variable)) {
  for (Operation *user : variable->getUsers()) {
    hasAlias |= isa<hlfir::DeclareOp>(user);
    for (; user && relevant.insert(user).second; user = user->getParentOp())
      ;
  }
}

Access Search::scan(Operation *op) {
  if (isPrivate && !relevant.contains(op))
    return Access::None;
  auto isVariable = [&](Value value) {
    return value && value.getDefiningOp() == variable;
  };
  if (isVariable(getAssignedAddress(op)) && !isVariable(op->getOperand(0)))
    return Access::Overwrite;
  if (llvm::any_of(op->getOperands(), isVariable) ||
      (!isPrivate && isa<fir::CallOp, fir::DispatchOp>(op) &&
       !getCalleeName(op).starts_with("hpfFortran")))
    return Access::Read;

  unsigned numOverwrites = 0;
  for (Region &region : op->getRegions()) {
    for (Block &block : region) {
      Access access = scan(block, block.begin());
      if (access == Access::Read)
        return access;
      numOverwrites += access == Access::Overwrite;
    }
  }
  return isa<fir::IfOp>(op) && numOverwrites == 2 ? Access::Overwrite
                                                  : Access::None;
}

Access Search::scan(Block &block, Block::iterator begin) {
  for (Operation &op : llvm::make_range(begin, block.end()))
    if (Access access = scan(&op); access != Access::None)
      return access;
  return Access::None;
}

bool Search::isLive(Block &block, Block::iterator begin) {
  if (Access access = scan(block, begin); access != Access::None)
    return access == Access::Read;
  auto isLiveIn = [&](Block *next) {
    return visited.insert(next).second && isLive(*next, next->begin());
  };
  Operation *parent = block.getParentOp();
  if (!isa<func::FuncOp>(parent))
    return (isa<LoopLikeOpInterface>(parent) && scan(parent) == Access::Read) ||
           isLive(*parent->getBlock(), std::next(parent->getIterator()));
  if (isa<func::ReturnOp>(block.back()))
    return cast<func::FuncOp>(parent).getName() != "_QQmain" &&
           (isHostAssociated(variable) ||
            !variable.getMemref().getDefiningOp<fir::AllocaOp>());
  return llvm::any_of(block.getSuccessors(), isLiveIn);
}

bool fortran::isLiveBefore(const Program &program, Value variable,
                           Operation *op) {
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  if (!declare)
    return true;
  Search search(program, declare);
  return search.hasAlias || search.isLive(*op->getBlock(), op->getIterator());
}

bool fortran::isReadFirst(const Program &program, Value variable,
                          Block &iteration) {
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  if (!declare)
    return true;
  Search search(program, declare);
  return search.hasAlias ||
         search.scan(iteration, iteration.begin()) == Access::Read;
}
