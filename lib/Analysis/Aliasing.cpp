//===- Aliasing.cpp - Which arrays may share memory -----------------------===//

#include "hpf/Analysis/Aliasing.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace hpf;

Value hpf::stripCasts(Value array) {
  while (auto cast = array.getDefiningOp<CastOp>())
    array = cast.getSource();
  return array;
}

/// Returns the function of which `value` is an argument, if any.
static FunctionOpInterface getFunction(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return nullptr;
  return dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

static bool isMarkedNoAlias(Value value) {
  if (FunctionOpInterface function = getFunction(value))
    return function.getArgAttr(cast<BlockArgument>(value).getArgNumber(),
                               kNoAliasAttrName) != nullptr;
  Operation *op = value.getDefiningOp();
  return op && op->hasAttr(kNoAliasAttrName);
}

static Value stripViews(Value value) {
  while (auto view = value.getDefiningOp<ViewLikeOpInterface>()) {
    if (isMarkedNoAlias(value))
      break;
    value = view.getViewSource();
  }
  return value;
}

/// Whether the memory is reached through `origin` alone, as far as the
/// function's arguments, the globals and other such origins go.
static bool isExclusive(Value origin) {
  Operation *op = origin.getDefiningOp();
  return isMarkedNoAlias(origin) ||
         (op && hasEffect<MemoryEffects::Allocate>(op, origin));
}

/// Whether `origin` cannot be another origin that passed through a branch, a
/// call or memory.
static bool isIdentified(Value origin) {
  return isExclusive(origin) || getFunction(origin) ||
         origin.getDefiningOp<memref::GetGlobalOp>();
}

/// Whether `origin` is used by nothing but loads and stores of its elements.
static bool isPrivate(Value origin) {
  return isExclusive(origin) &&
         llvm::all_of(origin.getUses(), [](OpOperand &use) {
           Operation *user = use.getOwner();
           return isa<GetOp, SetOp, ExtentOp, FreeOp, memref::LoadOp>(user) ||
                  (isa<memref::StoreOp>(user) && use.getOperandNumber() != 0);
         });
}

bool hpf::mayAlias(Value lhs, Value rhs) {
  lhs = stripViews(lhs);
  rhs = stripViews(rhs);
  if (lhs == rhs)
    return true;
  auto lhsGlobal = lhs.getDefiningOp<memref::GetGlobalOp>();
  auto rhsGlobal = rhs.getDefiningOp<memref::GetGlobalOp>();
  if (lhsGlobal && rhsGlobal)
    return lhsGlobal.getName() == rhsGlobal.getName();
  if (isIdentified(lhs) && isIdentified(rhs))
    return !isExclusive(lhs) && !isExclusive(rhs);
  return !isPrivate(lhs) && !isPrivate(rhs);
}

/// Whether only the statements that name `array` can reach it.
static bool isConfined(Value array) {
  auto isHandle = llvm::IsaPred<ArrayType, MemRefType>;
  return array.getDefiningOp<CreateOp>() &&
         llvm::all_of(array.getUsers(), [&](Operation *user) {
           return isa_and_present<HPFDialect>(user->getDialect()) &&
                  llvm::none_of(user->getResultTypes(), isHandle);
         });
}

bool hpf::mayWrite(Operation *op, Value array,
                   function_ref<bool(Operation *)> ignores) {
  bool isReachable = !isConfined(array);
  auto mayReach = [&](Value written) {
    return isReachable ? !written || mayAlias(written, array)
                       : written == array;
  };
  auto isWrite = [&](const MemoryEffects::EffectInstance &effect) {
    return isa<MemoryEffects::Write, MemoryEffects::Free>(effect.getEffect()) &&
           effect.getResource() != RuntimeResource::get() &&
           mayReach(effect.getValue());
  };
  return op
      ->walk<WalkOrder::PreOrder>([&](Operation *inner) {
        if (ignores && ignores(inner))
          return WalkResult::skip();
        SmallVector<MemoryEffects::EffectInstance> effects;
        if (auto described = dyn_cast<MemoryEffectOpInterface>(inner))
          described.getEffects(effects);
        else if (!inner->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
          effects.emplace_back(MemoryEffects::Write::get());
        return llvm::any_of(effects, isWrite) ? WalkResult::interrupt()
                                              : WalkResult::advance();
      })
      .wasInterrupted();
}
