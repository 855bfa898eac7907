//===- DeclaredType.cpp - The type that the source gives an array ---------===//

#include "DeclaredType.h"

#include "hpf/Dialect/HPF/IR/HPFTypes.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;
using layout::kUnknown;

namespace {
struct Folder {
  /// `kUnknown` unless it is a constant.
  int64_t fold(const Number &number) const;
  std::optional<layout::TemplateAxis> fold(const Axis &axis) const;

  SmallVector<int64_t> lowerBounds;
  SmallVector<int64_t> extents;
};
} // namespace

int64_t Folder::fold(const Number &number) const {
  using enum Number::Kind;
  if (number.kind == Constant)
    return number.value;
  if (!number.variable.empty())
    return kUnknown;
  if (number.kind == LowerBound)
    return lowerBounds[number.value];
  if (number.kind == UpperBound)
    return lowerBounds[number.value] + extents[number.value] - 1;
  return kUnknown;
}

std::optional<layout::TemplateAxis> Folder::fold(const Axis &axis) const {
  int64_t lower = fold(axis.lower);
  int64_t upper = fold(axis.upper);
  int64_t stride = fold(axis.stride);
  int64_t offset = fold(axis.offset);
  int64_t blockSize = axis.blockSize ? fold(*axis.blockSize) : 1;
  if (llvm::is_contained({lower, upper, stride, offset, blockSize}, kUnknown))
    return std::nullopt;
  if (axis.dimension >= 0)
    offset += stride * lowerBounds[axis.dimension];
  bool isReplicated = axis.dimension == layout::TemplateAxis::kReplicated;
  return layout::TemplateAxis{.extent = upper - lower + 1,
                              .format = axis.format,
                              .blockSize = blockSize,
                              .processors = kUnknown,
                              .dimension = axis.dimension,
                              .alignStride = stride,
                              .alignOffset = isReplicated ? 0 : offset - lower};
}

Type fortran::getDeclaredType(const Program &program, const Storage &storage) {
  auto foldAll = [](ArrayRef<Value> values) {
    return llvm::map_to_vector(values, [](Value value) {
      return getConstantIntValue(value).value_or(kUnknown);
    });
  };
  Folder folder{foldAll(storage.lowerBounds), foldAll(storage.extents)};
  if (folder.extents.empty() || llvm::is_contained(folder.extents, kUnknown))
    return nullptr;
  if (!storage.isDistributed)
    return MemRefType::get(folder.extents, storage.elementType);
  const MappedVariable &mapped =
      program.getMapped(findDistributed(storage.variable));
  if (mapped.isDynamic || mapped.mapping.empty() ||
      llvm::is_contained(folder.lowerBounds, kUnknown))
    return nullptr;

  SmallVector<layout::TemplateAxis> axes;
  for (const Axis &stated : mapped.mapping) {
    std::optional<layout::TemplateAxis> axis = folder.fold(stated);
    if (!axis)
      return nullptr;
    axes.push_back(*axis);
  }
  if (layout::checkMapping(folder.extents, axes, layout::Stage::CompileTime))
    return nullptr;
  auto collect = [&](auto field) {
    return llvm::map_to_vector(axes, std::mem_fn(field));
  };
  using layout::TemplateAxis;
  MLIRContext *context = storage.elementType.getContext();
  auto distribution =
      DistributionAttr::get(context, collect(&TemplateAxis::format),
                            collect(&TemplateAxis::blockSize), {});
  return ArrayType::get(
      folder.extents, storage.elementType,
      AlignmentAttr::get(context, collect(&TemplateAxis::dimension),
                         collect(&TemplateAxis::alignStride),
                         collect(&TemplateAxis::alignOffset),
                         TemplateAttr::get(context,
                                           collect(&TemplateAxis::extent),
                                           distribution)));
}
