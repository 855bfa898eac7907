//===- Computation.cpp - An elementwise statement while it runs -----------===//

#include "Computation.h"

#include "../Context.h"
#include "../Node.h"

#include <atomic>
#include <bit>
#include <cstring>

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

using Action = ComputeStep::Action;
using Role = ComputeOperand::Role;

static int64_t toWord(const char *address) {
  return reinterpret_cast<intptr_t>(address);
}

//===----------------------------------------------------------------------===//
// Starting
//===----------------------------------------------------------------------===//

bool Computation::recurs(PlanCache::Key words) {
  size_t slot = PlanCache::hash(words) % seen.size();
  if (seen[slot])
    return true;
  if (++seenCount % (seen.size() / 8) == 0)
    seen.reset();
  seen[slot] = true;
  return false;
}

/// Whether the subscript only moves the operand within each rank's storage.
static bool onlyMoves(const Subscript &subscript, const Dimension &dimension) {
  return subscript.isScalar && dimension.processors == 1 &&
         subscript.lower >= 0 && subscript.lower < dimension.extent;
}

/// What decides whether the two select a common index, beyond their triplets.
static int64_t relate(const Subscript &input, const Subscript &target) {
  if (input.isScalar && target.isScalar)
    return input.lower == target.lower;
  return input.isScalar ? input.lower : target.lower;
}

/// Statements that differ only in such subscripts, as in a loop over columns,
/// share a plan. What those add to each operand's address goes to `shifts`.
PlanCache::Key Computation::makeKey() {
  constexpr size_t kMostWordsPerOperand = 2 + 5 * kMaxRank;
  constexpr int64_t kScalar = -1;
  constexpr int64_t kShift = -2;
  std::span operands(request->operands, request->operandCount);
  const ComputeOperand &written = getWritten();
  key.resize(std::max(key.size(), 2 + operands.size() * kMostWordsPerOperand));
  shifts.resize(std::max(shifts.size(), operands.size()));
  int64_t *word = key.data();
  *word++ = request->usedIterations;
  *word++ = request->partialBytes;
  for (auto [operand, shift] : std::views::zip(operands, shifts)) {
    const auto &array = *static_cast<const Array *>(operand.array);
    *word++ = array.context == &context ? array.layoutId : 0;
    *word++ = std::to_underlying(operand.role) |
              int64_t{array.storage == Array::Storage::Callers} << 2 |
              int64_t{&array == operands.front().array} << 3 |
              int64_t{&array == operands.back().array} << 4;
    shift = 0;
    const int64_t *axis = operand.axes;
    for (int64_t index = 0; index < array.rank; ++index) {
      const Subscript &subscript = operand.subscripts[index];
      const LocalDimension &local = array.dimensions[index];
      if (&array == written.array && &operand != &written)
        *word++ = relate(subscript, written.subscripts[index]);
      if (onlyMoves(subscript, local.layout)) {
        shift += subscript.lower * local.localStride * array.elementBytes;
        *word++ = kShift;
        continue;
      }
      *word++ = subscript.isScalar ? kScalar : *axis++;
      *word++ = subscript.lower;
      *word++ = subscript.upper;
      *word++ = subscript.stride;
    }
  }
  return {key.data(), word};
}

ComputePlan *Computation::findPlan() {
  PlanCache::Key words = makeKey();
  auto *cached = context.plans.get<ComputePlan>(words, [&] {
    passingPlan.reset();
    auto created = ComputePlan::create(site, context, *request);
    if (created)
      for (auto &[operand, offset] : created->residents)
        offset -= shifts[operand];
    // Bounds often change on each execution, as in LU. Filling the cache with
    // such plans would cost more than making them.
    if (created && created->inputs.empty() && !created->results &&
        !recurs(words))
      std::swap(created, passingPlan);
    return created;
  });
  return cached ? cached : passingPlan.get();
}

char *Computation::allocate(int64_t bytes) {
  if (bytes == 0)
    return nullptr;
  if (!memory.emplace_back(buffers.take(bytes)))
    context.failToAllocate(site, message(bytes, " bytes for operands"));
  return memory.back().get();
}

void Computation::locateOperands() {
  std::span operands(request->operands, request->operandCount);
  const ComputeOperand &target = getWritten();
  const auto &written = *static_cast<const Array *>(target.array);
  arrays.clear();
  for (const ComputeOperand &operand : operands) {
    Array *array = arrays.emplace_back(static_cast<Array *>(operand.array));
    // Only this rank knows whether two views share its memory, so the remedy
    // cannot be part of the plan.
    if (target.role != Role::Target || operand.role != Role::Input ||
        array == &written || !array->mayAlias(written) ||
        (array->data == written.data && array->layoutId == written.layoutId &&
         Access(operand).coincidesWith(Access(target))))
      continue;
    arrays.back() = copies.emplace_back(std::make_unique<Array>(*array)).get();
    arrays.back()->data = array->copySpan(allocate(array->getSpan().size()));
  }

  origins.assign(plan->streamCount, 0);
  streams.resize(plan->streamCount);
  for (auto [operand, offset] : plan->residents)
    origins[operand] = toWord(arrays[operand]->data) + offset + shifts[operand];
  inputMemory.clear();
  for (const ComputePlan::Buffer &input : plan->inputs)
    inputMemory.push_back(allocate(input.capacity * input.array->elementBytes));
}

bool Computation::begin(const char *statementSite,
                        const ComputeRequest &statementRequest) {
  context.beginStatement();
  site = statementSite;
  request = &statementRequest;
  plan = findPlan();
  if (!plan) {
    context.endStatement(site);
    return false;
  }
  ++context.nesting;
  evaluated = 0;
  phase = Phase::Deliver;
  if (plan->onlyClears)
    return true;

  if (request->partialBytes != 0)
    allocateResults();
  if (plan->onlyBox.lines != 0) {
    startOnlyBox();
    return true;
  }
  locateOperands();
  for (ComputePlan::Axis &axis : plan->axes)
    axis.seek(0);
  isFirstRound = true;
  startRound();
  return true;
}

//===----------------------------------------------------------------------===//
// Rounds
//===----------------------------------------------------------------------===//

void Computation::startRound() {
  phase = Phase::Fetch;
  nextInput = 0;
  if (request->partialBytes != 0 &&
      (isFirstRound || movedLoops > plan->reducedAxes))
    startResults();
}

bool Computation::nextRound() {
  isFirstRound = false;
  for (movedLoops = 1; movedLoops <= plan->loops.size(); ++movedLoops) {
    ComputePlan::Axis &axis = *plan->loops[movedLoops - 1];
    if (axis.round + 1 == axis.rounds.size())
      continue;
    axis.seek(axis.round + 1);
    for (ComputePlan::Axis *inner :
         std::span(plan->loops).first(movedLoops - 1))
      inner->seek(0);
    startRound();
    return true;
  }
  return false;
}

/// Prepares the step for the next input whose buffer is out of date.
bool Computation::fetch() {
  auto hasMoved = [&](std::pair<int64_t, int64_t> triplet) {
    const ComputePlan::Axis *axis = &plan->axes[triplet.second];
    return axis->rounds.size() > 1 &&
           std::ranges::contains(std::span(plan->loops).first(movedLoops),
                                 axis);
  };
  for (; nextInput < plan->inputs.size(); ++nextInput) {
    ComputePlan::Buffer &input = plan->inputs[nextInput];
    if (!isFirstRound &&
        (input.isWhole || std::ranges::none_of(input.triplets, hasMoved)))
      continue;
    Array &array = *input.array;
    origins[input.operand] = toWord(inputMemory[nextInput++]) -
                             plan->slide(input) * array.elementBytes;
    array.data = std::bit_cast<char *>(origins[input.operand]);
    step.operand = input.operand;
    step.buffer = &array;
    step.source = arrays[input.operand];
    return true;
  }
  return false;
}

//===----------------------------------------------------------------------===//
// Boxes
//===----------------------------------------------------------------------===//

void Computation::startOnlyBox() {
  Stream *only = plan->onlyStreams.data();
  for (auto [operand, offset] : plan->residents)
    only[operand].start = toWord(request->operands[operand].array->data) +
                          offset + shifts[operand];
  if (request->partialBytes != 0)
    only[request->operandCount].start = toWord(clearPartials());
  step.box = plan->onlyBox;
  phase = Phase::OnlyBox;
}

void Computation::startNest() {
  if (!plan->keepsNest)
    plan->nest.assign(strips, plan->streamCount);
  plan->nest.start(origins, streams);
  step.box = plan->makeBox(streams.data());
}

bool Computation::firstBox() {
  if (!plan->takesPart)
    return false;
  strips.clear();
  bool isSingle = true;
  for (const ComputePlan::Axis &axis : plan->axes) {
    if (axis.strips.empty())
      return false;
    strips.push_back(axis.strips.data());
    isSingle &= axis.strips.size() == 1 && axis.rounds.size() == 1;
  }
  startNest();
  plan->keepsNest = isSingle;
  return true;
}

bool Computation::nextBox() {
  if (plan->nest.advance(streams))
    return true;
  for (size_t index = 0; index < strips.size(); ++index) {
    const std::vector<Strip> &all = plan->axes[index].strips;
    if (strips[index]++ != &all.back()) {
      startNest();
      return true;
    }
    strips[index] = all.data();
  }
  return false;
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

void Computation::allocateResults() {
  int64_t peers = std::ssize(plan->peers);
  if (plan->results) {
    int64_t count = plan->results->capacity;
    partialBytes = count * request->partialBytes;
    partials = allocate(partialBytes * peers);
    resultMemory = allocate(count * plan->results->array->elementBytes);
    return;
  }
  partialBytes = request->partialBytes;
  scalarPartials.resize(std::max<size_t>(
      scalarPartials.size(), partialBytes * peers / sizeof(CacheLine) + 1));
  partials = scalarPartials.front().bytes;
  resultMemory = request->identity;
}

char *Computation::clearPartials() {
  char *own = partials + plan->ownPeer * partialBytes;
  std::memcpy(own, request->identity, request->partialBytes);
  for (int64_t done = request->partialBytes; done < partialBytes; done *= 2)
    std::memcpy(own + done, own, std::min(done, partialBytes - done));
  return own;
}

void Computation::startResults() {
  int64_t skipped = 0;
  size_t stream = request->operandCount;
  if (plan->results) {
    Array &array = *plan->results->array;
    skipped = plan->slide(*plan->results);
    array.data = std::bit_cast<char *>(toWord(resultMemory) -
                                       skipped * array.elementBytes);
    stream = plan->results->operand;
  }
  if (!plan->peers.empty())
    origins[stream] = toWord(clearPartials()) - skipped * request->partialBytes;
}

bool Computation::completesResults() const {
  return request->partialBytes != 0 &&
         std::ranges::all_of(std::span(plan->loops).first(plan->reducedAxes),
                             [](const ComputePlan::Axis *axis) {
                               return axis->round + 1 == axis->rounds.size();
                             });
}

void Computation::swapPartials() {
  Node &node = *context.transport->getNode();
  auto forEachOther = [&](auto visit) {
    for (int64_t peer = 0; peer < std::ssize(plan->members); ++peer)
      if (peer != plan->ownPeer)
        visit(plan->members[peer], partials + peer * partialBytes);
  };
  forEachOther([&](int64_t member, char *) {
    node.postNote(member, partials + plan->ownPeer * partialBytes,
                  partialBytes);
  });
  forEachOther([&](int64_t member, char *block) {
    context.transport->takeNote(member, block, partialBytes);
    context.meter.costs.bytes += partialBytes;
  });
}

/// Each peer starts with its own block, and each pass doubles what it has.
void Computation::gatherPartials() {
  Meter::Scope scope(context.meter, &HpfCosts::communication);
  if (!plan->members.empty() && partialBytes <= Node::kNoteBytes)
    return swapPartials();
  if (!transfers)
    transfers = context.transport->makeTransfers();
  int64_t peers = std::ssize(plan->peers);
  for (int64_t have = 1; have < peers; have *= 2) {
    int64_t count = std::min(have, peers - have);
    auto move = [&](auto transfer, int64_t peer, int64_t first) {
      int64_t beforeWrap = std::min(count, peers - first);
      (*transfers.*transfer)(plan->peers[peer], partials + first * partialBytes,
                             beforeWrap * partialBytes);
      if (beforeWrap < count)
        (*transfers.*transfer)(plan->peers[peer], partials,
                               (count - beforeWrap) * partialBytes);
    };
    int64_t sender = (plan->ownPeer + have) % peers;
    move(&Transfers::send, floorMod(plan->ownPeer - have, peers),
         plan->ownPeer);
    move(&Transfers::receive, sender, sender);
    context.transport->wait(*transfers);
    context.meter.costs.bytes += count * partialBytes;
    context.meter.costs.messages += sender + count > peers ? 2 : 1;
  }
}

void Computation::prepareMerge() {
  if (plan->peers.size() > 1)
    gatherPartials();
  mergeStreams[0] = {toWord(resultMemory),
                     plan->results ? plan->results->array->elementBytes : 0};
  mergeStreams[1] = {toWord(partials), request->partialBytes, partialBytes};
  step.box = {plan->results ? plan->results->capacity : 1,
              std::ssize(plan->peers), 0, mergeStreams.data()};
}

//===----------------------------------------------------------------------===//
// Steps
//===----------------------------------------------------------------------===//

void Computation::end() {
  if (plan->bypassesCache)
    std::atomic_thread_fence(std::memory_order_seq_cst);
  if (!memory.empty()) {
    copies.clear();
    memory.clear();
    buffers.trim();
  }
  context.meter.costs.elements = evaluated;
  --context.nesting;
  context.endStatement(site);
}

const ComputeStep *Computation::present(Action action, Phase next) {
  if (action == Action::Evaluate)
    evaluated += step.box.count * step.box.lines;
  step.action = action;
  phase = next;
  return &step;
}

const ComputeStep *Computation::nextStep() {
  while (true) {
    switch (phase) {
    case Phase::OnlyBox:
      return present(Action::Evaluate,
                     request->partialBytes == 0 ? Phase::End : Phase::Merge);
    case Phase::Fetch:
      if (fetch())
        return present(Action::Fetch, Phase::Fetch);
      if (firstBox())
        return present(Action::Evaluate, Phase::Evaluate);
      phase = Phase::Merge;
      break;
    case Phase::Evaluate:
      if (nextBox())
        return present(Action::Evaluate, Phase::Evaluate);
      [[fallthrough]];
    case Phase::Merge:
      phase = completesResults() ? Phase::Deliver : Phase::Advance;
      if (phase == Phase::Deliver && !plan->peers.empty()) {
        prepareMerge();
        return present(Action::Merge, Phase::Deliver);
      }
      break;
    case Phase::Deliver:
      if (plan->onlyClears)
        return present(Action::Clear, Phase::Advance);
      if (plan->results) {
        step.buffer = plan->results->array.get();
        return present(Action::Deliver, Phase::Advance);
      }
      [[fallthrough]];
    case Phase::Advance:
      if (nextRound())
        break;
      [[fallthrough]];
    case Phase::End:
      end();
      return nullptr;
    }
  }
}

Computation *hpfComputeBegin(const char *site, const ComputeRequest *request) {
  Array *home = nullptr;
  for (int64_t index = request->operandCount; index-- > 0;) {
    home = Array::from(site, request->operands[index].array);
    if (!home)
      return nullptr;
  }
  Computation &computation = *home->context->computation;
  return computation.begin(site, *request) ? &computation : nullptr;
}

const ComputeStep *hpfNextComputeStep(Computation *computation) {
  return computation ? computation->nextStep() : nullptr;
}
