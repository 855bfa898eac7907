//===- BoxKernel.h - The loops of a kernel ----------------------*- C++ -*-===//

#ifndef HPF_LIB_CONVERSION_BLOCKCYCLIC_COMPUTE_BOXKERNEL_H
#define HPF_LIB_CONVERSION_BLOCKCYCLIC_COMPUTE_BOXKERNEL_H

#include "Windows.h"

namespace hpf::blockcyclic {

class BoxKernel {
public:
  BoxKernel(Emitter &emitter, ElementwiseOpInterface op,
            mlir::IRMapping captures, Index boxAddress, int64_t vectorBytes);

  void emit();

private:
  using LoopBody = llvm::function_ref<llvm::SmallVector<mlir::Value>(
      Index, mlir::ValueRange)>;

  mlir::Value haveSteps(llvm::function_ref<mlir::Value(Index, int64_t)> fits);
  llvm::SmallVector<mlir::Value> carry(IndexRange range, Operand step,
                                       mlir::ValueRange initial, LoopBody body);
  void repeat(IndexRange range, Operand step,
              llvm::function_ref<void(Index)> body);
  Line narrow(const Line &line, mlir::Value bound);
  Line getLine(Index number);
  void forEachLine(llvm::function_ref<void(const Line &)> body);
  void runEither(mlir::Value fits, llvm::function_ref<void()> byVectors,
                 llvm::function_ref<void()> otherwise);

  // Updates.cpp
  std::pair<mlir::Value, mlir::Value> compute(const Group &group);
  void update(const Group &group, bool bypassesCache = false);
  std::optional<Spacing> findSpacing();
  void updateByElements();
  void updateByVectors(const Line &line);
  void updatePair(const Line &line, IndexRange range, int64_t width);
  void updateMiddle(const Line &line, IndexRange range, mlir::Value isLong);
  void updateShort(const Line &line, int64_t width);
  bool relaxesInPlace();
  void withWindows(const Line &line, IndexRange range,
                   llvm::function_ref<void(Windows &)> body);
  void updateCached(const Line &line, IndexRange range);
  void relax(const Line &line, Index head, Index tail);
  void updateAll();

  // Folds.cpp
  Partial accumulate(const Partial &known, const Group &group);
  void prefetch(const Line &line, Index position, int64_t count);
  void foldByElements(const Line &line);
  llvm::SmallVector<mlir::Value> foldLine(const Line &line,
                                          mlir::ValueRange chains);
  void foldByVectors();
  void foldAll();

  Emitter &emitter;
  ElementwiseOpInterface op;
  GroupEmitter groups;
  const BoxValues &box = groups.box;
  size_t output = groups.output;
  int64_t outputBytes;
  std::unique_ptr<Combiner> combiner;
  /// 0 if the region cannot run on vectors.
  int64_t lanes = 0;
  bool hasCheapMasks;
};

} // namespace hpf::blockcyclic

#endif // HPF_LIB_CONVERSION_BLOCKCYCLIC_COMPUTE_BOXKERNEL_H
