//===- Checks.cpp - Checking sections in Flang's code ---------------------===//
//
// A few comparisons clear nearly every section. The runtime judges the rest.
//
//===----------------------------------------------------------------------===//

#include "Checks.h"

#include "Emitter.h"
#include "Kernels/Intrinsics.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;
using Predicate = arith::CmpIPredicate;

static Value compare(Emitter &emitter, Predicate predicate, Value lhs,
                     Value rhs) {
  return arith::CmpIOp::create(emitter, emitter.loc, predicate,
                               emitter.toWord(lhs), emitter.toWord(rhs));
}

/// Flang divides by a stride before it designates the section.
static void avoidDivisionByZero(Program &program, Value stride) {
  for (Operation *user : llvm::to_vector(stride.getUsers())) {
    auto division = dyn_cast<arith::DivSIOp>(user);
    if (!division || division.getRhs() != stride)
      continue;
    Emitter emitter(program, division);
    division.getRhsMutable().assign(arith::SelectOp::create(
        emitter, emitter.loc,
        compare(emitter, Predicate::eq, stride, emitter.getWord(0)),
        emitter.createIntegerConstant(emitter.loc, stride.getType(), 1),
        stride));
  }
}

static void checkBounds(Program &program, hlfir::DesignateOp section) {
  Emitter emitter(program, section);
  Location loc = emitter.loc;
  hlfir::DeclareOp variable = findDistributed(section);
  Value isDoubtful = emitter.createBool(loc, false);
  auto doubt = [&](Value condition) {
    isDoubtful = arith::OrIOp::create(emitter, loc, isDoubtful, condition);
  };
  ValueRange indices = section.getIndices();
  for (auto [dimension, isTriplet] : llvm::enumerate(section.getIsTriplet())) {
    Value origin = emitter.getLowerBound(variable.getBase(), dimension);
    Value extent = emitter.getExtent(variable.getBase(), dimension);
    for (Value end : indices.take_front(isTriplet ? 2 : 1))
      doubt(compare(
          emitter, Predicate::uge,
          arith::SubIOp::create(emitter, loc, emitter.toIndex(end), origin),
          extent));
    if (isTriplet && !getConstant(indices[2])) {
      doubt(compare(emitter, Predicate::eq, indices[2], emitter.getWord(0)));
      avoidDivisionByZero(program, indices[2]);
    }
    indices = indices.drop_front(isTriplet ? 3 : 1);
  }
  emitter.genIfThen(loc, isDoubtful)
      .genThen([&] {
        emitter.call("hpfFortranCheckBounds",
                     {emitter.getSite(), emitter.getAddress(variable.getBase()),
                      emitter.getSubscripts(variable, section)});
      })
      .end();
}

static void checkShapes(Program &program, hlfir::AssignOp assign) {
  Emitter emitter(program, assign);
  Value target = assign.getLhs();
  forEachConforming(assign.getRhs(), [&](Value operand) {
    hlfir::Entity entity(operand);
    if (!entity.isVariable() || entity.mayBeOptional() ||
        getRank(operand) != getRank(target) ||
        !operand.getParentRegion()->isAncestor(assign->getParentRegion()))
      return;
    for (int64_t dimension : llvm::seq(getRank(target))) {
      Value wanted = emitter.toWord(emitter.getExtent(target, dimension));
      Value given = emitter.toWord(emitter.getExtent(operand, dimension));
      emitter
          .genIfThen(emitter.loc,
                     compare(emitter, Predicate::ne, wanted, given))
          .genThen([&] {
            emitter.call(
                "hpfFortranRefuseShapes",
                {emitter.getSite(), emitter.getWord(dimension), wanted, given});
          })
          .end();
    }
  });
  // Flang needs no temporary for an expression if no call lies between it and
  // its assignment.
  auto elemental = assign.getRhs().getDefiningOp<hlfir::ElementalOp>();
  if (elemental && elemental->getBlock() == assign->getBlock() &&
      llvm::all_of(elemental->getUsers(), [&](Operation *user) {
        return user == assign || isCleanup(user);
      }))
    elemental->moveBefore(assign);
}

void fortran::checkSections(Program &program, Operation *op) {
  SmallVector<hlfir::DesignateOp> sections;
  SmallVector<hlfir::AssignOp> assignments;
  op->walk([&](Operation *inner) {
    if (auto section = dyn_cast<hlfir::DesignateOp>(inner);
        section && findDistributed(section) &&
        findSection(section) == section && getRank(section) != 0)
      sections.push_back(section);
    if (auto assign = dyn_cast<hlfir::AssignOp>(inner);
        assign && !assign.getRealloc() && getRank(assign.getRhs()) != 0 &&
        usesDistributed(assign))
      assignments.push_back(assign);
  });
  for (hlfir::DesignateOp section : sections)
    checkBounds(program, section);
  for (hlfir::AssignOp assign : assignments)
    checkShapes(program, assign);
}
