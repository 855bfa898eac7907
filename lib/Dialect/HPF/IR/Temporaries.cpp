//===- Temporaries.cpp - Arrays that the compiler adds --------------------===//

#include "hpf/Dialect/HPF/IR/Temporaries.h"
#include "hpf/Dialect/HPF/IR/StatementOps.h"

using namespace mlir;
using namespace hpf;

Value hpf::createInBlocks(OpBuilder &builder, Location loc,
                          ArrayRef<Value> extents, Type elementType) {
  SmallVector<layout::Format> formats(extents.size(),
                                      layout::Format::Undistributed);
  formats.back() = layout::Format::Block;
  auto mapping =
      DistributionAttr::get(builder.getContext(), formats,
                            SmallVector<int64_t>(extents.size(), 1), {});
  auto type =
      ArrayType::get(SmallVector<int64_t>(extents.size(), layout::kUnknown),
                     elementType, mapping);
  return CreateOp::create(builder, loc, type, extents);
}
