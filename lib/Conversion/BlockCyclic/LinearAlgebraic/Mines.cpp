//===- Mines.cpp - Loops derived from integer constraints -----------------===//
//
// The method of Ancourt, Coelho, Irigoin and Keryell. The layouts of the two
// sections are stated as a linear system, whose integer points are the elements
// to visit. Block sizes, grids and strides are its coefficients, so they must
// be constants. The processor and the range enter through the parameters.
//
//===----------------------------------------------------------------------===//

#include "Frame.h"
#include "Polyhedron.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;
using presburger::BoundType;
using presburger::IntegerPolyhedron;

namespace {

/// The constants of a frame.
struct Coefficients {
  int64_t blockSize;
  int64_t processors;
  int64_t step;

  int64_t courseSize() const { return blockSize * processors; }

  static std::optional<Coefficients> of(const Frame &frame) {
    auto blockSize = frame.section.blockSize.getConstant();
    auto processors = frame.section.processors.getConstant();
    auto step = frame.step.getConstant();
    if (!blockSize || !processors || !step)
      return std::nullopt;
    return Coefficients{*blockSize, *processors, *step};
  }
};

/// Numbers the variables: parameters, then loops from the outermost, then what
/// the equalities determine. Iterations and courses count from the start of the
/// range, and an origin is the place of that start in its course.
struct Variables {
  explicit Variables(bool hasPartner) {
    auto next = [&](bool exists) { return exists ? count++ : 0; };
    length = next(true);
    origin = next(true);
    partnerOrigin = next(hasPartner);
    course = next(true);
    partnerCourse = next(hasPartner);
    partner = next(hasPartner);
    offset = next(true);
    partnerOffset = next(hasPartner);
    iteration = next(true);
  }

  unsigned count = 0;
  unsigned length, origin, partnerOrigin;
  unsigned course, partnerCourse, partner, offset;
  unsigned partnerOffset, iteration;
};

class PointLoops : public Enumerator {
public:
  PointLoops(const Ownership &ownership, const Frame &own,
             const std::optional<Frame> &other, PointNest nest)
      : Enumerator(ownership), own(own), other(other),
        processor(own.mirror(ownership.processor)), nest(std::move(nest)),
        variables(other.has_value()) {}

  void seek(IndexRange range) override;
  void loop(IndexRange range, Body body) override;

private:
  SmallVector<Value> operandsAt(ArrayRef<Value> counters) const {
    return llvm::to_vector(llvm::concat<const Value>(counters, parameters));
  }
  /// Emits the loop inside `counters`.
  void emitLoop(ArrayRef<Value> counters, function_ref<void(Index)> body) const;
  void descend(ArrayRef<Value> counters, Index begin, Body body) const;
  void emitRun(ArrayRef<Value> counters, Index begin, Body body) const;

  Frame own;
  std::optional<Frame> other;
  Index processor;
  PointNest nest;
  Variables variables;
  SmallVector<Value> parameters;
  /// The course in which the range starts, for each section.
  Emitter::Indices firstCourses;
};

} // namespace

static IntegerPolyhedron stateSystem(const Coefficients &own,
                                     const std::optional<Coefficients> &other) {
  Variables v(other.has_value());
  IntegerPolyhedron system(presburger::PresburgerSpace::getSetSpace(v.count));
  auto row = [&](std::initializer_list<std::pair<unsigned, int64_t>> terms,
                 int64_t constant = 0) {
    SmallVector<int64_t> coefficients(v.count);
    for (auto [variable, coefficient] : terms)
      coefficients[variable] = coefficient;
    coefficients.push_back(constant);
    return coefficients;
  };
  auto keepBelow = [&](unsigned variable, int64_t end) {
    system.addBound(BoundType::LB, variable, 0);
    system.addBound(BoundType::UB, variable, end - 1);
  };

  system.addBound(BoundType::LB, v.iteration, 0);
  system.addInequality(row({{v.length, 1}, {v.iteration, -1}}, -1));
  keepBelow(v.offset, own.blockSize);
  system.addEquality(row({{v.course, own.courseSize()},
                          {v.offset, 1},
                          {v.origin, -1},
                          {v.iteration, -own.step}}));
  if (!other)
    return system;
  keepBelow(v.partner, other->processors);
  keepBelow(v.partnerOffset, other->blockSize);
  system.addEquality(row({{v.partnerCourse, other->courseSize()},
                          {v.partner, other->blockSize},
                          {v.partnerOffset, 1},
                          {v.partnerOrigin, -1},
                          {v.iteration, -other->step}}));
  return system;
}

void PointLoops::seek(IndexRange range) {
  parameters = {range.end - range.begin};
  auto addOrigin = [&](const Frame &frame, Index origin) {
    Index cell = origin + frame.step * range.begin;
    firstCourses.push_back(floorDiv(cell, frame.section.courseSize));
    parameters.push_back(cell - firstCourses.back() * frame.section.courseSize);
  };
  addOrigin(own, own.origin - processor * own.section.blockSize);
  if (other)
    addOrigin(*other, other->origin);
}

void PointLoops::emitLoop(ArrayRef<Value> counters,
                          function_ref<void(Index)> body) const {
  auto [lower, upper] = nest.loops[counters.size()];
  SmallVector<Value> operands = operandsAt(counters);
  auto loop =
      affine::AffineForOp::create(emitter, operands, lower, operands, upper);
  OpBuilder::InsertionGuard guard(emitter);
  emitter.setInsertionPointToStart(loop.getBody());
  body(emitter.index(loop.getInductionVar()));
}

void PointLoops::descend(ArrayRef<Value> counters, Index begin,
                         Body body) const {
  if (counters.size() + 1 == nest.loops.size()) {
    emitRun(counters, begin, body);
    return;
  }
  emitLoop(counters, [&](Index counter) {
    SmallVector<Value> deeper(counters);
    deeper.push_back(counter);
    descend(deeper, begin, body);
  });
}

/// The innermost loop moves the offset by the step, and so the iteration by 1.
void PointLoops::emitRun(ArrayRef<Value> counters, Index begin,
                         Body body) const {
  auto [lower, upper] = nest.loops.back();
  SmallVector<Value> operands = operandsAt(counters);
  Index first(emitter, affine::AffineMaxOp::create(emitter, lower, operands));
  Index end(emitter, affine::AffineMinOp::create(emitter, upper, operands));
  auto atCounterZero = [&](unsigned variable) {
    AffineExpr value = nest.variables.getResult(variable).replace(
        emitter.getAffineDimExpr(counters.size()),
        emitter.getAffineConstantExpr(0));
    auto map = AffineMap::get(counters.size(), parameters.size(), value);
    return Index(emitter,
                 emitter.createOrFold<affine::AffineApplyOp>(map, operands));
  };

  emitter.ifThen(first < end, [&] {
    Index iteration = begin + atCounterZero(variables.iteration) + first;
    Index course = firstCourses.front() + atCounterZero(variables.course);
    Run run{end - first,
            {iteration, emitter.constant(1)},
            own.addresses(course, processor, iteration),
            emitter.constant(0),
            nullptr,
            [&](Run::PositionBody visit) {
              emitLoop(counters,
                       [&](Index counter) { visit(counter - first); });
            }};
    if (other) {
      Index partner = atCounterZero(variables.partner);
      run.partner = other->mirror(partner);
      run.partnerAddresses = [&, partner] {
        return other->addresses(firstCourses.back() +
                                    atCounterZero(variables.partnerCourse),
                                partner, iteration);
      };
    }
    body(run);
  });
}

void PointLoops::loop(IndexRange range, Body body) {
  inAffineScope(emitter, [&] {
    auto guard = affine::AffineIfOp::create(emitter, nest.guard, parameters,
                                            /*withElseRegion=*/false);
    OpBuilder::InsertionGuard restore(emitter);
    emitter.setInsertionPointToStart(guard.getThenBlock());
    descend({}, range.begin, body);
  });
}

static std::unique_ptr<Enumerator> preparePoints(const Ownership &ownership) {
  auto fallBack = [&](StringRef reason) {
    // The receiving side says the same.
    if (ownership.duty != layout::Duty::Sending)
      emitRemark(ownership.emitter.getLoc())
          << "mines uses ibm's run-time loops in dimension "
          << ownership.dimension << ": " << reason;
    return ibmStrategy.prepare(ownership);
  };

  Frame own(ownership.own);
  std::optional<Frame> other(ownership.other);
  std::optional<Coefficients> ours = Coefficients::of(own);
  std::optional<Coefficients> theirs =
      other ? Coefficients::of(*other) : std::nullopt;
  if (!ours || (other && !theirs))
    return fallBack("a block size, grid or stride is not a constant");

  int64_t longest = layout::kMaxExtent / ours->step + 1;
  for (Index bound : {ownership.own.count, ownership.own.extent})
    longest =
        std::clamp<int64_t>(bound.getConstant().value_or(longest), 1, longest);
  SmallVector<int64_t> limits{longest, ours->courseSize()};
  if (theirs)
    limits.push_back(theirs->courseSize());
  std::optional<PointNest> nest = scanPoints(stateSystem(*ours, theirs), limits,
                                             ownership.emitter.getContext());
  if (!nest)
    return fallBack("its own bounds might overflow");
  return std::make_unique<PointLoops>(ownership, own, other, std::move(*nest));
}

const Strategy blockcyclic::minesStrategy{"mines", runtime::Order::Ascending,
                                          preparePoints};
