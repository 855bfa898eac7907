//===- PartOps.cpp - Ops on parts that the program holds ------------------===//

#include "hpf/Dialect/HPF/IR/PartOps.h"
#include "Verification.h"
#include "mlir/IR/OpImplementation.h"

using namespace mlir;
using namespace hpf;

#define GET_OP_CLASSES
#include "hpf/Dialect/HPF/IR/PartOps.cpp.inc"

static LogicalResult verifyPart(Operation *op, ShapedType part,
                                ArrayType array) {
  if (part.getRank() != array.getRank() ||
      part.getElementType() != array.getElementType())
    return op->emitOpError() << "expected the rank and element type of "
                             << array << ", but got " << part;
  auto memref = dyn_cast<MemRefType>(part);
  return memref ? verifyWrappable([&] { return op->emitOpError(); }, memref)
                : success();
}

LogicalResult WrapPartOp::verify() {
  if (failed(verifyPart(*this, getPart().getType(), getType())))
    return failure();
  return verifyParameters(*this, getType(), getType().getNumDynamicParameters(),
                          getParameters().size());
}

//===----------------------------------------------------------------------===//
// Shards
//===----------------------------------------------------------------------===//

template <typename Op>
static LogicalResult verifyShardOp(Op op) {
  ArrayType array = op.getArray().getType();
  ArrayRef<int64_t> halos = op.getStaticHaloSizes();
  ArrayRef<int64_t> offsets = op.getStaticOffsets();
  if (failed(
          verifyPart(op, cast<ShapedType>(op.getShard().getType()), array)) ||
      failed(verifyListOfOperandsOrIntegers(op, "halo size", halos.size(),
                                            halos, op.getHaloSizes())) ||
      failed(verifyListOfOperandsOrIntegers(op, "offset", offsets.size(),
                                            offsets, op.getOffsets())))
    return failure();
  if (!op.getGrid() && !op.getSplitAxes() && halos.empty() && offsets.empty())
    return success();
  if (!op.getGrid() || !op.getSplitAxes())
    return op.emitOpError("a sharding needs a grid and split_axes");

  shard::GridAxesArrayAttr splits = op.getSplitAxesAttr();
  if (std::ssize(splits) > array.getRank())
    return op.emitOpError() << "split_axes has " << splits.size()
                            << " lists, but the rank is " << array.getRank();
  if (halos.empty())
    return success();
  if (!offsets.empty())
    return op.emitOpError("cannot have both halo sizes and offsets");
  size_t expected = 2 * llvm::count_if(splits, [](shard::GridAxesAttr axes) {
                      return !axes.empty();
                    });
  if (halos.size() != expected)
    return op.emitOpError() << "expected " << expected
                            << " halo sizes, but got " << halos.size();
  for (int64_t size : halos)
    if (size < 0 && ShapedType::isStatic(size))
      return op.emitOpError() << "a halo has the negative size " << size;
  return success();
}

static LogicalResult verifyGridShape(Operation *op, ArrayRef<int64_t> grid) {
  if (llvm::count_if(grid, ShapedType::isDynamic) > 1)
    return op->emitOpError("only one axis of the grid may be '?'");
  int64_t ranks = 1;
  for (int64_t size : llvm::make_filter_range(grid, ShapedType::isStatic))
    ranks = layout::saturatingMul(ranks, size);
  if (ranks < 1 || ranks > layout::kMaxProcessors)
    return op->emitOpError()
           << "the grid has " << ranks << " ranks, but must have 1 to "
           << layout::kMaxProcessors;
  return success();
}

static LogicalResult verifyAxes(Operation *op, shard::GridAxesArrayAttr splits,
                                int64_t gridRank) {
  SmallVector<bool> isTaken(gridRank);
  for (shard::GridAxesAttr axes : splits) {
    for (int64_t axis : axes.asArrayRef()) {
      if (axis < 0 || axis >= gridRank)
        return op->emitOpError() << "split_axes names axis " << axis
                                 << " of a grid of rank " << gridRank;
      if (std::exchange(isTaken[axis], true))
        return op->emitOpError()
               << "split_axes names axis " << axis << " twice";
    }
  }
  return success();
}

/// Whether the known `offsets` ascend from 0 to `extent`.
static bool spans(ArrayRef<int64_t> offsets, int64_t extent) {
  auto mayEqual = [](int64_t lhs, int64_t rhs) {
    return ShapedType::isDynamic(lhs) || ShapedType::isDynamic(rhs) ||
           lhs == rhs;
  };
  return mayEqual(offsets.front(), 0) && mayEqual(offsets.back(), extent) &&
         llvm::is_sorted(llvm::filter_to_vector(offsets, ShapedType::isStatic));
}

static LogicalResult verifyOffsets(Operation *op, ArrayRef<int64_t> offsets,
                                   shard::GridAxesArrayAttr splits,
                                   ArrayRef<int64_t> grid, ArrayType array) {
  size_t expected = 0;
  for (auto [dimension, axes] : llvm::enumerate(splits)) {
    if (axes.empty())
      continue;
    int64_t shards = shard::collectiveProcessGroupSize(axes.asArrayRef(), grid);
    if (ShapedType::isDynamic(shards))
      return op->emitOpError() << "dimension " << dimension
                               << " has offsets, but lies on an axis of '?'";
    size_t first = std::exchange(expected, expected + shards + 1);
    if (expected > offsets.size())
      continue;
    ArrayRef<int64_t> own = offsets.slice(first, shards + 1);
    if (!spans(own, array.getShape()[dimension]))
      return op->emitOpError()
             << "the offsets " << own << " do not ascend from 0 to the end of "
             << "dimension " << dimension << " of " << array;
  }
  if (expected != offsets.size())
    return op->emitOpError()
           << "expected " << expected << " offsets, but got " << offsets.size();
  return success();
}

template <typename Op>
static LogicalResult verifyAgainstGrid(Op op, SymbolTableCollection &symbols) {
  if (!op.getGrid())
    return success();
  shard::GridOp grid = shard::getGridOrNull(op, op.getGridAttr(), symbols);
  if (!grid)
    return op.emitOpError() << op.getGridAttr() << " is no shard.grid";
  if (failed(verifyGridShape(op, grid.getShape())) ||
      failed(verifyAxes(op, op.getSplitAxesAttr(), grid.getRank())))
    return failure();
  if (op.getStaticOffsets().empty())
    return success();
  return verifyOffsets(op, op.getStaticOffsets(), op.getSplitAxesAttr(),
                       grid.getShape(), op.getArray().getType());
}

LogicalResult FromShardOp::verify() { return verifyShardOp(*this); }

LogicalResult
FromShardOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyAgainstGrid(*this, symbolTable);
}

LogicalResult ToShardOp::verify() { return verifyShardOp(*this); }

LogicalResult ToShardOp::verifySymbolUses(SymbolTableCollection &symbolTable) {
  return verifyAgainstGrid(*this, symbolTable);
}
