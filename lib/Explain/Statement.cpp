//===- Statement.cpp - A statement whose values are all known -------------===//

#include "hpf/Explain/Statement.h"
#include "hpf/Layout/Message.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace hpf::explain;
using namespace hpf::layout;

llvm::Expected<Array> Array::layOut(std::span<const int64_t> extents,
                                    std::vector<TemplateAxis> axes,
                                    int64_t ranks,
                                    std::optional<int64_t> root) {
  if (Problem problem = checkMapping(extents, axes, Stage::RunTime))
    return llvm::createStringError(*problem);
  if (root && (*root < 0 || *root >= ranks))
    return llvm::createStringError(
        message("the root is rank ", *root,
                ", but the job has the ranks 0:", ranks - 1));

  Array array;
  array.grid = Grid(axes, root ? Range{*root, *root + 1} : Range{0, ranks});
  if (array.grid.size() > ranks)
    return llvm::createStringError(message("the array's grid needs ",
                                           array.grid.size(),
                                           " ranks, but the job has ", ranks));
  for (int64_t extent : extents)
    array.dimensions.push_back(Dimension::undistributed(extent));
  array.rankStrides.assign(extents.size(), 1);
  for (auto [position, axis] : llvm::enumerate(axes)) {
    if (axis.dimension < 0)
      continue;
    array.dimensions[axis.dimension] = axis.layOut(extents[axis.dimension]);
    array.rankStrides[axis.dimension] = array.grid[position].stride;
  }
  array.axes = std::move(axes);
  return array;
}

std::vector<int64_t> Array::getExtents() const {
  std::vector<int64_t> extents;
  extents.reserve(dimensions.size());
  for (const Dimension &dimension : dimensions)
    extents.push_back(dimension.extent);
  return extents;
}

bool Array::liesLike(const Array &other) const {
  return dimensions == other.dimensions && rankStrides == other.rankStrides &&
         isWrapped == other.isWrapped &&
         grid.listReplicas() == other.grid.listReplicas();
}

int64_t Array::localStride(int64_t rank, size_t dimension) const {
  int64_t stride = 1;
  for (auto [other, layout] : llvm::enumerate(dimensions))
    if (isWrapped ? other > dimension : other < dimension)
      stride *= layout.localExtent(coordinateOf(rank, other));
  return stride;
}

Operand::Operand(Array array, std::vector<Subscript> subscripts,
                 std::span<const int64_t> axes)
    : array(std::move(array)), subscripts(std::move(subscripts)) {
  for (auto [dimension, subscript] : llvm::enumerate(this->subscripts)) {
    size_t triplet = dimensionOfAxis.size();
    if (!subscript.isScalar)
      dimensionOfAxis.emplace(axes.empty() ? triplet : axes[triplet],
                              dimension);
  }
}

Operand Operand::whole(Array array) {
  std::vector<Subscript> subscripts;
  for (int64_t extent : array.getExtents())
    subscripts.push_back({0, extent - 1});
  return {std::move(array), std::move(subscripts)};
}

std::string Operand::spell() const {
  auto triplets = llvm::map_range(subscripts, [](const Subscript &subscript) {
    std::string text = std::to_string(subscript.lower);
    if (!subscript.isScalar)
      text += ":" + std::to_string(subscript.upper);
    if (!subscript.isScalar && subscript.stride != 1)
      text += ":" + std::to_string(subscript.stride);
    return text;
  });
  return array.name + "[" + llvm::join(triplets, ", ") + "]";
}

int64_t Operand::count() const {
  int64_t elements = 1;
  for (const Subscript &subscript : subscripts)
    elements = saturatingMul(elements, subscript.count());
  return elements;
}

int64_t Operand::countOwned(int64_t rank) const {
  if (!array.grid.holdsCopy(rank) || count() == 0)
    return 0;
  int64_t elements = 1;
  for (size_t dimension = 0; dimension < subscripts.size(); ++dimension) {
    Section selected = section(dimension);
    elements *= selected.countOwned(array.coordinateOf(rank, dimension),
                                    {0, selected.count});
  }
  return elements;
}

int64_t Operand::baseRank() const {
  int64_t rank = 0;
  for (auto [dimension, subscript] : llvm::enumerate(subscripts))
    if (subscript.isScalar)
      rank += section(dimension).owner(0) * array.rankStrides[dimension];
  return rank;
}
