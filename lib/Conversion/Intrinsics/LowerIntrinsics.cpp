//===- LowerIntrinsics.cpp - Intrinsics to calls of the runtime -----------===//

#include "CallbackBuilder.h"
#include "hpf/Conversion/Intrinsics/Passes.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Runtime/Intrinsics.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

namespace hpf {
#define GEN_PASS_DEF_LOWERINTRINSICSPASS
#include "hpf/Conversion/Intrinsics/Passes.h.inc"
} // namespace hpf

using namespace mlir;
using namespace hpf;
using layout::Role;
using layout::Subscript;

namespace {
/// What a callback knows of a section: its type and which subscripts are
/// scalar.
struct Form {
  explicit Form(const IntrinsicOperand &section)
      : type(section.getType()), subscripts(section.subscripts.getList()) {}

  /// That of a temporary.
  Form(int64_t rank, Type element)
      : type(ArrayType::get(SmallVector<int64_t>(rank, layout::kUnknown),
                            element)),
        subscripts(rank) {}

  ArrayType type;
  SmallVector<Subscript> subscripts;
};

/// Builds the code that replaces one op.
class Lowering {
public:
  Lowering(Operation *op, SymbolTable &symbols) : b(op, symbols) {}

  void lower(CShiftOp op) { lowerShift(op, b.getNull(), b.getNull()); }
  void lower(EOShiftOp op);
  void lower(MatmulOp op);
  void lower(IndirectReadOp op);
  void lower(IndirectWriteOp op);

private:
  template <typename Op>
  void lowerShift(Op op, Value fill, Value boundary);
  template <typename Op>
  SmallVector<Value> getIndirectArguments(Op op, Role indexed,
                                          IndirectSignature signature);

  SmallVector<MixedSubscript> loadSubscripts(const Form &form, Value records);
  Value defineAssign(const Form &target, const Form &source);
  Value defineFill(const Form &target);
  Value defineStage(const IntrinsicOperand &section);

  /// Returns a pointer to a `runtime::Argument` for each section.
  Value storeArguments(ArrayRef<IntrinsicOperand> sections,
                       std::optional<Role> inPlace = std::nullopt);
  Value storeElement(Value element);
  Value toWord(Value index) {
    return arith::IndexCastOp::create(b, b.word, index);
  }

  CallbackBuilder b;
};
} // namespace

//===----------------------------------------------------------------------===//
// Assignments that the runtime calls back
//===----------------------------------------------------------------------===//

SmallVector<MixedSubscript> Lowering::loadSubscripts(const Form &form,
                                                     Value records) {
  SmallVector<MixedSubscript> subscripts;
  for (auto [position, subscript] : llvm::enumerate(form.subscripts)) {
    auto load = [&](size_t field) -> OpFoldResult {
      Value word =
          b.runtime.loadWord(records, position * sizeof(Subscript) + field);
      return arith::IndexCastOp::create(b, b.getIndexType(), word).getResult();
    };
    if (subscript.isScalar)
      subscripts.push_back({load(offsetof(Subscript, lower)), {}, {}, true});
    else
      subscripts.push_back({load(offsetof(Subscript, lower)),
                            load(offsetof(Subscript, upper)),
                            load(offsetof(Subscript, stride))});
  }
  return subscripts;
}

Value Lowering::defineAssign(const Form &target, const Form &source) {
  return b.define("assign", {target.type, b.pointer, source.type, b.pointer},
                  [&](ValueRange args) {
                    auto written = loadSubscripts(target, args[1]);
                    auto read = loadSubscripts(source, args[3]);
                    SectionAssignOp::create(b, args[0], written, args[2], read);
                    return Value();
                  });
}

Value Lowering::defineFill(const Form &target) {
  Type element = target.type.getElementType();
  return b.define(
      "fill", {target.type, b.pointer, b.pointer}, [&](ValueRange args) {
        Value value =
            b.castTo(element, b.load(b.getStoredType(element), args[2]));
        SectionAssignOp::create(b, args[0], loadSubscripts(target, args[1]),
                                value);
        return Value();
      });
}

Value Lowering::defineStage(const IntrinsicOperand &section) {
  Form own(section);
  Form temporary(std::ssize(section.loops), own.type.getElementType());
  return section.role == Role::Target ? defineAssign(own, temporary)
                                      : defineAssign(temporary, own);
}

//===----------------------------------------------------------------------===//
// Calls
//===----------------------------------------------------------------------===//

Value Lowering::storeArguments(ArrayRef<IntrinsicOperand> sections,
                               std::optional<Role> inPlace) {
  static_assert(sizeof(runtime::Argument) == 5 * sizeof(int64_t));
  SmallVector<OpFoldResult> words;
  for (const IntrinsicOperand &section : sections) {
    auto operands = llvm::map_to_vector(
        section.operands, [&](Value operand) { return toWord(operand); });
    words.append(
        {b.castTo(b.pointer, section.array),
         b.runtime.storeSubscripts(section.subscripts, operands),
         b.getIndexAttr(llvm::to_underlying(section.role)),
         b.runtime.storeWords(
             getAsIndexOpFoldResult(b.getContext(), section.loops)),
         section.role == inPlace ? b.getNull() : defineStage(section)});
  }
  return b.runtime.storeWords(words);
}

Value Lowering::storeElement(Value element) {
  Type type = b.getStoredType(element.getType());
  Value slot = b.runtime.allocate(type);
  b.store(b.castTo(type, element), slot);
  return slot;
}

template <typename Op>
void Lowering::lowerShift(Op op, Value fill, Value boundary) {
  SmallVector<IntrinsicOperand> sections = op.getSections();
  b.runtime.call("hpfShift",
                 {b.runtime.getSite(), storeArguments(sections),
                  b.runtime.getWord(static_cast<int64_t>(op.getDim())),
                  toWord(op.getShift()),
                  defineAssign(Form(sections[0]), Form(sections[1])), fill,
                  boundary});
}

void Lowering::lower(EOShiftOp op) {
  Value fill = defineFill(Form(op.getSections().front()));
  lowerShift(op, fill, storeElement(op.getBoundary()));
}

void Lowering::lower(MatmulOp op) {
  using runtime::LocalProduct;
  static_assert(
      std::cmp_equal(std::to_underlying(LocalProduct::Update::Subtract),
                     std::to_underlying(ProductUpdate::Subtract)));
  Type element = op.getTarget().getType().getElementType();
  Form matrix(2, element);
  Value assignMatrix = op.getTargetSubscripts().getSectionRank() == 1
                           ? defineAssign(matrix, matrix)
                           : b.getNull();
  b.runtime.call("hpfMatmul",
                 {b.runtime.getSite(),
                  storeArguments(op.getSections(), Role::Target),
                  b.runtime.getWord(static_cast<int64_t>(op.getUpdate())),
                  buildProductKernels(b, element, assignMatrix)});
}

template <typename Op>
SmallVector<Value> Lowering::getIndirectArguments(Op op, Role indexed,
                                                  IndirectSignature signature) {
  signature.element = op.getTarget().getType().getElementType();
  for (Type type : op.getIndices().getTypes())
    signature.indices.push_back(cast<ArrayType>(type).getElementType());
  SmallVector<OpFoldResult> origins;
  for (Value origin : op.getOrigins())
    origins.push_back(toWord(origin));
  origins.resize(op.getIndices().size(), b.getIndexAttr(0));

  SmallVector<IntrinsicOperand> sections = op.getSections();
  return {b.runtime.getSite(), b.runtime.getWord(std::ssize(sections)),
          storeArguments(sections, indexed), b.runtime.storeWords(origins),
          buildIndirectKernels(b, signature)};
}

void Lowering::lower(IndirectReadOp op) {
  b.runtime.call("hpfIndirectRead", getIndirectArguments(op, Role::Source, {}));
}

void Lowering::lower(IndirectWriteOp op) {
  IndirectSignature signature;
  signature.kind = op.getKind();
  signature.sendsValues = op.getSourceSubscripts().has_value();
  SmallVector<Value> arguments =
      getIndirectArguments(op, Role::Target, signature);
  arguments.append(
      {signature.sendsValues ? b.getNull() : storeElement(op.getSource()),
       b.runtime.getWord(int64_t{op.getOrdered()})});
  b.runtime.call("hpfIndirectWrite", arguments);
}

namespace {
struct LowerIntrinsicsPass
    : hpf::impl::LowerIntrinsicsPassBase<LowerIntrinsicsPass> {
  void runOnOperation() override;
};
} // namespace

void LowerIntrinsicsPass::runOnOperation() {
  SymbolTable symbols(getOperation());
  // The conversion to llvm reports whatever stands outside these functions.
  for (auto function : getOperation().getOps<FunctionOpInterface>())
    function.walk([&](Operation *op) {
      TypeSwitch<Operation *>(op)
          .Case<CShiftOp, EOShiftOp, MatmulOp, IndirectReadOp, IndirectWriteOp>(
              [&](auto intrinsic) {
                Lowering(op, symbols).lower(intrinsic);
                op->erase();
              });
    });
}
