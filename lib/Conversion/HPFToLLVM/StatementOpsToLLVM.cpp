//===- StatementOpsToLLVM.cpp - Statements to runtime calls ---------------===//

#include "Patterns.h"
#include "hpf/Conversion/HPFToLLVM/RuntimeBuilder.h"
#include "hpf/Dialect/HPF/IR/PartOps.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"
#include "hpf/Runtime/ABI.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"

using namespace mlir;
using namespace hpf;
using runtime::LocalDimension;

namespace {
/// A memref as the runtime takes it.
struct Storage {
  Value extents;
  Value strides;
  Value data;
  Value fastest;
};

/// Builds the code that replaces one op.
struct Lowering {
  ConversionPatternRewriter &rewriter;
  const LLVMTypeConverter &converter;
  RuntimeBuilder runtime;

  /// Each returns what replaces the op's result, or null if it has none.
  Value lower(CreateOp op, CreateOpAdaptor adaptor);
  Value lower(FreeOp op, FreeOpAdaptor adaptor);
  Value lower(WrapOp op, WrapOpAdaptor adaptor);
  Value lower(WrapPartOp op, WrapPartOpAdaptor adaptor);
  Value lower(CastOp op, CastOpAdaptor adaptor);
  Value lower(RankOp op, RankOpAdaptor adaptor);
  Value lower(NumRanksOp op, NumRanksOpAdaptor adaptor);
  Value lower(ExtentOp op, ExtentOpAdaptor adaptor);
  Value lower(GetOp op, GetOpAdaptor adaptor);
  Value lower(SetOp op, SetOpAdaptor adaptor);
  Value lower(LocalViewOp op, LocalViewOpAdaptor adaptor);

  Value storeAxes(ArrayRef<MixedAxis> axes);
  Value storeIndices(SubscriptsAttr subscripts, ValueRange operands);

  /// The arguments of `hpfArrayCreate`.
  SmallVector<Value> describeArray(ArrayType type, ValueRange parameters);
  Storage describeStorage(MemRefType type, Value memref);
};

template <typename Op>
struct StatementLowering : ConvertOpToLLVMPattern<Op> {
  using ConvertOpToLLVMPattern<Op>::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(Op op, Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Lowering lowering{rewriter, *this->getTypeConverter(), {rewriter, op}};
    if (Value result = lowering.lower(op, adaptor))
      rewriter.replaceOp(op, result);
    else
      rewriter.eraseOp(op);
    return success();
  }
};
} // namespace

Value Lowering::storeAxes(ArrayRef<MixedAxis> axes) {
  static_assert(sizeof(layout::TemplateAxis) == 7 * sizeof(int64_t));
  SmallVector<OpFoldResult> words;
  for (const MixedAxis &axis : axes)
    words.append(
        {axis.extent, rewriter.getIndexAttr(llvm::to_underlying(axis.format)),
         axis.blockSize, axis.processors, rewriter.getIndexAttr(axis.dimension),
         axis.alignStride, axis.alignOffset});
  return runtime.storeWords(words);
}

Value Lowering::storeIndices(SubscriptsAttr subscripts, ValueRange operands) {
  return runtime.storeWords(
      llvm::map_to_vector(joinSubscripts(subscripts, operands),
                          std::mem_fn(&MixedSubscript::lower)));
}

SmallVector<Value> Lowering::describeArray(ArrayType type,
                                           ValueRange parameters) {
  auto [extents, axes] = type.bind(SmallVector<OpFoldResult>(parameters));
  return {runtime.getSite(),
          runtime.getWord(type.getElementBytes()),
          runtime.getWord(type.getRank()),
          runtime.storeWords(extents),
          runtime.getWord(std::ssize(axes)),
          storeAxes(axes),
          runtime.getWord(type.isBalanced())};
}

Storage Lowering::describeStorage(MemRefType type, Value memref) {
  Location loc = memref.getLoc();
  MemRefDescriptor descriptor(memref);
  SmallVector<OpFoldResult> extents;
  SmallVector<OpFoldResult> strides;
  for (unsigned dimension : llvm::seq<unsigned>(type.getRank())) {
    extents.push_back(descriptor.size(rewriter, loc, dimension));
    strides.push_back(descriptor.stride(rewriter, loc, dimension));
  }
  SmallVector<int64_t> known = type.getStridesAndOffset().first;
  int64_t fastest = std::ranges::find(known, 1) - known.begin();
  return {runtime.storeWords(extents), runtime.storeWords(strides),
          descriptor.bufferPtr(rewriter, loc, converter, type),
          runtime.getWord(fastest % type.getRank())};
}

Value Lowering::lower(CreateOp op, CreateOpAdaptor adaptor) {
  return runtime.call("hpfArrayCreate",
                      describeArray(op.getType(), adaptor.getParameters()),
                      runtime.getPointerType());
}

Value Lowering::lower(FreeOp, FreeOpAdaptor adaptor) {
  return runtime.call("hpfArrayFree", adaptor.getArray());
}

Value Lowering::lower(WrapOp op, WrapOpAdaptor adaptor) {
  ArrayType type = op.getType();
  auto [extents, strides, data, fastest] =
      describeStorage(op.getMemref().getType(), adaptor.getMemref());
  Value root = adaptor.getRoot();
  return runtime.call("hpfArrayWrap",
                      {runtime.getSite(),
                       runtime.getWord(type.getElementBytes()),
                       runtime.getWord(type.getRank()), extents, strides, data,
                       runtime.getWord(root != nullptr),
                       root ? root : runtime.getWord(int64_t{0}), fastest},
                      runtime.getPointerType());
}

Value Lowering::lower(WrapPartOp op, WrapPartOpAdaptor adaptor) {
  SmallVector<Value> arguments =
      describeArray(op.getType(), adaptor.getParameters());
  auto [extents, strides, data, fastest] =
      describeStorage(op.getPart().getType(), adaptor.getPart());
  arguments.append({extents, strides, data, fastest});
  return runtime.call("hpfArrayWrapPart", arguments, runtime.getPointerType());
}

Value Lowering::lower(CastOp op, CastOpAdaptor adaptor) {
  if (op.onlyForgets())
    return adaptor.getSource();
  auto [extents, axes] = op.getType().bind({});
  return runtime.call("hpfArrayCast",
                      {runtime.getSite(), adaptor.getSource(),
                       runtime.storeWords(extents),
                       runtime.getWord(std::ssize(axes)), storeAxes(axes)},
                      runtime.getPointerType());
}

Value Lowering::lower(RankOp, RankOpAdaptor) {
  return runtime.call("hpfRank", {}, runtime.getWordType());
}

Value Lowering::lower(NumRanksOp, NumRanksOpAdaptor) {
  return runtime.call("hpfNumRanks", {}, runtime.getWordType());
}

Value Lowering::lower(ExtentOp op, ExtentOpAdaptor adaptor) {
  return runtime.loadDimensionField(adaptor.getArray(), op.getDimension(),
                                    offsetof(LocalDimension, layout.extent));
}

Value Lowering::lower(GetOp op, GetOpAdaptor adaptor) {
  Type type = converter.convertType(op.getType());
  Value slot = runtime.allocate(type);
  // The runtime writes nothing after an error, and a host may go on.
  runtime.store(LLVM::ZeroOp::create(rewriter, op.getLoc(), type), slot, 0);
  runtime.call(
      "hpfArrayGet",
      {runtime.getSite(), adaptor.getArray(),
       storeIndices(op.getSubscripts(), adaptor.getSubscriptOperands()), slot});
  return LLVM::LoadOp::create(rewriter, op.getLoc(), type, slot);
}

Value Lowering::lower(SetOp op, SetOpAdaptor adaptor) {
  Value slot = runtime.allocate(adaptor.getValue().getType());
  runtime.store(adaptor.getValue(), slot, 0);
  return runtime.call(
      "hpfArraySet",
      {runtime.getSite(), adaptor.getArray(),
       storeIndices(op.getSubscripts(), adaptor.getSubscriptOperands()), slot});
}

Value Lowering::lower(LocalViewOp op, LocalViewOpAdaptor adaptor) {
  Value array = adaptor.getArray();
  Value data = runtime.loadPointer(array, offsetof(runtime::Descriptor, data));
  SmallVector<Value> fields = {data, data, runtime.getWord(int64_t{0})};
  for (size_t offset : {offsetof(LocalDimension, localExtent),
                        offsetof(LocalDimension, localStride)})
    for (int64_t dimension : llvm::seq(op.getType().getRank()))
      fields.push_back(runtime.loadDimensionField(array, dimension, offset));
  return MemRefDescriptor::pack(rewriter, op.getLoc(), converter, op.getType(),
                                fields);
}

void hpf::populateStatementOpsToLLVMPatterns(const LLVMTypeConverter &converter,
                                             RewritePatternSet &patterns) {
  patterns.add<StatementLowering<CreateOp>, StatementLowering<FreeOp>,
               StatementLowering<WrapOp>, StatementLowering<WrapPartOp>,
               StatementLowering<CastOp>, StatementLowering<RankOp>,
               StatementLowering<NumRanksOp>, StatementLowering<ExtentOp>,
               StatementLowering<GetOp>, StatementLowering<SetOp>,
               StatementLowering<LocalViewOp>>(converter);
}
