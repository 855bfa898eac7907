//===- RuntimeBuilder.h - Calls and records of the runtime ------*- C++ -*-===//
//
// Builds llvm-dialect code against hpf/Runtime/ABI.h. A word is an `i64`, and a
// field is addressed by its `offsetof`.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_CONVERSION_HPFTOLLVM_RUNTIMEBUILDER_H
#define HPF_CONVERSION_HPFTOLLVM_RUNTIMEBUILDER_H

#include "hpf/Dialect/HPF/IR/HPFAttributes.h"
#include "mlir/IR/Builders.h"

namespace hpf {

class RuntimeBuilder {
public:
  /// Builds on behalf of `op`, which is inside a function, at the insertion
  /// point of `builder`.
  RuntimeBuilder(mlir::OpBuilder &builder, mlir::Operation *op)
      : builder(builder), op(op) {}

  mlir::Type getWordType() const;
  mlir::Type getPointerType() const;

  /// Declares the function if need be. Without a `resultType` the result is
  /// null.
  mlir::Value call(llvm::StringRef name, mlir::ValueRange arguments,
                   mlir::Type resultType = {});

  /// The string "file:line:column" of the op.
  mlir::Value getSite();

  mlir::Value getWord(int64_t number);

  /// Takes an integer attribute, or a word, which it returns.
  mlir::Value getWord(mlir::OpFoldResult number);

  /// Reserves stack space once a function, also for an op inside a loop.
  mlir::Value allocate(mlir::Type type, int64_t count = 1);

  /// Returns a pointer to a new array of `words`.
  mlir::Value storeWords(llvm::ArrayRef<mlir::OpFoldResult> words);

  /// Returns a pointer to a new array of `layout::Subscript`.
  mlir::Value storeSubscripts(SubscriptsAttr subscripts,
                              mlir::ValueRange convertedOperands);

  mlir::Value getField(mlir::Value record, size_t offset);
  mlir::Value loadWord(mlir::Value record, size_t offset);
  mlir::Value loadPointer(mlir::Value record, size_t offset);
  void store(mlir::Value value, mlir::Value record, size_t offset);

  /// Loads the word at `offset` in a `runtime::LocalDimension` of `array`.
  mlir::Value loadDimensionField(mlir::Value array, int64_t dimension,
                                 size_t offset);

private:
  mlir::OpBuilder &builder;
  mlir::Operation *op;
};

} // namespace hpf

#endif // HPF_CONVERSION_HPFTOLLVM_RUNTIMEBUILDER_H
