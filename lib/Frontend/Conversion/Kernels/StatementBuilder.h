//===- StatementBuilder.h - One elementwise statement -----------*- C++ -*-===//
//
// The caller computes one element in a block of its own, in terms of the
// iterations along some axes. Elements of arrays whose subscripts are linear in
// one iteration each become sections; the others are fetched beforehand.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_KERNELS_STATEMENTBUILDER_H
#define HPF_LIB_FRONTEND_CONVERSION_KERNELS_STATEMENTBUILDER_H

#include "IndexBuilder.h"
#include "hpf/Dialect/HPF/IR/ComputeOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"

namespace hpf::fortran {

/// One element in each iteration.
struct Element {
  mlir::Value array;
  llvm::SmallVector<mlir::Value> extents;
  llvm::SmallVector<mlir::Value> indices;
  /// Where an index runs through a triplet of the program: its upper bound, so
  /// that the statement checks the shape. Null elsewhere.
  llvm::SmallVector<mlir::Value> uppers;
};

/// Its `Access`es follow axes by their number.
class StatementBuilder {
public:
  /// Emits at the insertion point of `builder`. The caller frees what it adds
  /// to `temporaries`.
  StatementBuilder(const IndexBuilder &builder,
                   llvm::SmallVectorImpl<mlir::Value> &temporaries)
      : outer(builder), holder(mlir::ModuleOp::create(builder.getLoc())),
        body(*holder->getBody()), temporaries(temporaries) {}

  /// Returns the iteration.
  mlir::Value addAxis(mlir::Value count);
  bool isIteration(mlir::Value value) const {
    return llvm::is_contained(iterations, value);
  }

  /// Computes `value` before the statement; null if it varies.
  mlir::Value hoist(mlir::Value value);

  /// What follows in the body counts only where `condition` holds.
  void restrict(mlir::Value condition);

  /// Nothing if the elements form no section.
  std::optional<Access> select(const Element &element);

  /// Null if the subscripts are only known under a condition of the body.
  mlir::Value read(const Element &element);

  /// Leaves out the iterations of the first axes in which a section is out of
  /// bounds. What `refuse` emits runs if the mask selects one of them.
  void clip(size_t numAxes, std::function<void(IndexBuilder &)> refuse) {
    numClippedAxes = numAxes;
    emitRefusal = std::move(refuse);
  }

  /// Fails if no statement stores to such elements. `createLike` makes an array
  /// with the target's mapping, and may be empty.
  mlir::LogicalResult
  assign(const Element &target, mlir::Value value,
         llvm::function_ref<mlir::Value(mlir::Type)> createLike);

  /// The results are those of `hpf.reduce`. `target` may be null.
  mlir::ValueRange reduce(Reduction reduction, mlir::Value value,
                          const Access *target);

  /// An array with an element for each iteration of `axes`.
  Access createTemporary(mlir::Type type, llvm::ArrayRef<int64_t> axes);

  /// Whether a section may be out of bounds although there is no iteration.
  bool hasPartialSection() const;

  IndexBuilder outer;
  /// A builder takes only a block that is in some op.
  mlir::OwningOpRef<mlir::ModuleOp> holder;
  mlir::Block &body;
  llvm::SmallVector<mlir::Value> iterations;
  llvm::SmallVector<mlir::Value> counts;
  /// Null for true.
  mlir::Value mask;
  /// Whether the masked subscripts that no index changes are in bounds. Null
  /// for true. The caller skips what follows its op if it is false.
  mlir::Value hasValidScalars;

private:
  struct Read {
    Element element;
    mlir::Value value;
    mlir::Value mask;
    std::optional<Access> section;
  };
  /// `scale * iteration + offset`, or without an axis just the offset.
  struct Linear {
    std::optional<int64_t> axis;
    mlir::Value scale;
    mlir::Value offset;
  };
  struct Indirection;
  struct Range;
  using Creator = llvm::function_ref<Access(mlir::Type)>;

  bool isInBody(mlir::Value value);
  std::optional<Linear> linearize(mlir::Value value);
  void guardNewOps();

  // Clipping.cpp
  void clipSections(const Element &element, Access &target);
  void intersect(llvm::MutableArrayRef<Range> ranges, const Access &section,
                 llvm::ArrayRef<mlir::Value> extents);
  void narrow(llvm::ArrayRef<Range> ranges, Access *target);
  void refuseIfSelected(llvm::ArrayRef<Range> ranges);
  void refuseBetween(llvm::ArrayRef<Range> outside,
                     llvm::ArrayRef<Range> inside);

  Indirection resolve(const Element &element, mlir::Value where,
                      Creator create);
  void fetchIrregularReads(Creator create);
  llvm::DenseSet<mlir::Value> findNeeded(mlir::Value value, mlir::Value where);
  void fillRegion(ElementwiseOpInterface op, const Access &home,
                  llvm::ArrayRef<const Read *> inputs, mlir::Value value,
                  mlir::Value where);
  llvm::SmallVector<const Read *> findInputs(mlir::Value value,
                                             mlir::Value where);
  void emitForall(const Access &target, mlir::Value value, mlir::Value where);
  llvm::SmallVector<int64_t> getAllAxes() const;

  llvm::SmallVectorImpl<mlir::Value> &temporaries;
  llvm::SmallVector<Read, 0> reads;
  llvm::DenseMap<mlir::Value, mlir::Value> hoisted;
  /// For each clipped axis, its first iteration that is left.
  llvm::SmallVector<mlir::Value> origins;
  size_t numClippedAxes = 0;
  std::function<void(IndexBuilder &)> emitRefusal;
  /// The last op of the body that `mask` does not apply to.
  mlir::Operation *lastUnguarded = nullptr;
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_KERNELS_STATEMENTBUILDER_H
