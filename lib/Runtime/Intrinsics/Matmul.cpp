//===- Matmul.cpp - Products of matrices and vectors ----------------------===//
//
// One operand, the home, stays where it is, and the ranks that hold it do the
// arithmetic. The others are used in place if they lie with it. Otherwise they
// pass through temporaries that are aligned with it.
//
//===----------------------------------------------------------------------===//

#include "../Compute/Placement.h"
#include "Intrinsic.h"
#include "hpf/Layout/Strips.h"

#include <cstring>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

using Update = LocalProduct::Update;
using enum Temporary::Dimension::Kind;
using Dimensions = std::vector<Temporary::Dimension>;
using Loops = std::span<const int64_t>;

/// What the temporaries along one loop may take. Two loops have them.
constexpr int64_t kBytesPerLoop = int64_t{6} << 20;

namespace {
/// The positions of the operands.
enum Position : uint8_t { Target, Left, Right };

/// A section, and the loop that each of its first dimensions follows.
struct Operand {
  bool follows(int64_t loop) const { return find(loop) != std::ssize(loops); }
  int64_t find(int64_t loop) const {
    return std::ranges::find(loops, loop) - loops.begin();
  }
  Section select(int64_t loop) const { return section.select(find(loop)); }

  /// The most that a rank holds of one line along `loop`.
  int64_t getLineBytes(int64_t loop) const {
    int64_t bytes = section.array->elementBytes;
    return follows(loop) ? bytes * select(loop).mostOwned(kNever) : bytes;
  }

  Operand slice(int64_t loop, Range range) const {
    return {follows(loop) ? section.slice(find(loop), range) : section, loops};
  }

  Access getAccess() const {
    return Access({section.array, section.subscripts.data(), loops.data(),
                   ComputeOperand::Role::Input});
  }

  ArraySection section;
  Loops loops;
};

/// This rank's share of a product whose operands all lie with its home.
class LocalWork {
public:
  /// A loop that `home` does not follow has `innerCount` iterations.
  LocalWork(const Operand &home, int64_t innerCount)
      : home(home), innerCount(innerCount) {}

  void set(Position position, const Operand &operand);
  void setConstant(Position position, void *element) {
    origin.matrices[position].data = static_cast<char *>(element);
  }

  void run(Update update, const ProductKernels &kernels);

private:
  std::vector<Strip> cut(const Side &side, int64_t loop) const;
  void run(LocalProduct product, int64_t loop, const ProductKernels &kernels);

  const Operand &home;
  int64_t innerCount;
  LocalProduct origin;
  /// By loop and position.
  std::array<std::array<Track, 3>, 3> tracks = {};
  std::array<std::vector<Strip>, 3> strips;
};

class Matmul {
public:
  Matmul(const Intrinsic &statement, const ProductKernels &kernels);

  void run(Update update) const;

private:
  bool staysInPlace(Position position, Position home) const;
  int64_t getInnerCount() const {
    return operands[Left].select(InnerLoop).count;
  }

  /// Runs the product as two halves of `loop` if that is how temporaries of
  /// `bytes` become small enough.
  bool splits(int64_t loop, int64_t bytes, Update update) const;
  void runAtTarget(Update update) const;
  void runAtMatrix(Position matrix, Update update) const;

  const Intrinsic &statement;
  const ProductKernels &kernels;
  std::vector<Operand> operands;
  std::array<bool, 3> overlapsTarget = {};
};
} // namespace

/// What adds the rest of the inner loop, after `update` has taken a part.
static Update continuing(Update update) {
  return update == Update::Assign ? Update::Add : update;
}

//===----------------------------------------------------------------------===//
// One rank's arithmetic
//===----------------------------------------------------------------------===//

void LocalWork::set(Position position, const Operand &operand) {
  Side side = operand.section.getSide();
  origin.matrices[position].data = operand.section.array->data + side.offset;
  for (size_t axis = 0; axis < operand.loops.size(); ++axis)
    tracks[operand.loops[axis]][position] = {side.axes[axis].section,
                                             side.axes[axis].localStride};
}

std::vector<Strip> LocalWork::cut(const Side &side, int64_t loop) const {
  if (home.follows(loop)) {
    const Side::Axis &axis = side.axes[home.find(loop)];
    return cutStrips(axis.section, axis.coordinate, {0, axis.section.count},
                     tracks[loop]);
  }
  int64_t count = loop == InnerLoop ? innerCount : 1;
  if (count == 0)
    return {{0, 1, std::vector<Stream>(3)}};
  return cutStrips({Dimension::undistributed(count), 0, 1, count}, 0,
                   {0, count}, tracks[loop]);
}

void LocalWork::run(LocalProduct product, int64_t loop,
                    const ProductKernels &kernels) {
  if (loop < 0) {
    if (!kernels.blas || !kernels.blas(&product))
      kernels.multiply(&product);
    return;
  }
  int64_t elementBytes = home.section.array->elementBytes;
  for (const Strip &strip : strips[loop])
    for (int64_t line = 0; line < strip.lines; ++line) {
      LocalProduct part = product;
      part.sizes[loop] = strip.count;
      for (Position position : {Target, Left, Right}) {
        auto [start, step, lineStep] = strip.streams[position];
        part.matrices[position].data +=
            (start + line * lineStep) * elementBytes;
        part.matrices[position].strides[loop] = step;
      }
      run(part, loop - 1, kernels);
      if (loop == InnerLoop)
        product.update = continuing(product.update);
    }
}

void LocalWork::run(Update update, const ProductKernels &kernels) {
  Side side = home.section.getSide();
  if (!side.takesPart)
    return;
  for (int64_t loop : {RowLoop, ColumnLoop, InnerLoop})
    strips[loop] = cut(side, loop);
  origin.update = update;
  run(origin, InnerLoop, kernels);
}

//===----------------------------------------------------------------------===//
// The statement
//===----------------------------------------------------------------------===//

Matmul::Matmul(const Intrinsic &statement, const ProductKernels &kernels)
    : statement(statement), kernels(kernels) {
  for (Position position : {Target, Left, Right}) {
    const ArraySection &section = statement.sections[position];
    operands.push_back({section, Loops(statement.arguments[position].loops,
                                       section.triplets.size())});
    overlapsTarget[position] = position != Target && !section.isEmpty() &&
                               section.overlaps(statement.sections[Target]);
  }
}

bool Matmul::staysInPlace(Position position, Position home) const {
  // A copy pays if it joins short runs or closes gaps, for BLAS's sake.
  constexpr int64_t kLongRun = 256;
  const Operand &operand = operands[position];
  auto isDense = [&](int64_t loop) {
    Section own = operand.select(loop);
    if (own.stride != 1 || !operands[home].follows(loop))
      return own.stride == 1;
    Section followed = operands[home].select(loop);
    return haveSameOwners(own, followed) ||
           followed.longestRun() >= std::min(followed.count, kLongRun);
  };
  return !overlapsTarget[position] &&
         std::ranges::all_of(operand.loops, isDense) &&
         isInPlace(operand.getAccess(), operands[home].getAccess());
}

bool Matmul::splits(int64_t loop, int64_t bytes, Update update) const {
  const Operand &measured = operands[loop == ColumnLoop ? Right : Left];
  if (bytes <= kBytesPerLoop || overlapsTarget[Left] || overlapsTarget[Right] ||
      !measured.follows(loop) || measured.select(loop).count == 1)
    return false;
  int64_t count = measured.select(loop).count;
  for (Range range : {Range{0, count / 2}, Range{count / 2, count}}) {
    Matmul half = *this;
    for (Operand &operand : half.operands)
      operand = operand.slice(loop, range);
    half.run(update);
    if (loop == InnerLoop)
      update = continuing(update);
  }
  return true;
}

/// SUMMA: the target stays, and the factors come in panels.
void Matmul::runAtTarget(Update update) const {
  // Narrower panels starve BLAS, and wider ones do not make it faster.
  constexpr int64_t kLeastWidth = 16;
  constexpr int64_t kMostWidth = 512;
  const Operand &target = operands[Target];
  int64_t inner = getInnerCount();
  int64_t width = inner;
  std::vector<Position> copied;
  for (auto [factor, loop] : {std::pair(Left, RowLoop), {Right, ColumnLoop}}) {
    if (staysInPlace(factor, Target))
      continue;
    int64_t bytes = target.getLineBytes(loop);
    if (splits(loop, saturatingMul(bytes, std::min(inner, kLeastWidth)),
               update))
      return;
    copied.push_back(factor);
    width = std::clamp<int64_t>(kBytesPerLoop / bytes, 1, width);
    if (target.follows(loop))
      width = std::min(width, kMostWidth);
  }
  // Only the first panel is read before anything is written.
  if (overlapsTarget[Left] || overlapsTarget[Right])
    width = inner;
  width = ceilDiv(inner, ceilDiv(inner, width));

  std::array<std::optional<Temporary>, 3> panels;
  for (Position factor : copied) {
    Dimensions dimensions;
    for (int64_t loop : operands[factor].loops)
      dimensions.push_back(
          loop == InnerLoop ? Temporary::Dimension{Collapsed, width}
                            : Temporary::Dimension{Aligned, target.find(loop)});
    if (!panels[factor].emplace(statement, target.section, dimensions).exists())
      return;
  }

  for (int64_t begin = 0; begin < inner; begin += width) {
    Range range = {begin, std::min(begin + width, inner)};
    LocalWork work(target, range.size());
    work.set(Target, target);
    for (Position factor : {Left, Right}) {
      Operand part = operands[factor].slice(InnerLoop, range);
      if (const std::optional<Temporary> &panel = panels[factor]) {
        Operand copy = Operand{panel->selectAll(), part.loops}.slice(
            InnerLoop, {0, range.size()});
        copy.section.assign(statement.arguments[factor].stage, part.section);
        part = copy;
      }
      work.set(factor, part);
    }
    work.run(std::exchange(update, continuing(update)), kernels);
  }
}

/// The matrix stays. Each processor along its inner dimension computes one
/// column of partial sums, and the target is their product with ones.
void Matmul::runAtMatrix(Position matrix, Update update) const {
  Position vector = matrix == Left ? Right : Left;
  const Operand &home = operands[matrix];
  const Operand &target = operands[Target];
  int64_t outer = target.loops.front();
  int64_t processors = home.select(InnerLoop).dimension.processors;
  bool copiesVector = !staysInPlace(vector, matrix);
  if ((copiesVector &&
       splits(InnerLoop, home.getLineBytes(InnerLoop), update)) ||
      splits(outer,
             std::max(home.getLineBytes(outer),
                      saturatingMul(target.getLineBytes(outer), processors)),
             update))
    return;

  Temporary partial(statement, home.section,
                    Dimensions{{Aligned, home.find(outer)},
                               {PerProcessor, home.find(InnerLoop)}});
  Temporary gathered(statement, target.section,
                     Dimensions{{Aligned, 0}, {Collapsed, processors}});
  if (!partial.exists() || !gathered.exists())
    return;
  Operand factor = operands[vector];
  std::optional<Temporary> copy;
  if (copiesVector) {
    copy.emplace(statement, home.section,
                 Dimensions{{Aligned, home.find(InnerLoop)}});
    if (!copy->exists())
      return;
    copy->selectAll().assign(statement.arguments[vector].stage, factor.section);
    factor.section = copy->selectAll();
  }

  // A processor that has nothing of the inner loop contributes zeros.
  ArraySection sums = partial.selectAll();
  if (int64_t count = sums.array->dimensions[0].localExtent; count != 0)
    std::memset(sums.array->data, 0, count * sums.array->elementBytes);
  LocalWork products(home, 0);
  products.set(Target, {sums, target.loops});
  products.set(matrix, home);
  products.set(vector, factor);
  products.run(Update::Add, kernels);

  gathered.selectAll().assign(kernels.assignMatrix, sums);
  std::array<int64_t, 2> loops = {outer, InnerLoop};
  LocalWork totals(target, processors);
  totals.set(Target, target);
  totals.set(matrix, {gathered.selectAll(), loops});
  totals.setConstant(vector, kernels.one);
  totals.run(update, kernels);
}

void Matmul::run(Update update) const {
  const Operand &target = operands[Target];
  if (operands[Left].section.isEmpty()) {
    LocalWork nothing(target, 0);
    nothing.set(Target, target);
    nothing.run(update, kernels);
    return;
  }
  Position matrix = target.follows(RowLoop) ? Left : Right;
  if (target.loops.size() == 2 || staysInPlace(matrix, Target))
    runAtTarget(update);
  else
    runAtMatrix(matrix, update);
}

void hpfMatmul(const char *site, const Argument *arguments, Update update,
               const ProductKernels *kernels) {
  Intrinsic statement(site, {arguments, 3});
  if (!statement.isValid() || statement.sections[Target].isEmpty())
    return;
  Matmul(statement, *kernels).run(update);

  if (!statement.context.meter.isOn())
    return;
  Side side = statement.sections[Target].getSide();
  int64_t &elements = statement.context.meter.costs.elements = side.takesPart;
  for (const Side::Axis &axis : side.axes)
    elements *=
        axis.section.countOwned(axis.coordinate, {0, axis.section.count});
}
