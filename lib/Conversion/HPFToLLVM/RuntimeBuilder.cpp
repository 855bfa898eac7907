//===- RuntimeBuilder.cpp - Calls and records of the runtime --------------===//

#include "hpf/Conversion/HPFToLLVM/RuntimeBuilder.h"
#include "hpf/Dialect/HPF/IR/Subscripts.h"
#include "hpf/Runtime/ABI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace hpf;

Type RuntimeBuilder::getWordType() const { return builder.getI64Type(); }

Type RuntimeBuilder::getPointerType() const {
  return builder.getType<LLVM::LLVMPointerType>();
}

Value RuntimeBuilder::call(StringRef name, ValueRange arguments,
                           Type resultType) {
  auto type = LLVM::LLVMFunctionType::get(
      resultType ? resultType : builder.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(arguments.getTypes()));
  auto module = op->getParentOfType<ModuleOp>();
  if (!module.lookupSymbol(name)) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(module.getBody());
    LLVM::LLVMFuncOp::create(builder, module.getLoc(), name, type);
  }
  return LLVM::CallOp::create(builder, op->getLoc(), type, name, arguments)
      .getResult();
}

static std::string describe(Location loc) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  if (!place)
    return "<unknown>";
  auto named = dyn_cast<NameLoc>(loc);
  return llvm::formatv("{0}:{1}:{2}{3}", place.getFilename().getValue(),
                       place.getLine(), place.getColumn(),
                       named ? " (" + named.getName().str() + ")" : "");
}

Value RuntimeBuilder::getSite() {
  std::string site = describe(op->getLoc());
  std::string name = "hpf.site." + llvm::utohexstr(llvm::xxh3_64bits(site));
  auto module = op->getParentOfType<ModuleOp>();
  if (!module.lookupSymbol(name)) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToEnd(module.getBody());
    site.push_back('\0');
    LLVM::GlobalOp::create(
        builder, op->getLoc(),
        LLVM::LLVMArrayType::get(builder.getI8Type(), site.size()),
        /*isConstant=*/true, LLVM::Linkage::Private, name,
        builder.getStringAttr(site));
  }
  return LLVM::AddressOfOp::create(builder, op->getLoc(), getPointerType(),
                                   name);
}

Value RuntimeBuilder::getWord(int64_t number) {
  return LLVM::ConstantOp::create(builder, op->getLoc(), getWordType(), number);
}

Value RuntimeBuilder::getWord(OpFoldResult number) {
  if (auto value = dyn_cast<Value>(number))
    return value;
  return getWord(cast<IntegerAttr>(cast<Attribute>(number)).getInt());
}

Value RuntimeBuilder::allocate(Type type, int64_t count) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(
      &op->getParentOfType<FunctionOpInterface>().front());
  return LLVM::AllocaOp::create(builder, op->getLoc(), getPointerType(), type,
                                getWord(count));
}

Value RuntimeBuilder::storeWords(ArrayRef<OpFoldResult> words) {
  Value record = allocate(getWordType(), std::ssize(words));
  for (auto [position, word] : llvm::enumerate(words))
    store(getWord(word), record, position * sizeof(int64_t));
  return record;
}

Value RuntimeBuilder::storeSubscripts(SubscriptsAttr subscripts,
                                      ValueRange convertedOperands) {
  static_assert(sizeof(layout::Subscript) == 4 * sizeof(int64_t));
  SmallVector<OpFoldResult> words;
  for (auto [lower, upper, stride, isScalar] :
       joinSubscripts(subscripts, convertedOperands))
    words.append({lower, upper, stride, builder.getIndexAttr(isScalar)});
  return storeWords(words);
}

Value RuntimeBuilder::getField(Value record, size_t offset) {
  if (offset == 0)
    return record;
  return LLVM::GEPOp::create(builder, op->getLoc(), getPointerType(),
                             builder.getI8Type(), record,
                             LLVM::GEPArg(static_cast<int32_t>(offset)),
                             LLVM::GEPNoWrapFlags::inbounds);
}

Value RuntimeBuilder::loadWord(Value record, size_t offset) {
  return LLVM::LoadOp::create(builder, op->getLoc(), getWordType(),
                              getField(record, offset));
}

Value RuntimeBuilder::loadPointer(Value record, size_t offset) {
  return LLVM::LoadOp::create(builder, op->getLoc(), getPointerType(),
                              getField(record, offset));
}

void RuntimeBuilder::store(Value value, Value record, size_t offset) {
  LLVM::StoreOp::create(builder, op->getLoc(), value, getField(record, offset));
}

Value RuntimeBuilder::loadDimensionField(Value array, int64_t dimension,
                                         size_t offset) {
  return loadWord(array, offsetof(runtime::Descriptor, dimensions) +
                             dimension * sizeof(runtime::LocalDimension) +
                             offset);
}
