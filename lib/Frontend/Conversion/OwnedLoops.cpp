//===- OwnedLoops.cpp - Loops whose iterations run on owners --------------===//

#include "OwnedLoops.h"

#include "Checks.h"
#include "Emitter.h"
#include "Kernels/Intrinsics.h"
#include "Liveness.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::fortran;

static constexpr StringLiteral kNoReplicasAttrName = "hpf.no_replicas";

/// For each dimension its subscript, or null for a triplet.
static SmallVector<Value> getSubscripts(hlfir::DesignateOp section) {
  SmallVector<Value> subscripts;
  ValueRange indices = section.getIndices();
  for (bool isTriplet : section.getIsTriplet()) {
    subscripts.push_back(isTriplet ? nullptr : indices.front());
    indices = indices.drop_front(isTriplet ? 3 : 1);
  }
  return subscripts;
}

/// Whether the two are the same expression of the same variables.
static bool areAlike(Value lhs, Value rhs) {
  Operation *left = lhs ? lhs.getDefiningOp() : nullptr;
  Operation *right = rhs ? rhs.getDefiningOp() : nullptr;
  return lhs == rhs ||
         (left && right && !isa<hlfir::DeclareOp>(left) &&
          left->getName() == right->getName() &&
          left->getAttrDictionary() == right->getAttrDictionary() &&
          llvm::equal(left->getOperands(), right->getOperands(), areAlike));
}

namespace {
struct Member {
  int64_t dimension = -1;
  bool isWritten = false;
  /// Whether each rank gets a copy, since it is no slice of an iteration.
  bool isReplica = false;
  llvm::SetVector<hlfir::DesignateOp> sections;
};

class OwnedLoop {
public:
  OwnedLoop(Program &program, fir::DoLoopOp loop)
      : program(program), loop(loop), indexStore(getIndexStore(loop)),
        directive(program.findIndependent(loop)) {}

  bool isPossible();
  bool isPreferred();
  bool hasReplicas() const;
  /// Leaves a copy of the loop to other means, for when the replicas would be
  /// too large. Returns the op that chooses.
  Operation *guardReplicas();
  void emit();

private:
  bool isKnownToBeAligned() const;
  bool isIndex(Value subscript);
  bool addUse(OpOperand &use, hlfir::DeclareOp variable);
  bool staysInSlice(OpOperand &use, const Member &member);
  bool mayWriteReplicated(OpOperand &use);
  bool isDistributedAlong(hlfir::DeclareOp variable, int64_t dimension) const;
  bool variesInLoop(Value subscript);
  bool checkOp(Operation *op);
  Value declareLocalPart(Emitter &emitter, hlfir::DeclareOp variable,
                         const Member &member, Value record);

  Program &program;
  fir::DoLoopOp loop;
  fir::StoreOp indexStore;
  const IndependentLoop *directive;
  llvm::MapVector<hlfir::DeclareOp, Member> members;
  /// The replicated variables that the iterations write.
  llvm::SetVector<hlfir::DeclareOp> privates;
  /// Whether the iterations do what statements do badly or not at all.
  bool hasCalls = false;
  bool hasArrayOps = false;
};
} // namespace

bool OwnedLoop::isIndex(Value subscript) {
  while (auto convert =
             subscript ? subscript.getDefiningOp<fir::ConvertOp>() : nullptr)
    subscript = convert.getValue();
  auto load = subscript ? subscript.getDefiningOp<fir::LoadOp>() : nullptr;
  return load && load.getMemref() == indexStore.getMemref();
}

/// A dummy array may run on from an element into the slice of the next
/// iteration, unless a directive rules that out.
bool OwnedLoop::staysInSlice(OpOperand &use, const Member &member) {
  auto call = dyn_cast<fir::CallOp>(use.getOwner());
  if (!call || getRank(stripBoxes(use.get())) != 0 || getRank(use.get()) == 0)
    return true;
  int64_t rank = getRank(findDistributed(use.get()).getBase());
  return directive && getConstant(loop.getStep()) == 1 &&
         member.dimension == rank - 1 && getRank(use.get()) < rank &&
         program.mayWrite(use);
}

bool OwnedLoop::addUse(OpOperand &use, hlfir::DeclareOp variable) {
  hlfir::DesignateOp section = findSection(use.get());
  if (!section || !loop->isAncestor(section) || loop->isAncestor(variable) ||
      isa_and_present<hlfir::DesignateOp>(section.getMemref().getDefiningOp()))
    return false;
  SmallVector<Value> subscripts = getSubscripts(section);
  Member &member = members[variable];
  for (auto [dimension, subscript] : llvm::enumerate(subscripts))
    if (member.sections.empty() && isIndex(subscript) &&
        (member.dimension < 0 || isDistributedAlong(variable, dimension)))
      member.dimension = dimension;
  member.sections.insert(section);
  member.isWritten |= program.mayWrite(use);
  member.isReplica |= member.dimension < 0 ||
                      !isIndex(subscripts[member.dimension]) ||
                      !staysInSlice(use, member);
  return !member.isReplica || (subscripts.size() == 1 && !member.isWritten &&
                               !loop->hasAttr(kNoReplicasAttrName));
}

bool OwnedLoop::mayWriteReplicated(OpOperand &use) {
  Operation *user = use.getOwner();
  if (!fir::conformsWithPassByRef(use.get().getType()) ||
      !program.mayWrite(use))
    return false;
  // Independent iterations do not all write one variable.
  auto call = dyn_cast<fir::CallOp>(user);
  return !directive || !call || program.findCallee(call) ||
         !stripBoxes(use.get()).getDefiningOp<hlfir::DeclareOp>();
}

bool OwnedLoop::checkOp(Operation *op) {
  auto call = dyn_cast<fir::CallOp>(op);
  if (isa<fir::DispatchOp>(op) || (call && !program.isSelfContained(call)))
    return false;
  hasCalls |= call && call.getNumResults() == 0;
  hasArrayOps |= isa<hlfir::OrderedAssignmentTreeOpInterface>(op) ||
                 ReductionCall::match(op) ||
                 (isa<hlfir::AssignOp>(op) && getRank(op->getOperand(1)) != 0);
  for (OpOperand &use : op->getOpOperands()) {
    if (hlfir::DeclareOp variable = findDistributed(use.get())) {
      if (fir::isBoxAddress(use.get().getType())
              ? !isa<fir::LoadOp>(op)
              : touchesElements(use) && !addUse(use, variable))
        return false;
    } else if (op != indexStore && mayWriteReplicated(use)) {
      hlfir::DeclareOp written = findDeclaration(use.get());
      if (written && !loop->isAncestor(written))
        privates.insert(written);
    }
  }
  return true;
}

bool OwnedLoop::isDistributedAlong(hlfir::DeclareOp variable,
                                   int64_t dimension) const {
  const MappedVariable &mapped = program.getMapped(variable);
  return !mapped.isDynamic && !mapped.mapping.empty() &&
         llvm::all_of(mapped.mapping, [&](const Axis &axis) {
           return (axis.format != layout::Format::Undistributed) ==
                  (axis.dimension == dimension);
         });
}

bool OwnedLoop::isKnownToBeAligned() const {
  return llvm::all_of(members, [&](const auto &entry) {
    return entry.second.isReplica ||
           isDistributedAlong(entry.first, entry.second.dimension);
  });
}

bool OwnedLoop::hasReplicas() const {
  return llvm::any_of(llvm::make_second_range(members),
                      std::mem_fn(&Member::isReplica));
}

bool OwnedLoop::variesInLoop(Value subscript) {
  Operation *op = subscript.getDefiningOp();
  if (auto declare = dyn_cast_if_present<hlfir::DeclareOp>(op))
    return privates.contains(declare) ||
           declare == indexStore.getMemref().getDefiningOp();
  return !op || llvm::any_of(op->getOperands(), [&](Value operand) {
    return variesInLoop(operand);
  });
}

bool OwnedLoop::isPossible() {
  if (!indexStore || loop.getBody()
                         ->walk([&](Operation *op) {
                           return checkOp(op) ? WalkResult::advance()
                                              : WalkResult::interrupt();
                         })
                         .wasInterrupted())
    return false;
  auto isPrivate = [&](hlfir::DeclareOp variable) {
    if (directive && llvm::is_contained(directive->newVariables,
                                        variable.getUniqName().str()))
      return true;
    Value base = variable.getBase();
    return getRank(base) == 0 && !mayHaveOtherNames(base) &&
           convertType(fir::unwrapRefType(base.getType())) &&
           !isReadFirst(program, base, *loop.getBody()) &&
           !isLiveBefore(program, base, loop->getNextNode());
  };
  // An array that lies otherwise is copied, which a part of it does not repay.
  auto repaysCopy = [&](hlfir::DesignateOp section) {
    return getRank(section.getMemref()) > 1 &&
           llvm::all_of(getSubscripts(section), [&](Value subscript) {
             return !subscript || variesInLoop(subscript);
           });
  };
  bool isAligned = isKnownToBeAligned();
  bool hasMatrix = false;
  for (auto &[variable, member] : members) {
    bool repays = llvm::any_of(member.sections, repaysCopy);
    hasMatrix |= repays;
    if (!isAligned && !repays && getRank(variable.getBase()) > 1)
      return false;
  }
  // Only the work on a matrix repays the copy of a whole vector.
  return !members.empty() && llvm::all_of(privates, isPrivate) &&
         (hasMatrix || (!hasReplicas() && (isAligned || hasCalls)));
}

bool OwnedLoop::isPreferred() {
  bool hasRecurrence = false;
  for (auto &[variable, member] : members) {
    SmallVector<Value> first = getSubscripts(member.sections.front());
    hasRecurrence |=
        member.isWritten &&
        llvm::any_of(member.sections, [&](hlfir::DesignateOp section) {
          return !llvm::equal(first, getSubscripts(section), areAlike);
        });
  }
  bool hasInnerLoop = false;
  bool carriesScalar = false;
  loop.getBody()->walk([&](fir::DoLoopOp inner) {
    hasInnerLoop = true;
    carriesScalar |= llvm::any_of(privates, [&](hlfir::DeclareOp variable) {
      return getRank(variable.getBase()) == 0 &&
             llvm::any_of(variable->getUsers(),
                          [&](Operation *user) {
                            return inner->isAncestor(user) &&
                                   getAssignedAddress(user) ==
                                       variable.getBase();
                          }) &&
             isReadFirst(program, variable.getBase(), *inner.getBody());
    });
  });
  return hasCalls || (hasInnerLoop && hasRecurrence) ||
         llvm::any_of(privates,
                      [](hlfir::DeclareOp variable) {
                        return getRank(variable.getBase()) != 0;
                      }) ||
         (isKnownToBeAligned() && (hasArrayOps || carriesScalar));
}

static constexpr int64_t kRecordWords =
    sizeof(rt::OwnedArray) / sizeof(int64_t);

Value OwnedLoop::declareLocalPart(Emitter &emitter, hlfir::DeclareOp variable,
                                  const Member &member, Value record) {
  Location loc = emitter.loc;
  Value base = variable.getBase();
  auto load = [&](size_t offset) {
    return emitter.loadWord(record, offset / sizeof(int64_t));
  };
  SmallVector<Value> lowerBounds;
  SmallVector<Value> extents;
  for (int64_t dimension : llvm::seq(getRank(base))) {
    bool isOwned = dimension == member.dimension && !member.isReplica;
    lowerBounds.push_back(
        isOwned
            ? emitter.toIndex(load(offsetof(rt::OwnedArray, localLowerBound)))
            : emitter.getLowerBound(base, dimension));
    extents.push_back(
        isOwned ? emitter.toIndex(load(offsetof(rt::OwnedArray, localExtent)))
                : emitter.getExtent(base, dimension));
  }
  auto type = cast<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(base.getType()));
  SmallVector<int64_t> shape(type.getShape());
  if (!member.isReplica)
    shape[member.dimension] = fir::SequenceType::getUnknownExtent();
  Value data = emitter.createConvert(
      loc, emitter.getRefType(fir::SequenceType::get(shape, type.getEleTy())),
      load(offsetof(rt::OwnedArray, data)));
  return hlfir::DeclareOp::create(emitter, loc, data,
                                  variable.getUniqName().str() + ".part",
                                  emitter.genShape(loc, lowerBounds, extents))
      .getBase();
}

Operation *OwnedLoop::guardReplicas() {
  Emitter emitter(program, loop);
  Location loc = emitter.loc;
  Value bytes = emitter.getWord(0);
  for (auto &[variable, member] : members) {
    if (!member.isReplica)
      continue;
    Value extent = emitter.toWord(emitter.getExtent(variable.getBase(), 0));
    bytes = arith::AddIOp::create(
        emitter, loc, bytes,
        arith::MulIOp::create(
            emitter, loc, extent,
            emitter.getWord(getElementBytes(variable.getBase()))));
  }
  auto isAtMost = [&](Value value, int64_t limit) -> Value {
    return arith::CmpIOp::create(emitter, loc, arith::CmpIPredicate::sle, value,
                                 emitter.getWord(limit));
  };
  Value isSmall = isAtMost(bytes, rt::OwnedArray::kMaxReplicaBytes);
  Value fits = arith::OrIOp::create(
      emitter, loc, isSmall,
      isAtMost(emitter.call("hpfNumRanks", {}, emitter.getI64Type()), 1));
  auto branch = fir::IfOp::create(emitter, loc, loop.getResultTypes(), fits,
                                  /*withElseRegion=*/true);
  loop.replaceAllUsesWith(branch.getResults());
  emitter.setInsertionPointToStart(&branch.getElseRegion().front());
  Operation *copy = emitter.clone(*loop);
  copy->setAttr(kNoReplicasAttrName, emitter.getUnitAttr());
  fir::ResultOp::create(emitter, loc, copy->getResults());
  emitter.setInsertionPointToStart(&branch.getThenRegion().front());
  loop->moveBefore(fir::ResultOp::create(emitter, loc, loop.getResults()));
  return branch;
}

void OwnedLoop::emit() {
  Emitter emitter(program, loop);
  Location loc = emitter.loc;
  SmallVector<Value> words;
  for (auto &[variable, member] : members) {
    int64_t dimension = member.isReplica ? 0 : member.dimension;
    words.append({emitter.getAddress(variable.getBase()),
                  emitter.getWord(member.isReplica ? rt::OwnedArray::kReplica
                                                   : dimension),
                  emitter.getLowerBound(variable.getBase(), dimension),
                  emitter.getWord(member.isWritten)});
    words.resize(llvm::alignTo(words.size(), kRecordWords), emitter.getWord(0));
  }
  Value records = emitter.storeWords(words);
  Value lower = loop.getLowerBound();
  Value step = loop.getStep();
  Value runs =
      emitter.call("hpfFortranBeginOwnedLoop",
                   {emitter.getSite(), records,
                    emitter.getWord(std::ssize(members)), emitter.toWord(lower),
                    emitter.toWord(loop.getUpperBound()), emitter.toWord(step)},
                   emitter.getPointerType());
  Value span = arith::AddIOp::create(
      emitter, loc,
      arith::SubIOp::create(emitter, loc, loop.getUpperBound(), lower), step);
  Value trips = fir::factory::genMaxWithZero(
      emitter, loc, arith::DivSIOp::create(emitter, loc, span, step));
  Type indexType = loop.getResult(0).getType();
  loop.getResult(0).replaceAllUsesWith(emitter.createConvert(
      loc, indexType,
      arith::AddIOp::create(emitter, loc, lower,
                            arith::MulIOp::create(emitter, loc, trips, step))));

  Value bounds = emitter.allocateWords(2);
  Value one = emitter.toIndex(emitter.getWord(1));
  Value most = arith::AddIOp::create(emitter, loc, trips, one);
  auto repeat = fir::IterWhileOp::create(emitter, loc, one, most, one,
                                         emitter.createBool(loc, true));
  emitter.setInsertionPointToStart(repeat.getBody());
  Value hasRun =
      arith::CmpIOp::create(emitter, loc, arith::CmpIPredicate::ne,
                            emitter.call("hpfFortranNextOwnedRun",
                                         {runs, bounds}, emitter.getI64Type()),
                            emitter.getWord(0));
  auto run = fir::IfOp::create(emitter, loc, hasRun, /*withElseRegion=*/false);
  fir::ResultOp::create(emitter, loc, hasRun);
  emitter.setInsertionPointToStart(&run.getThenRegion().front());
  for (auto [position, entry] : llvm::enumerate(members)) {
    Value record = emitter.createConvert(
        loc, records.getType(),
        emitter.getWordAddress(records, position * kRecordWords));
    Value part = declareLocalPart(emitter, entry.first, entry.second, record);
    for (hlfir::DesignateOp section : entry.second.sections)
      section.getMemrefMutable().assign(part);
  }
  Value first = emitter.toIndex(emitter.loadWord(bounds, 0));
  loop.setLowerBound(first);
  loop.setUpperBound(emitter.toIndex(emitter.loadWord(bounds, 1)));
  loop->setOperand(loop->getNumOperands() - 1,
                   emitter.createConvert(loc, indexType, first));
  emitter.call("hpfFortranDiverge", emitter.getSite());
  loop->moveBefore(emitter.getBlock(), emitter.getInsertionPoint());
  emitter.call("hpfFortranConverge", {});
}

bool fortran::prefersOwners(Program &program, fir::DoLoopOp loop) {
  OwnedLoop owned(program, loop);
  return owned.isPossible() && owned.isPreferred();
}

Operation *fortran::runOnOwners(Program &program, fir::DoLoopOp loop) {
  OwnedLoop owned(program, loop);
  if (!owned.isPossible())
    return nullptr;
  Operation *rest =
      owned.hasReplicas() ? owned.guardReplicas() : loop->getNextNode();
  checkSections(program, loop);
  owned.emit();
  return rest;
}

//===----------------------------------------------------------------------===//
// FORALL
//===----------------------------------------------------------------------===//

/// Whether the bounds of `index` can be computed before `construct`.
static bool hasFixedBounds(hlfir::ForallOp index, Operation *construct) {
  bool isFixed = true;
  MutableArrayRef<Region> bounds = index->getRegions().drop_back();
  visitUsedValuesDefinedAbove(bounds, [&](OpOperand *use) {
    isFixed &=
        !construct->isAncestor(use->get().getParentBlock()->getParentOp());
  });
  for (Region &region : bounds)
    for (Operation &op : region.getOps())
      isFixed &= !usesDistributed(&op) &&
                 llvm::all_of(op.getRegions(), std::mem_fn(&Region::empty));
  return isFixed;
}

/// Emits a DO loop over `index` around a copy of `construct`, in which that
/// index takes only the loop's value.
static fir::DoLoopOp emitLoopOver(Emitter &emitter, hlfir::ForallOp index,
                                  Operation *construct) {
  Location loc = emitter.loc;
  Type type = index.getForallIndexValue().getType();
  Value one = emitter.createIntegerConstant(loc, type, 1);
  auto evaluate = [&](Region &region) {
    IRMapping mapping;
    if (region.empty())
      return emitter.toIndex(one);
    for (Operation &op : region.front().without_terminator())
      emitter.clone(op, mapping);
    return emitter.toIndex(
        mapping.lookupOrDefault(region.front().back().getOperand(0)));
  };
  Value lower = evaluate(index.getLbRegion());
  Value upper = evaluate(index.getUbRegion());
  Value step = evaluate(index.getStepRegion());
  Value variable =
      hlfir::DeclareOp::create(emitter, loc, emitter.allocate(type), ".index")
          .getBase();
  auto loop = fir::DoLoopOp::create(
      emitter, loc, lower, upper, step, /*unordered=*/false,
      /*finalCountValue=*/false, emitter.createConvert(loc, type, lower));
  emitter.setInsertionPointToStart(loop.getBody());
  Value current = loop.getRegionIterArgs().front();
  fir::StoreOp::create(emitter, loc, current, variable);
  IRMapping mapping;
  emitter.clone(*construct, mapping);
  Value next = arith::AddIOp::create(emitter, loc, current,
                                     emitter.createConvert(loc, type, step));
  fir::ResultOp::create(emitter, loc, next);

  auto copy = cast<hlfir::ForallOp>(mapping.lookup(index.getOperation()));
  for (Region *bound : {&copy.getLbRegion(), &copy.getUbRegion()})
    bound->front().back().setOperand(0, one);
  for (Operation *name :
       llvm::to_vector(copy.getForallIndexValue().getUsers())) {
    cast<hlfir::ForallIndexOp>(name).replaceAllUsesWith(variable);
    name->erase();
  }
  return loop;
}

LogicalResult fortran::runOnOwners(Program &program, hlfir::ForallOp forall) {
  for (hlfir::ForallOp index = forall; index;) {
    if (hasFixedBounds(index, forall)) {
      Operation *before = forall->getPrevNode();
      Emitter emitter(program, forall);
      fir::DoLoopOp loop = emitLoopOver(emitter, index, forall);
      loop->setAttr(kNoReplicasAttrName, emitter.getUnitAttr());
      if (runOnOwners(program, loop)) {
        forall.erase();
        return success();
      }
      while (forall->getPrevNode() != before)
        forall->getPrevNode()->erase();
    }
    // An index must enclose all statements of the construct.
    auto statements = llvm::filter_to_vector(
        llvm::make_pointer_range(index.getBody().front()),
        [](Operation *op) { return op->getNumRegions() != 0; });
    index = statements.size() == 1 ? dyn_cast<hlfir::ForallOp>(statements[0])
                                   : nullptr;
  }
  return failure();
}
