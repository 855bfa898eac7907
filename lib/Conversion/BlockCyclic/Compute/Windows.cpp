//===- Windows.cpp - Inputs that are neighbours along a line --------------===//

#include "Windows.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;

/// By how many elements along dimension 0 `input` starts before `leader`, if
/// that is all that sets them apart.
static std::optional<int64_t> findLag(const Access &input,
                                      const Access &leader) {
  std::optional<int64_t> own = getConstantIntValue(input.subscripts[0].lower);
  std::optional<int64_t> lead = getConstantIntValue(leader.subscripts[0].lower);
  if (input.array != leader.array || input.axes != leader.axes || !own ||
      !lead || std::min(*own, *lead) < 0 ||
      !isOneInteger(input.subscripts[0].stride))
    return std::nullopt;
  for (auto [left, right] :
       llvm::drop_begin(llvm::zip_equal(input.subscripts, leader.subscripts)))
    if (left.lower != right.lower)
      return std::nullopt;
  return *lead - *own;
}

void Windows::find(ElementwiseOpInterface op) {
  SmallVector<Access> accesses = op.getAccesses();
  auto accessOf = [&](const Member &member) -> const Access & {
    return accesses[member.source.stream];
  };
  for (const Source &source : groups.sources) {
    if (source.isIteration || !source.varies)
      continue;
    Member member = {source, 0};
    auto *window = llvm::find_if(windows, [&](const Window &known) {
      return findLag(accessOf(member), accessOf(known.front())).has_value();
    });
    if (window == windows.end())
      window = &windows.emplace_back();
    else
      member.lag =
          findLag(accessOf(member), accessOf(window->front())).value_or(0);
    window->push_back(member);
  }

  for (Window &window : windows) {
    llvm::sort(window, [](const Member &left, const Member &right) {
      return left.lag < right.lag;
    });
    int64_t foremost = window.front().lag;
    for (Member &member : window)
      member.lag -= foremost;
  }
  llvm::erase_if(windows, [&](const Window &window) {
    return window.back().lag == 0 || window.back().lag >= lanes;
  });
}

Value Windows::fit(const Line &line) {
  Value all;
  for (const Window &window : windows)
    for (const auto &[source, lag] : llvm::drop_begin(window))
      all = groups.both(
          all, isEqual(line.starts[source.stream] +
                           lag * getElementBytes(source.argument.getType()),
                       line.starts[window.front().source.stream]));
  return all;
}

Value Windows::load(const Member &member, const Group &group) {
  return groups.load(member.source.stream, member.source.argument.getType(),
                     group);
}

Value Windows::shift(Value before, Value vector, int64_t lag) {
  return vector::ShuffleOp::create(
      emitter, before, vector,
      llvm::to_vector(llvm::seq(lanes - lag, 2 * lanes - lag)));
}

SmallVector<Value> Windows::open(const Group &first) {
  return llvm::map_to_vector(windows, [&](const Window &window) {
    Value hindmost = load(window.back(), first);
    return shift(hindmost, hindmost, lanes - window.back().lag);
  });
}

SmallVector<Value> Windows::slide(const Group &group, ValueRange state,
                                  IRMapping &inputs) {
  SmallVector<Value> next;
  for (auto [window, before] : llvm::zip_equal(windows, state)) {
    next.push_back(load(window.front(), group));
    for (const auto &[source, lag] : window)
      inputs.map(source.argument, shift(before, next.back(), lag));
  }
  return next;
}
