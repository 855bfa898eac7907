//===- Mappings.cpp - Distributions and alignments ------------------------===//

#include "Mappings.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace hpf;
using namespace hpf::fortran;

using layout::Format;
using layout::TemplateAxis;

static void fail(Evaluator &evaluator, const Term &term, const Twine &message) {
  evaluator.getReporter().error(term.span.begin, message);
}

static std::string countOf(size_t count, StringRef noun) {
  return (Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
}

Object fortran::makeObject(std::string key, Shape shape) {
  Object object = {std::move(shape), std::move(key), {}};
  for (auto [dimension, bounds] : enumerate(object.shape)) {
    Axis &axis = object.mapping.emplace_back();
    axis.lower = bounds.lower;
    axis.upper = bounds.upper;
    axis.dimension = dimension;
  }
  return object;
}

Shape fortran::evaluateShape(const Directive &directive, Evaluator &evaluator) {
  bool isGrid = directive.kind == Directive::Kind::Processors;
  int64_t limit = isGrid ? layout::kMaxProcessors : layout::kMaxExtent;
  Shape shape;
  for (const Term &term : directive.list.value_or(TermList())) {
    Bounds &bounds = shape.emplace_back(makeConstant(1), makeConstant(1));
    if (term.kind != Term::Kind::Triplet) {
      bounds.upper = evaluator.evaluate(term);
    } else if (term.operands.size() == 2 &&
               term.operands[0].kind != Term::Kind::Absent &&
               term.operands[1].kind != Term::Kind::Absent) {
      bounds = {evaluator.evaluate(term.operands[0]),
                evaluator.evaluate(term.operands[1])};
    } else {
      fail(evaluator, term,
           "expected explicit bounds, but found " + evaluator.quote(term));
    }
    int64_t extent = getConstant(bounds.getExtent()).value_or(1);
    if (extent > limit || (isGrid && extent < 1))
      fail(evaluator, term,
           "the extent is " + Twine(extent) + ", but must be from " +
               Twine(isGrid ? 1 : 0) + " to " + Twine(limit));
  }
  if (shape.size() > layout::kMaxRank)
    fail(evaluator, directive.subject,
         evaluator.quote(directive.subject) + " has " + Twine(shape.size()) +
             " dimensions, but at most 7 are allowed");
  return shape;
}

//===----------------------------------------------------------------------===//
// DISTRIBUTE
//===----------------------------------------------------------------------===//

static void setFormat(Axis &axis, const Term &format, Evaluator &evaluator) {
  if (format.kind == Term::Kind::Star)
    return;
  axis.format = Format::Block;
  if (format.name == "gen_block" || format.name == "indirect")
    return evaluator.getReporter().warn(format.span.begin,
                                        StringRef(format.name).upper() +
                                            " is treated as BLOCK");
  bool isSized = format.kind == Term::Kind::Reference;
  if ((format.name != "block" && format.name != "cyclic") ||
      (isSized && format.operands.size() != 1))
    return fail(evaluator, format,
                "expected BLOCK, BLOCK(k), CYCLIC, CYCLIC(k) or '*', but "
                "found " +
                    evaluator.quote(format));
  if (format.name == "block" && !isSized)
    return;
  axis.format = format.name == "block" ? Format::SizedBlock : Format::Cyclic;
  axis.blockSize =
      isSized ? evaluator.evaluate(format.operands.front()) : makeConstant(1);
  int64_t size = getConstant(*axis.blockSize).value_or(1);
  if (size < 1 || size > layout::kMaxExtent)
    fail(evaluator, format.operands.front(),
         "the block size is " + Twine(size) + ", but must be from 1 to " +
             Twine(layout::kMaxExtent));
}

/// Checks that `block(k)` needs only one course on the stated `processors`.
static void checkCoverage(const Axis &axis, const Number &processors,
                          const Term &subject, Evaluator &evaluator) {
  if (axis.format != Format::SizedBlock || !axis.blockSize)
    return;
  auto covered = getConstant(*axis.blockSize * processors);
  auto extent = getConstant(Bounds{axis.lower, axis.upper}.getExtent());
  if (covered && extent && *covered > 0 && *covered < *extent)
    fail(evaluator, subject,
         "BLOCK(" + Twine(axis.blockSize->value) + ") on " +
             countOf(processors.value, "processor") + " holds only " +
             Twine(*covered) + " of the " + Twine(*extent) +
             " elements in dimension " + Twine(axis.dimension + 1) + " of " +
             evaluator.quote(subject));
}

/// A program runs on any number of ranks: its grids shrink to fit, and the
/// blocks of `block(k)` grow so that they still cover their axis.
static void placeOnGrid(ArrayRef<Axis *> axes, const Shape *grid) {
  const Number one = makeConstant(1);
  const Number ranks = {.kind = Number::Kind::NumProcessors};
  bool takesAll =
      axes.size() == 1 &&
      (!grid || (grid->front().lower == one && grid->front().upper == ranks));
  Number used = one;
  for (auto [index, axis] : enumerate(axes)) {
    Number processors = ranks;
    if (grid && !takesAll) {
      processors =
          apply(Number::Kind::Min,
                apply(Number::Kind::Max, (*grid)[index].getExtent(), one),
                ranks / used);
      axis->processors = processors;
      used = used * processors;
    }
    if (axis->format != Format::SizedBlock || !axis->blockSize)
      continue;
    if (grid || takesAll)
      axis->blockSize =
          apply(Number::Kind::Max, *axis->blockSize,
                (axis->upper - axis->lower + processors) / processors);
    else
      axis->format = Format::Cyclic;
  }
}

void fortran::distribute(Object &root, const Directive &directive,
                         const Shape *grid, Evaluator &evaluator) {
  const Term &subject = directive.subject;
  if (directive.list && directive.list->size() != root.shape.size())
    return fail(evaluator, subject,
                evaluator.quote(subject) + " has " +
                    countOf(root.shape.size(), "dimension") +
                    ", but the directive has " +
                    countOf(directive.list->size(), "format"));
  root.mapping = makeObject(root.root, root.shape).mapping;
  SmallVector<Axis *> distributed;
  for (auto [index, axis] : enumerate(root.mapping)) {
    if (directive.list)
      setFormat(axis, (*directive.list)[index], evaluator);
    else if (!grid || index < grid->size())
      axis.format = Format::Block;
    if (axis.format != Format::Undistributed)
      distributed.push_back(&axis);
  }

  if (grid && grid->size() != distributed.size())
    return fail(evaluator, directive.target,
                "'" + directive.target.name + "' has " +
                    countOf(grid->size(), "dimension") + ", but " +
                    evaluator.quote(subject) + " is distributed in " +
                    Twine(distributed.size()));
  if (grid)
    for (auto [axis, bounds] : zip(distributed, *grid))
      checkCoverage(*axis, bounds.getExtent(), subject, evaluator);
  placeOnGrid(distributed, grid);
}

//===----------------------------------------------------------------------===//
// ALIGN
//===----------------------------------------------------------------------===//

namespace {
/// One subscript of the target: `stride * i + offset`, where `i` is the index
/// in a dimension of the alignee. The fields are like those of `Axis`.
struct Placement {
  int64_t dimension = TemplateAxis::kFixedCell;
  Number stride = makeConstant(0);
  Number offset = makeConstant(0);
};

class Aligner {
public:
  Aligner(const Shape &shape, const Shape &targetShape,
          const Directive &directive, Evaluator &evaluator)
      : shape(shape), targetShape(targetShape), directive(directive),
        evaluator(evaluator) {}

  /// One for each dimension of the target, or nothing after an error.
  std::optional<std::vector<Placement>> place();

private:
  void readSources();
  std::optional<int64_t> findDummy(const Term &term) const;
  bool hasDummy(const Term &term) const;
  Placement placeLinear(const Term &term);
  Placement placeTriplet(const Term &triplet, const Bounds &cells);
  void checkInside(const Placement &placement, const Bounds &cells,
                   const Term &subscript);

  void refuse(const Term &term, const Twine &message) {
    if (!std::exchange(hasFailed, true))
      fail(evaluator, term, message);
  }

  const Shape &shape;
  const Shape &targetShape;
  const Directive &directive;
  Evaluator &evaluator;
  /// The alignee's dimensions that have a name, and that have a colon.
  std::map<std::string, int64_t> dummies;
  std::vector<int64_t> colons;
  size_t usedColons = 0;
  bool hasFailed = false;
};
} // namespace

static Term makeColon(Span span) {
  return {.kind = Term::Kind::Triplet, .span = span, .operands = {{}, {}}};
}

void Aligner::readSources() {
  const Term &subject = directive.subject;
  TermList sources =
      directive.list.value_or(TermList(shape.size(), makeColon(subject.span)));
  if (sources.size() != shape.size())
    return refuse(subject, evaluator.quote(subject) + " has " +
                               countOf(shape.size(), "dimension") +
                               ", but the directive aligns " +
                               Twine(sources.size()));
  for (auto [dimension, source] : enumerate(sources)) {
    bool isColon = source.kind == Term::Kind::Triplet &&
                   all_of(source.operands, [](const Term &part) {
                     return part.kind == Term::Kind::Absent;
                   });
    if (isColon)
      colons.push_back(dimension);
    else if (source.kind != Term::Kind::Name && source.kind != Term::Kind::Star)
      refuse(source, "expected a name, ':' or '*', but found " +
                         evaluator.quote(source));
    else if (source.kind == Term::Kind::Name &&
             !dummies.emplace(source.name, dimension).second)
      refuse(source, evaluator.quote(source) + " names two dimensions");
  }
}

std::optional<int64_t> Aligner::findDummy(const Term &term) const {
  auto dummy = dummies.find(term.name);
  if (term.kind != Term::Kind::Name || dummy == dummies.end())
    return std::nullopt;
  return dummy->second;
}

bool Aligner::hasDummy(const Term &term) const {
  return findDummy(term) || any_of(term.operands, [&](const Term &operand) {
           return hasDummy(operand);
         });
}

Placement Aligner::placeLinear(const Term &term) {
  if (!hasDummy(term))
    return {.offset = evaluator.evaluate(term)};
  if (std::optional<int64_t> dimension = findDummy(term))
    return {*dimension, makeConstant(1)};
  if (!is_contained(
          {Term::Kind::Add, Term::Kind::Subtract, Term::Kind::Multiply},
          term.kind) ||
      (hasDummy(term.operands[0]) && hasDummy(term.operands[1]))) {
    refuse(term, "an alignment must have the form a*i+b with one dummy i, "
                 "unlike " +
                     evaluator.quote(term));
    return {};
  }
  Placement left = placeLinear(term.operands[0]);
  Placement right = placeLinear(term.operands[1]);
  int64_t dimension = std::max(left.dimension, right.dimension);
  if (term.kind == Term::Kind::Add)
    return {dimension, left.stride + right.stride, left.offset + right.offset};
  if (term.kind == Term::Kind::Subtract)
    return {dimension, left.stride - right.stride, left.offset - right.offset};
  return {dimension, left.stride * right.offset + left.offset * right.stride,
          left.offset * right.offset};
}

Placement Aligner::placeTriplet(const Term &triplet, const Bounds &cells) {
  auto getPart = [&](size_t index, const Number &otherwise) {
    bool isGiven = index < triplet.operands.size() &&
                   triplet.operands[index].kind != Term::Kind::Absent;
    return isGiven ? evaluator.evaluate(triplet.operands[index]) : otherwise;
  };
  if (usedColons++ >= colons.size())
    return {};
  int64_t dimension = colons[usedColons - 1];
  Number first = getPart(0, cells.lower);
  Number stride = getPart(2, makeConstant(1));
  auto count = getConstant((getPart(1, cells.upper) - first + stride) / stride);
  auto extent = getConstant(shape[dimension].getExtent());
  if (count && extent && *count < *extent)
    refuse(triplet, "dimension " + Twine(dimension + 1) + " of " +
                        evaluator.quote(directive.subject) + " has " +
                        countOf(*extent, "element") + ", but is aligned with " +
                        Twine(std::max<int64_t>(*count, 0)));
  return {dimension, stride, first - stride * shape[dimension].lower};
}

void Aligner::checkInside(const Placement &placement, const Bounds &cells,
                          const Term &subscript) {
  SmallVector<Number, 2> ends = {placement.offset};
  if (placement.dimension >= 0) {
    const Bounds &bounds = shape[placement.dimension];
    if (getConstant(placement.stride) == 0)
      return refuse(subscript, "the stride of an alignment cannot be 0");
    if (getConstant(bounds.getExtent()).value_or(0) < 1)
      return;
    ends = {placement.stride * bounds.lower + placement.offset,
            placement.stride * bounds.upper + placement.offset};
  }
  auto lower = getConstant(cells.lower);
  auto upper = getConstant(cells.upper);
  for (const Number &end : ends)
    if (auto cell = getConstant(end);
        cell && lower && upper && (*cell < *lower || *cell > *upper))
      refuse(subscript, evaluator.quote(directive.subject) +
                            " is aligned with index " + Twine(*cell) + " of '" +
                            directive.target.name + "', which has " +
                            Twine(*lower) + ":" + Twine(*upper) + " there");
}

std::optional<std::vector<Placement>> Aligner::place() {
  readSources();
  const Term &target = directive.target;
  TermList subscripts =
      target.kind == Term::Kind::Reference
          ? target.operands
          : TermList(targetShape.size(), makeColon(target.span));
  if (subscripts.size() != targetShape.size())
    refuse(target, "'" + target.name + "' has " +
                       countOf(targetShape.size(), "dimension") + ", but " +
                       countOf(subscripts.size(), "subscript"));
  if (hasFailed)
    return std::nullopt;

  std::vector<Placement> placements;
  for (auto [subscript, cells] : zip(subscripts, targetShape)) {
    if (subscript.kind == Term::Kind::Star) {
      placements.push_back({TemplateAxis::kReplicated});
      continue;
    }
    Placement placement = subscript.kind == Term::Kind::Triplet
                              ? placeTriplet(subscript, cells)
                              : placeLinear(subscript);
    if (placement.dimension >= 0 &&
        is_contained(map_range(placements, std::mem_fn(&Placement::dimension)),
                     placement.dimension))
      refuse(subscript, "an align dummy can stand in only one subscript");
    if (usedColons <= colons.size())
      checkInside(placement, cells, subscript);
    placements.push_back(std::move(placement));
  }
  if (usedColons != colons.size())
    refuse(target, evaluator.quote(directive.subject) + " is aligned by " +
                       countOf(colons.size(), "colon") + ", but '" +
                       target.name + "' has " + countOf(usedColons, "triplet"));
  if (hasFailed)
    return std::nullopt;
  return placements;
}

void fortran::align(Object &alignee, const Object &target,
                    const Directive &directive, Evaluator &evaluator) {
  std::optional<std::vector<Placement>> placements =
      Aligner(alignee.shape, target.shape, directive, evaluator).place();
  if (!placements)
    return;
  alignee.root = target.root;
  alignee.mapping = target.mapping;
  for (Axis &axis : alignee.mapping) {
    if (axis.dimension < 0)
      continue;
    const Placement &placement = (*placements)[axis.dimension];
    axis.dimension = placement.dimension;
    axis.offset = placement.dimension == TemplateAxis::kReplicated
                      ? makeConstant(0)
                      : axis.stride * placement.offset + axis.offset;
    axis.stride = placement.dimension < 0 ? makeConstant(1)
                                          : axis.stride * placement.stride;
  }
}
