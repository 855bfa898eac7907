//===- ProductKernels.cpp - The element loops of a product ----------------===//

#include "CallbackBuilder.h"
#include "hpf/Runtime/Intrinsics.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::runtime;
using enum layout::ProductLoop;

namespace {
/// A `LocalMatrix`, or one of its lines.
struct Matrix {
  Value data;
  std::array<Value, 3> strides;
};
} // namespace

static std::array<Value, 3> loadPerLoop(CallbackBuilder &b, Value record,
                                        size_t offset) {
  std::array<Value, 3> words;
  for (auto [loop, word] : llvm::enumerate(words))
    word = b.runtime.loadWord(record, offset + loop * sizeof(int64_t));
  return words;
}

static Matrix loadMatrix(CallbackBuilder &b, Value product, size_t position) {
  size_t offset =
      offsetof(LocalProduct, matrices) + position * sizeof(LocalMatrix);
  return {b.runtime.loadPointer(product, offset + offsetof(LocalMatrix, data)),
          loadPerLoop(b, product, offset + offsetof(LocalMatrix, strides))};
}

/// The rows are innermost, and LLVM vectorises them where their stride is 1.
static void buildMultiply(CallbackBuilder &b, Type type, Value product) {
  Value update = b.runtime.loadWord(product, offsetof(LocalProduct, update));
  auto is = [&](LocalProduct::Update kind) {
    return b.isEqual(update, llvm::to_underlying(kind));
  };
  auto sizes = loadPerLoop(b, product, offsetof(LocalProduct, sizes));
  Matrix target = loadMatrix(b, product, 0);
  Matrix left = loadMatrix(b, product, 1);
  Matrix right = loadMatrix(b, product, 2);
  auto at = [&](Matrix matrix, int64_t loop, Value index) {
    matrix.data =
        b.advance(matrix.data, b.multiply(index, matrix.strides[loop]), type);
    return matrix;
  };

  Value zero = LLVM::ZeroOp::create(b, type);
  b.forEach(sizes[ColumnLoop], [&](Value j) {
    Matrix column = at(target, ColumnLoop, j);
    b.branch(is(LocalProduct::Update::Assign), [&] {
      b.forEach(sizes[RowLoop],
                [&](Value i) { b.store(zero, at(column, RowLoop, i).data); });
    });
    b.forEach(sizes[InnerLoop], [&](Value k) {
      Value factor =
          b.load(type, at(at(right, ColumnLoop, j), InnerLoop, k).data);
      Value negated = b.subtract(zero, factor);
      factor = LLVM::SelectOp::create(b, is(LocalProduct::Update::Subtract),
                                      negated, factor);
      Matrix scaled = at(left, InnerLoop, k);
      b.forEach(sizes[RowLoop], [&](Value i) {
        Value term =
            b.multiply(b.load(type, at(scaled, RowLoop, i).data), factor);
        Value address = at(column, RowLoop, i).data;
        Value sum = b.load(type, address);
        b.store(type.isInteger(1) ? arith::OrIOp::create(b, sum, term)
                                  : b.add(sum, term),
                address);
      });
    });
  });
}

static Value getBlasFunction(CallbackBuilder &b, Type element) {
  auto complex = dyn_cast<ComplexType>(element);
  Type real = complex ? complex.getElementType() : element;
  if (!real.isF32() && !real.isF64())
    return b.getNull();
  return b.declare((Twine("hpfBlas") + (complex ? "ComplexF" : "F") +
                    Twine(real.getIntOrFloatBitWidth()))
                       .str(),
                   b.getFunctionType(b.pointer, b.getI1Type()));
}

/// Returns a pointer to the element 1.
static Value storeOne(CallbackBuilder &b, Type type) {
  Value slot = b.runtime.allocate(type);
  if (auto complex = dyn_cast<LLVM::LLVMStructType>(type)) {
    b.store(LLVM::ZeroOp::create(b, type), slot);
    type = complex.getBody().front();
  }
  b.store(arith::ConstantOp::create(b, b.getOneAttr(type)), slot);
  return slot;
}

Value hpf::buildProductKernels(CallbackBuilder &b, Type element,
                               Value assignMatrix) {
  static_assert(sizeof(ProductKernels) == 4 * sizeof(int64_t));
  Type type = b.getStoredType(element);
  Value multiply =
      b.defineShared("multiply", element, b.pointer, [&](ValueRange arguments) {
        buildMultiply(b, type, arguments[0]);
        return Value();
      });
  return b.runtime.storeWords(
      {multiply, getBlasFunction(b, element), assignMatrix, storeOne(b, type)});
}
