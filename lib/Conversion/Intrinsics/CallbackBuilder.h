//===- CallbackBuilder.h - Functions that the runtime calls -----*- C++ -*-===//

#ifndef HPF_LIB_CONVERSION_INTRINSICS_CALLBACKBUILDER_H
#define HPF_LIB_CONVERSION_INTRINSICS_CALLBACKBUILDER_H

#include "hpf/Conversion/HPFToLLVM/RuntimeBuilder.h"
#include "hpf/Dialect/HPF/IR/IntrinsicOps.h"

namespace hpf {

/// Builds, on behalf of one intrinsic, functions of hpf/Runtime/Intrinsics.h.
/// Elements have their types in the llvm dialect.
class CallbackBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using Value = mlir::Value;
  using Type = mlir::Type;

  /// Inserts before `op`.
  CallbackBuilder(mlir::Operation *op, mlir::SymbolTable &symbols);

  /// Returns the address of a new function. `body` returns its result or null.
  using Body = llvm::function_ref<Value(mlir::ValueRange arguments)>;
  Value define(llvm::StringRef name, mlir::TypeRange parameters, Body body);

  /// The same, but statements share the function if `name` and `types` agree.
  Value defineShared(llvm::StringRef name, mlir::TypeRange types,
                     mlir::TypeRange parameters, Body body);

  /// The address of a function of the runtime.
  Value declare(llvm::StringRef name, mlir::FunctionType type);

  Type getStoredType(Type element);
  Value castTo(Type type, Value value);
  Value getNull();

  /// Loops over the words from 0 up to, but without, `count`.
  void forEach(Value count, llvm::function_ref<void(Value)> body);
  void branch(Value condition, llvm::function_ref<void()> then,
              llvm::function_ref<void()> otherwise = nullptr);
  Value isEqual(Value word, int64_t number);

  /// `pointer` plus `count` values of `type`, or bytes.
  Value advance(Value pointer, Value count, Type type = {});

  /// These assume no alignment.
  Value load(Type type, Value pointer);
  void store(Value value, Value pointer);

  /// These take integers, floats and complex numbers.
  Value add(Value lhs, Value rhs);
  Value subtract(Value lhs, Value rhs);
  Value multiply(Value lhs, Value rhs);

  RuntimeBuilder runtime;
  const Type word;
  const Type pointer;

private:
  template <typename IntegerOp, typename FloatOp>
  Value applyToParts(Value lhs, Value rhs);
  Value getPart(Value complex, int64_t position);
  Value makeComplex(Type type, Value real, Value imaginary);
  Value getAddress(mlir::Operation *op);

  mlir::SymbolTable &symbols;
};

/// Returns a pointer to a `runtime::ProductKernels`.
mlir::Value buildProductKernels(CallbackBuilder &builder, mlir::Type element,
                                mlir::Value assignMatrix);

/// What the element loops of an indirect statement depend on.
struct IndirectSignature {
  mlir::Type element;
  llvm::SmallVector<mlir::Type> indices;
  /// How a write combines; none for a read.
  std::optional<mlir::arith::AtomicRMWKind> kind;
  bool sendsValues = false;
};

/// Returns a pointer to a `runtime::IndirectKernels`.
mlir::Value buildIndirectKernels(CallbackBuilder &builder,
                                 const IndirectSignature &signature);

} // namespace hpf

#endif // HPF_LIB_CONVERSION_INTRINSICS_CALLBACKBUILDER_H
