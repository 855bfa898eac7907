//===- Clipping.cpp - Subscripts that only a mask keeps in bounds ---------===//
//
// A masked FORALL runs on the box of iterations in which all its sections are
// in bounds. The mask is also evaluated on the slabs around that box, since it
// must select nothing there.
//
//===----------------------------------------------------------------------===//

#include "StatementBuilder.h"

#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;
using Predicate = arith::CmpIPredicate;

/// Iterations of one axis.
struct StatementBuilder::Range {
  Value begin;
  Value end;
};

static Value countBetween(IndexBuilder &builder, Value begin, Value end) {
  return builder.max(builder.subtract(end, begin), builder.number(0));
}

/// Keeps the iterations in which the triplets are in bounds.
void StatementBuilder::intersect(MutableArrayRef<Range> ranges,
                                 const Access &section,
                                 ArrayRef<Value> extents) {
  ArrayRef<int64_t> axes = section.axes;
  Value zero = outer.number(0);
  for (auto [subscript, extent] : llvm::zip(section.subscripts, extents)) {
    int64_t axis = subscript.isScalar ? -1 : axes.consume_front();
    if (axis < 0 || axis >= std::ssize(ranges))
      continue;
    Value stride = outer.toIndex(subscript.stride);
    Value descends = outer.compare(Predicate::slt, stride, zero);
    Value step = outer.max(outer.max(stride, outer.subtract(zero, stride)),
                           outer.number(1));
    auto countSteps = [&](Value ifDescending, Value otherwise) {
      return outer.createOrFold<arith::FloorDivSIOp>(
          outer.select(descends, ifDescending, otherwise), step);
    };
    Value below = outer.toIndex(subscript.lower);
    Value above = outer.subtract(outer.add(extent, -1), below);
    auto &[begin, end] = ranges[axis];
    begin = outer.max(begin, outer.subtract(zero, countSteps(above, below)));
    end = outer.min(end, outer.add(countSteps(below, above), 1));
  }
}

/// Leaves the statement only these iterations. `target` may be null.
void StatementBuilder::narrow(ArrayRef<Range> ranges, Access *target) {
  origins.clear();
  for (auto [count, range] : llvm::zip(counts, ranges)) {
    origins.push_back(range.begin);
    count = countBetween(outer, range.begin, range.end);
  }
  auto narrowSection = [&](Access &section) {
    ArrayRef<int64_t> axes = section.axes;
    for (MixedSubscript &subscript : section.subscripts) {
      int64_t axis = subscript.isScalar ? -1 : axes.consume_front();
      if (axis < 0 || axis >= std::ssize(ranges))
        continue;
      Value stride = outer.toIndex(subscript.stride);
      Value lower = outer.add(outer.toIndex(subscript.lower),
                              outer.multiply(origins[axis], stride));
      subscript.lower = outer.simplify(lower);
      subscript.upper = outer.simplify(outer.add(
          lower, outer.multiply(outer.add(counts[axis], -1), stride)));
    }
  };
  if (target)
    narrowSection(*target);
  for (Read &read : reads)
    if (read.section)
      narrowSection(*read.section);
}

void StatementBuilder::refuseIfSelected(ArrayRef<Range> ranges) {
  llvm::SaveAndRestore keepBuilder(outer);
  llvm::SaveAndRestore keepReads(reads);
  llvm::SaveAndRestore keepCounts(counts);
  llvm::SaveAndRestore keepHoisted(hoisted);
  auto enter = [&](Value condition) {
    auto branch = scf::IfOp::create(outer, condition, /*withElseRegion=*/false);
    outer.setInsertionPoint(branch.thenYield());
  };
  llvm::erase_if(reads, [&](const Read &read) { return read.mask == mask; });
  narrow(ranges, /*target=*/nullptr);
  Value hasIterations;
  for (Value count : counts)
    hasIterations = outer.both(
        hasIterations, outer.compare(Predicate::sgt, count, outer.number(0)));
  enter(hasIterations);

  size_t numTemporaries = temporaries.size();
  Value one = arith::ConstantIntOp::create(outer, 1, 32);
  Value selects = reduce({ReductionKind::Or}, one, /*target=*/nullptr).front();
  while (temporaries.size() > numTemporaries)
    FreeOp::create(outer, temporaries.pop_back_val());
  enter(outer.compare(Predicate::eq, selects, one));
  emitRefusal(outer);
}

/// One loop takes all slabs, so that the mask is compiled once for them.
void StatementBuilder::refuseBetween(ArrayRef<Range> outside,
                                     ArrayRef<Range> inside) {
  Value isWhole;
  for (auto [wide, tight] : llvm::zip(outside, inside))
    isWhole = outer.both(
        isWhole,
        outer.both(outer.compare(Predicate::eq, wide.begin, tight.begin),
                   outer.compare(Predicate::eq, wide.end, tight.end)));
  Value numSlabs = outer.select(isWhole, outer.number(0),
                                outer.number(2 * std::ssize(outside)));
  if (isZeroInteger(numSlabs))
    return;
  OpBuilder::InsertionGuard guard(outer);
  auto loop =
      scf::ForOp::create(outer, outer.number(0), numSlabs, outer.number(1));
  outer.setInsertionPointToStart(loop.getBody());
  int64_t next = 0;
  auto inNextSlab = [&](Value cut, Value otherwise) {
    return outer.select(outer.compare(Predicate::eq, loop.getInductionVar(),
                                      outer.number(next++)),
                        cut, otherwise);
  };
  SmallVector<Range> slab;
  for (auto [wide, tight] : llvm::zip(outside, inside)) {
    Value begin = inNextSlab(outer.max(tight.end, wide.begin), wide.begin);
    slab.push_back(
        {begin, inNextSlab(outer.min(tight.begin, wide.end), wide.end)});
  }
  refuseIfSelected(slab);
}

void StatementBuilder::clipSections(const Element &element, Access &target) {
  SmallVector<Range> evaluable;
  for (Value count : ArrayRef(counts).take_front(numClippedAxes))
    evaluable.push_back({outer.number(0), count});
  for (Read &read : reads)
    if (read.section && read.mask != mask)
      intersect(evaluable, *read.section, read.element.extents);

  SmallVector<Range> valid = evaluable;
  auto require = [&](const Element &used, const Access *section) {
    if (section)
      intersect(valid, *section, used.extents);
    for (auto [index, extent] : llvm::zip(used.indices, used.extents))
      if (std::optional<Linear> linear = linearize(index);
          linear && (!linear->axis || isZeroInteger(linear->scale)))
        hasValidScalars = outer.both(hasValidScalars,
                                     outer.isInBounds(linear->offset, extent));
  };
  require(element, &target);
  for (Read &read : reads)
    if (read.mask == mask)
      require(read.element, read.section ? &*read.section : nullptr);
  SmallVector<Range> allowed = valid;
  if (hasValidScalars)
    allowed.front().end =
        outer.select(hasValidScalars, valid.front().end, outer.number(0));
  refuseBetween(evaluable, allowed);
  // A copy here marks the start of what depends on it.
  if (hasValidScalars && !matchPattern(hasValidScalars, m_One()))
    hasValidScalars =
        arith::AndIOp::create(outer, hasValidScalars, hasValidScalars);
  narrow(valid, &target);
}
