//===- LowerShards.cpp - Conversions from and to shards -------------------===//
//
// Shards of one size on neighbouring ranks form a run, which is an array with a
// `block` mapping. So a conversion is one assignment for each combination of
// the dimensions' runs, and usually there is only one.
//
// A shard grid is row-major and ours are column-major, so the template has the
// grid's axes in reverse.
//
//===----------------------------------------------------------------------===//

#include "hpf/Conversion/Shard/Passes.h"
#include "hpf/Dialect/HPF/IR/PartOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace hpf {
#define GEN_PASS_DEF_LOWERSHARDSPASS
#include "hpf/Conversion/Shard/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;
using layout::TemplateAxis;

namespace {

/// An axis of a run's template. Without `processors` it is merged into another.
struct Axis {
  int64_t dimension;
  Value offset;
  Value extent;
  Value processors;
};

/// How one dimension is split. A row is the shards along `innerAxes`, which
/// lie on equidistant ranks.
struct Split {
  ArrayRef<shard::GridAxis> outerAxes;
  ArrayRef<shard::GridAxis> innerAxes;
  /// Empty if the sizes are as even as they can be.
  SmallVector<Value> offsets;
};

/// The shards `first` to `end`, exclusive, of a row. Each has `size` elements,
/// and the first of those has the index `start` in the array.
struct Run {
  Value first;
  Value end;
  Value size;
  Value start;
};

/// Builds the code for one op.
class Conversion {
public:
  template <typename Op>
  Conversion(Op op, ArrayRef<int64_t> gridShape)
      : builder(op.getLoc(), op), array(op.getArray()),
        isToShard(std::is_same_v<Op, ToShardOp>) {
    setGrid(gridShape);
    setSplits(op.getSplitAxesAttr(), gridShape,
              getIndices(op.getStaticOffsets(), op.getOffsets()));
    part = stripHalos(op.getShard(),
                      getIndices(op.getStaticHaloSizes(), op.getHaloSizes()));
  }

  /// Builds the loops over the runs of `dimension` and of those after it.
  void build(int64_t dimension = 0);

private:
  template <typename Op, typename... Arguments>
  Value fold(Arguments... arguments) {
    return builder.createOrFold<Op>(arguments...);
  }
  Value number(int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  }
  Value add(Value lhs, Value rhs) { return fold<arith::AddIOp>(lhs, rhs); }
  Value sub(Value lhs, Value rhs) { return fold<arith::SubIOp>(lhs, rhs); }
  Value mul(Value lhs, Value rhs) { return fold<arith::MulIOp>(lhs, rhs); }
  Value div(Value lhs, Value rhs) { return fold<arith::DivSIOp>(lhs, rhs); }
  Value rem(Value lhs, Value rhs) { return fold<arith::RemSIOp>(lhs, rhs); }
  Value min(Value lhs, Value rhs) { return fold<arith::MinSIOp>(lhs, rhs); }
  Value max(Value lhs, Value rhs) { return fold<arith::MaxSIOp>(lhs, rhs); }

  SmallVector<Value> getIndices(ArrayRef<int64_t> known, ValueRange dynamic);
  Value getExtent(int64_t dimension);
  Value countRanks(ArrayRef<shard::GridAxis> gridAxes);
  void forEachBelow(Value count, function_ref<void(Value)> body);

  void setGrid(ArrayRef<int64_t> shape);
  void setSplits(shard::GridAxesArrayAttr splitAxes,
                 ArrayRef<int64_t> gridShape, ArrayRef<Value> offsets);
  Value stripHalos(Value shard, ArrayRef<Value> halos);

  void forEachRun(int64_t dimension, Value firstOfRow,
                  function_ref<void(const Run &)> body);
  void select(int64_t dimension, Value start, Value count);
  Value wrapRun();
  void assignRun();

  ImplicitLocOpBuilder builder;
  TypedValue<ArrayType> array;
  bool isToShard;
  Value part;
  SmallVector<Value> grid;
  SmallVector<Split> splits;

  /// The current run: its template, in the grid's order, and its section.
  SmallVector<Axis> axes;
  SmallVector<Value> extents;
  SmallVector<MixedSubscript> section;
};

} // namespace

SmallVector<Value> Conversion::getIndices(ArrayRef<int64_t> known,
                                          ValueRange dynamic) {
  auto next = dynamic.begin();
  return llvm::map_to_vector(known, [&](int64_t value) {
    return ShapedType::isStatic(value)
               ? number(value)
               : fold<arith::IndexCastOp>(builder.getIndexType(), *next++);
  });
}

Value Conversion::getExtent(int64_t dimension) {
  return fold<ExtentOp>(array, dimension);
}

Value Conversion::countRanks(ArrayRef<shard::GridAxis> gridAxes) {
  Value count = number(1);
  for (shard::GridAxis axis : gridAxes)
    count = mul(count, grid[axis]);
  return count;
}

void Conversion::forEachBelow(Value count, function_ref<void(Value)> body) {
  if (getConstantOrUnknown(count) == 1)
    return body(number(0));
  Value zero = number(0);
  auto loop = scf::ForOp::create(builder, zero, count, number(1));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  body(loop.getInductionVar());
}

void Conversion::setGrid(ArrayRef<int64_t> shape) {
  for (int64_t size : shape) {
    if (ShapedType::isStatic(size)) {
      grid.push_back(number(size));
    } else {
      Value others = number(llvm::product_of(
          llvm::filter_to_vector(shape, ShapedType::isStatic)));
      Value share = div(NumRanksOp::create(builder), others);
      grid.push_back(max(share, number(1)));
    }
    axes.push_back(
        {TemplateAxis::kReplicated, number(0), grid.back(), grid.back()});
  }
}

void Conversion::setSplits(shard::GridAxesArrayAttr splitAxes,
                           ArrayRef<int64_t> gridShape,
                           ArrayRef<Value> offsets) {
  int64_t rank = array.getType().getRank();
  splits.resize(rank);
  extents.resize(rank);
  section.resize(rank);
  for (auto [dimension, attribute] : llvm::enumerate(splitAxes)) {
    ArrayRef<shard::GridAxis> list = attribute.asArrayRef();
    if (list.empty())
      continue;
    size_t outer = list.size() - 1;
    while (outer > 0 && list[outer - 1] + 1 == list[outer])
      --outer;
    Split &split = splits[dimension];
    split = {list.take_front(outer), list.drop_front(outer), {}};
    if (offsets.empty())
      continue;

    // With these ends, offsets that miss the array's fail the shards' check.
    size_t count = shard::collectiveProcessGroupSize(list, gridShape) + 1;
    split.offsets.assign(offsets.take_front(count));
    split.offsets.front() = number(0);
    split.offsets.back() = getExtent(dimension);
    offsets = offsets.drop_front(count);
  }
}

Value Conversion::stripHalos(Value shard, ArrayRef<Value> halos) {
  if (halos.empty())
    return shard;
  SmallVector<OpFoldResult> strides(splits.size(), builder.getIndexAttr(1));
  SmallVector<OpFoldResult> starts(splits.size(), builder.getIndexAttr(0));
  SmallVector<OpFoldResult> sizes;
  for (auto [dimension, split] : llvm::enumerate(splits)) {
    Value size = fold<memref::DimOp>(shard, number(dimension));
    if (!split.innerAxes.empty()) {
      starts[dimension] = halos[0];
      size = sub(size, add(halos[0], halos[1]));
      halos = halos.drop_front(2);
    }
    sizes.push_back(size);
  }
  return memref::SubViewOp::create(builder, shard, starts, sizes, strides);
}

void Conversion::forEachRun(int64_t dimension, Value firstOfRow,
                            function_ref<void(const Run &)> body) {
  const Split &split = splits[dimension];
  Value length = countRanks(split.innerAxes);
  Value zero = number(0);
  Value one = number(1);
  if (!split.offsets.empty()) {
    Value table = vector::FromElementsOp::create(
        builder, VectorType::get(split.offsets.size(), builder.getIndexType()),
        split.offsets);
    auto startOf = [&](Value place) -> Value {
      return vector::ExtractOp::create(builder, table,
                                       OpFoldResult(add(firstOfRow, place)));
    };
    return forEachBelow(length, [&](Value place) {
      Value next = add(place, one);
      Value start = startOf(place);
      body({place, next, sub(startOf(next), start), start});
    });
  }

  // As in `shard.shard_shape`, the last shards take one more element each.
  Value extent = getExtent(dimension);
  Value shards = mul(countRanks(split.outerAxes), length);
  Value least = div(extent, shards);
  Value odd = rem(extent, shards);
  Value firstLarge = sub(shards, odd);
  Value border = min(max(sub(firstLarge, firstOfRow), zero), length);
  forEachBelow(add(min(odd, one), one), [&](Value isLarge) {
    Value first = mul(isLarge, border);
    Value end = max(border, mul(isLarge, length));
    Value shard = add(firstOfRow, first);
    Value largeBefore = max(sub(shard, firstLarge), zero);
    body(
        {first, end, add(least, isLarge), add(mul(shard, least), largeBefore)});
  });
}

void Conversion::select(int64_t dimension, Value start, Value count) {
  extents[dimension] = count;
  section[dimension] = {start, sub(add(start, count), number(1)),
                        builder.getIndexAttr(1)};
}

void Conversion::build(int64_t dimension) {
  if (dimension == std::ssize(splits))
    return assignRun();
  const Split &split = splits[dimension];
  if (split.innerAxes.empty()) {
    select(dimension, number(0), getExtent(dimension));
    return build(dimension + 1);
  }

  Value length = countRanks(split.innerAxes);
  for (shard::GridAxis axis : split.innerAxes)
    axes[axis] = {};
  forEachBelow(countRanks(split.outerAxes), [&](Value row) {
    Value rest = row;
    for (shard::GridAxis axis : llvm::reverse(split.outerAxes)) {
      axes[axis] = {TemplateAxis::kFixedCell, rem(rest, grid[axis]), grid[axis],
                    grid[axis]};
      rest = div(rest, grid[axis]);
    }
    forEachRun(dimension, mul(row, length), [&](const Run &run) {
      axes[split.innerAxes.back()] = {dimension, mul(run.first, run.size),
                                      mul(length, run.size), length};
      select(dimension, run.start, mul(sub(run.end, run.first), run.size));
      build(dimension + 1);
    });
  });
}

Value Conversion::wrapRun() {
  SmallVector<Axis> kept = llvm::filter_to_vector(
      llvm::reverse(axes), [](const Axis &axis) { return axis.processors; });
  SmallVector<Value> parameters;
  auto toNumbers = [&](ArrayRef<Value> values) {
    return llvm::map_to_vector(values, [&](Value value) {
      int64_t constant = getConstantOrUnknown(value);
      if (constant == layout::kUnknown)
        parameters.push_back(value);
      return constant;
    });
  };
  auto collect = [&](auto field) {
    return llvm::map_to_vector(kept, std::mem_fn(field));
  };
  // In the textual order of the type.
  SmallVector<int64_t> shape = toNumbers(extents);
  SmallVector<int64_t> offsets = toNumbers(collect(&Axis::offset));
  SmallVector<int64_t> cells = toNumbers(collect(&Axis::extent));
  SmallVector<int64_t> processors = toNumbers(collect(&Axis::processors));

  MLIRContext *context = builder.getContext();
  SmallVector<int64_t> ones(kept.size(), 1);
  auto distribution = DistributionAttr::get(
      context, SmallVector<layout::Format>(kept.size(), layout::Format::Block),
      ones, processors);
  auto alignment =
      AlignmentAttr::get(context, collect(&Axis::dimension), ones, offsets,
                         TemplateAttr::get(context, cells, distribution));
  return WrapPartOp::create(
      builder,
      ArrayType::get(shape, array.getType().getElementType(), alignment), part,
      parameters);
}

void Conversion::assignRun() {
  Value run = wrapRun();
  auto all = llvm::map_to_vector(extents, [&](Value extent) {
    return MixedSubscript{builder.getIndexAttr(0), sub(extent, number(1)),
                          builder.getIndexAttr(1)};
  });
  if (isToShard)
    SectionAssignOp::create(builder, run, all, array, section);
  else
    SectionAssignOp::create(builder, array, section, run, all);
  FreeOp::create(builder, run);
}

static void copyWhole(FromShardOp op, OpBuilder builder) {
  ScatterOp::create(builder, op.getLoc(), op.getShard(), op.getArray(),
                    /*root=*/Value(), /*strategy=*/StringAttr());
}

static void copyWhole(ToShardOp op, OpBuilder builder) {
  GatherOp::create(builder, op.getLoc(), op.getArray(), op.getShard(),
                   /*root=*/Value(), /*strategy=*/StringAttr());
}

namespace {
struct LowerShardsPass : hpf::impl::LowerShardsPassBase<LowerShardsPass> {
  void runOnOperation() override {
    SymbolTableCollection symbols;
    SetVector<Operation *> grids;
    auto lower = [&](auto op) {
      if (!isa<MemRefType>(op.getShard().getType())) {
        op.emitOpError("takes a tensor; run --one-shot-bufferize first");
        return signalPassFailure();
      }
      if (auto grid = shard::getGridOrNull(op, op.getGridAttr(), symbols)) {
        Conversion(op, grid.getShape()).build();
        grids.insert(grid);
      } else {
        copyWhole(op, OpBuilder(op));
      }
      op.erase();
    };
    getOperation().walk([&](Operation *op) {
      TypeSwitch<Operation *>(op).Case<FromShardOp, ToShardOp>(lower);
    });

    for (Operation *grid : grids)
      if (SymbolTable::symbolKnownUseEmpty(grid, getOperation()))
        grid->erase();
  }
};
} // namespace
