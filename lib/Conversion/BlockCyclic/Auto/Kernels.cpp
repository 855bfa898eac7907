//===- Kernels.cpp - The vector kernels that execute lines ----------------===//
//
// A kernel interprets the programs of hpf/Layout/Instructions.h. Each of their
// instructions is a loop without branches, so the dispatch costs little, and a
// single kernel serves every rank, mapping and section of an element size.
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"

#include "hpf/Layout/Instructions.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;
using namespace hpf::layout;

template <typename Record>
constexpr int64_t kBytes = sizeof(Record);

namespace {
/// Where the interpreter stands.
struct Machine {
  static Machine from(Emitter::State state) {
    return {state[0], state[1], state[2], state[3]};
  }
  Emitter::Indices toState() const { return {line, next, target, lap}; }

  Index line;
  /// The next instruction, or 0 after the last line.
  Index next;
  Index target;
  Index lap;
};

class KernelBuilder {
public:
  KernelBuilder(Emitter &emitter, int64_t elementBytes, int64_t vectorBytes)
      : emitter(emitter), vectorBytes(vectorBytes), elementBytes(elementBytes),
        laneType(emitter.getIntegerType(8 * laneBytesOf(elementBytes))),
        vectorType(lanesOf(vectorBytes)), elementType(lanesOf(elementBytes)) {}

  /// Makes it a kernel that stores `value` instead of reading sources.
  void fillWith(Value value);

  void emit(Index lines);

private:
  using Handler = std::function<Machine(const Machine &)>;

  VectorType lanesOf(int64_t bytes) const {
    return VectorType::get(8 * bytes / laneType.getWidth(), laneType);
  }
  bool fills() const { return fillVector != nullptr; }
  SmallVector<std::pair<Opcode, Handler>> listHandlers();

  Machine startLine(Index line);
  Machine repeat(const Machine &machine);
  Machine prefetchSources(const Machine &machine);
  Machine copyRuns(const Machine &machine, Store store);
  Machine copyStrided(const Machine &machine);
  Machine copySingles(const Machine &machine);
  Machine copyWindows(const Machine &machine, Store store, int64_t picks);
  Machine transpose(const Machine &machine, Store store);

  Machine forEachEntry(const Machine &machine, Operand entryBytes,
                       function_ref<void(Index entry)> body,
                       int64_t unroll = 1);
  Words slotOf(const Machine &machine, Index source);
  /// The address that the `Source` at `source` names; 0 in a fill.
  Index locate(const Machine &machine, Index source);

  Value load(Index address, VectorType type);
  /// Loads, or in a fill gives its value.
  Value read(Index address, VectorType type);
  void write(Value lanes, Index address, Store store = Store::Whole);
  void writeMasked(Value lanes, Index address, Index mask);
  void prefetch(Index address);
  Value splat(int64_t value);
  Value pick(const Machine &machine, Index entry, Value earlier);
  void transposeSquare(MutableArrayRef<Value> rows);

  Emitter &emitter;
  int64_t vectorBytes;
  int64_t elementBytes;
  IntegerType laneType;
  VectorType vectorType;
  VectorType elementType;
  Value fillVector;
  Value fillElement;
};
} // namespace

//===----------------------------------------------------------------------===//
// Vectors
//===----------------------------------------------------------------------===//

Value KernelBuilder::load(Index address, VectorType type) {
  Value memory = emitter.memory(address, laneType);
  return vector::LoadOp::create(emitter, type, memory,
                                Value(emitter.constant(0)));
}

Value KernelBuilder::read(Index address, VectorType type) {
  if (!fills())
    return load(address, type);
  return type == elementType ? fillElement : fillVector;
}

void KernelBuilder::write(Value lanes, Index address, Store store) {
  Value memory = emitter.memory(address, laneType);
  auto op = vector::StoreOp::create(emitter, lanes, memory,
                                    Value(emitter.constant(0)));
  if (store == Store::Streamed) {
    op.setNontemporal(true);
    op.setAlignment(op.getVectorType().getNumElements() * laneType.getWidth() /
                    8);
  }
}

void KernelBuilder::writeMasked(Value lanes, Index address, Index mask) {
  int64_t count = vectorType.getNumElements();
  auto bitsType = emitter.getIntegerType(count);
  Value bits = emitter.createOrFold<arith::IndexCastOp>(bitsType, Value(mask));
  bits =
      vector::BroadcastOp::create(emitter, VectorType::get(1, bitsType), bits);
  Value flags = vector::BitCastOp::create(
      emitter, VectorType::get(count, emitter.getI1Type()), bits);
  if (vectorBytes == kMaxVectorBytes) {
    Value memory = emitter.memory(address, laneType);
    vector::MaskedStoreOp::create(emitter, memory, Value(emitter.constant(0)),
                                  flags, lanes);
    return;
  }
  Value old = load(address, vectorType);
  write(arith::SelectOp::create(emitter, flags, lanes, old), address);
}

void KernelBuilder::prefetch(Index address) {
  constexpr uint32_t kIntoFirstCache = 3;
  Value memory = emitter.memory(address, laneType);
  memref::PrefetchOp::create(emitter, memory, Value(emitter.constant(0)),
                             /*isWrite=*/false, kIntoFirstCache,
                             /*isDataCache=*/true);
}

Value KernelBuilder::splat(int64_t value) {
  return arith::ConstantOp::create(
      emitter, DenseElementsAttr::get(vectorType,
                                      emitter.getIntegerAttr(laneType, value)));
}

/// Returns `earlier`, which may be null, with the lanes of one more `Pick`.
Value KernelBuilder::pick(const Machine &machine, Index entry, Value earlier) {
  Value source = load(locate(machine, entry), vectorType);
  Value control = load(Words(entry).field(offsetof(Pick, control)), vectorType);

  // vector.shuffle takes constants only. LLVM turns this into one permute.
  int64_t count = vectorType.getNumElements();
  Value positions = arith::AndIOp::create(emitter, control, splat(count - 1));
  SmallVector<Value> lanes;
  for (int64_t lane : llvm::seq(count)) {
    Value position = vector::ExtractOp::create(emitter, positions, lane);
    position =
        arith::IndexCastUIOp::create(emitter, emitter.getIndexType(), position);
    lanes.push_back(vector::ExtractOp::create(emitter, source, position));
  }
  Value permuted = vector::FromElementsOp::create(emitter, vectorType, lanes);
  if (!earlier)
    return permuted;
  Value isTaken = arith::CmpIOp::create(emitter, arith::CmpIPredicate::slt,
                                        control, splat(0));
  return arith::SelectOp::create(emitter, isTaken, permuted, earlier);
}

/// Swaps ever larger blocks across the diagonal, since that takes one
/// instruction for each row even where permutes cannot cross 16 bytes.
void KernelBuilder::transposeSquare(MutableArrayRef<Value> rows) {
  int64_t elementLanes = elementType.getNumElements();
  int64_t lanes = std::ssize(rows) * elementLanes;
  for (int64_t block = 1; block < std::ssize(rows); block *= 2) {
    int64_t width = block * elementLanes;
    SmallVector<int64_t> upper;
    SmallVector<int64_t> lower;
    for (int64_t lane : llvm::seq(lanes)) {
      upper.push_back(lane & width ? lanes + lane - width : lane);
      lower.push_back(upper.back() + width);
    }
    for (int64_t row : llvm::seq(std::ssize(rows))) {
      if (row & block)
        continue;
      Value first = rows[row];
      Value second = rows[row + block];
      rows[row] = vector::ShuffleOp::create(emitter, first, second, upper);
      rows[row + block] =
          vector::ShuffleOp::create(emitter, first, second, lower);
    }
  }
}

void KernelBuilder::fillWith(Value value) {
  // Memory gives the lanes of any type: i1, f80 or a complex number.
  auto bytes = memref::AllocaOp::create(
      emitter, MemRefType::get(elementBytes, emitter.getI8Type()),
      emitter.getI64IntegerAttr(kMaxVectorBytes));
  Value zero = emitter.constant(0);
  auto view = [&](Type type, int64_t count) -> Value {
    return memref::ViewOp::create(emitter, MemRefType::get(count, type), bytes,
                                  zero, ValueRange());
  };
  memref::StoreOp::create(emitter, value, view(value.getType(), 1), zero);
  int64_t count = elementType.getNumElements();
  fillElement =
      vector::LoadOp::create(emitter, elementType, view(laneType, count), zero);
  auto repeated =
      llvm::map_to_vector(llvm::seq(vectorType.getNumElements()),
                          [&](int64_t lane) { return lane % count; });
  fillVector =
      vector::ShuffleOp::create(emitter, fillElement, fillElement, repeated);
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

Words KernelBuilder::slotOf(const Machine &machine, Index source) {
  Index slot = Words(source).field(offsetof(Source, slot));
  return Words(machine.line + kBytes<Line>).from(slot);
}

Index KernelBuilder::locate(const Machine &machine, Index source) {
  if (fills())
    return emitter.constant(0);
  Index pointer = slotOf(machine, source)[0];
  return pointer + Words(source).field(offsetof(Source, offset));
}

/// Emits a loop over the addresses from `begin` up to `end`, and returns the
/// one at which it stops.
static Index forAddresses(Index begin, Index end, Operand step,
                          function_ref<void(Index)> body) {
  return begin.getEmitter().whileLoop(
      begin, [&](Emitter::State address) { return address[0] < end; },
      [&](Emitter::State address) {
        body(address[0]);
        return Emitter::Indices{address[0] + step};
      })[0];
}

/// The same, `unroll` addresses a trip. A loop with one store takes two cycles
/// a trip, and LLVM does not unroll these.
static void forAddresses(Index begin, Index end, Index step, int64_t unroll,
                         function_ref<void(Index)> body) {
  if (unroll > 1)
    begin = forAddresses(begin, end - step * (unroll - 1), step * unroll,
                         [&](Index address) {
                           for (int64_t copy : llvm::seq(unroll))
                             body(address + step * copy);
                         });
  forAddresses(begin, end, step, body);
}

Machine KernelBuilder::forEachEntry(const Machine &machine, Operand entryBytes,
                                    function_ref<void(Index)> body,
                                    int64_t unroll) {
  Index count = Words(machine.next).field(offsetof(Instruction, count));
  Index first = machine.next + kBytes<Instruction>;
  Machine after = machine;
  after.next = first + count * entryBytes;
  forAddresses(first, after.next, entryBytes.get(emitter), unroll, body);
  return after;
}

Machine KernelBuilder::startLine(Index line) {
  Words words(line);
  return {line, words.field(offsetof(Line, program)),
          words.field(offsetof(Line, target)), emitter.constant(0)};
}

Machine KernelBuilder::repeat(const Machine &machine) {
  Words lap(machine.next + kBytes<Instruction>);
  Index lapsDone = machine.lap + 1;
  Value goesOn = lapsDone < lap.field(offsetof(Lap, laps));
  Index advances = emitter.select(goesOn, 1, -machine.lap);

  Index count = Words(machine.next).field(offsetof(Instruction, count));
  Index first = machine.next + (kBytes<Instruction> + kBytes<Lap>);
  Index end = first + count * kBytes<Source>;
  if (!fills())
    forAddresses(first, end, kBytes<Source>, [&](Index source) {
      Words slot = slotOf(machine, source);
      Index advance = Words(source).field(offsetof(Source, offset)) * advances;
      slot.setField(0, slot[0] + advance);
    });

  Index loopStart = machine.next - lap.field(offsetof(Lap, loopBytes));
  Index advance = lap.field(offsetof(Lap, targetAdvance)) * advances;
  return {machine.line, emitter.select(goesOn, loopStart, end),
          machine.target + advance, emitter.select(goesOn, lapsDone, 0)};
}

Machine KernelBuilder::prefetchSources(const Machine &machine) {
  Machine later = machine;
  later.line =
      machine.line + Words(machine.next).field(offsetof(Instruction, argument));
  return forEachEntry(machine, kBytes<Source>,
                      [&](Index source) { prefetch(locate(later, source)); });
}

Machine KernelBuilder::copyRuns(const Machine &machine, Store store) {
  int64_t entryBytes = kBytes<Run> + (fills() ? 0 : kBytes<Source>);
  return forEachEntry(machine, entryBytes, [&](Index entry) {
    Index target = machine.target + Words(entry).field(offsetof(Run, target));
    Index last = Words(entry).field(offsetof(Run, bytes)) - vectorBytes;
    Index source = locate(machine, entry + kBytes<Run>);
    auto copyVector = [&](Index offset) {
      Value lanes = read(source + offset, vectorType);
      write(lanes, target + offset, store);
    };
    Index rest = emitter.constant(0);
    if (!fills())
      rest = forAddresses(
          rest, last - kPrefetchBytes, kCacheLineBytes, [&](Index offset) {
            prefetch(source + offset + kPrefetchBytes);
            for (int64_t part = 0; part < kCacheLineBytes; part += vectorBytes)
              copyVector(offset + part);
          });
    forAddresses(rest, last, emitter.constant(vectorBytes),
                 store == Store::Streamed ? 1 : 4, copyVector);
    // It may overlap the one before, which saves a loop over the remainder.
    copyVector(last);
  });
}

Machine KernelBuilder::copyStrided(const Machine &machine) {
  int64_t entryBytes = kBytes<Strided> + (fills() ? 0 : kBytes<StridedSource>);
  return forEachEntry(machine, entryBytes, [&](Index entry) {
    Words words(entry);
    Index target = machine.target + words.field(offsetof(Strided, target));
    Index targetStep = words.field(offsetof(Strided, targetStep));
    Index source = locate(machine, entry + kBytes<Strided>);
    Index sourceStep =
        fills() ? emitter.constant(0)
                : words.field(sizeof(Strided) + offsetof(StridedSource, step));
    Index count = words.field(offsetof(Strided, count));
    emitter.forLoop({emitter.constant(0), count}, [&](Index element) {
      Value lanes = read(source + sourceStep * element, elementType);
      write(lanes, target + targetStep * element);
    });
  });
}

Machine KernelBuilder::copySingles(const Machine &machine) {
  int64_t entryBytes = kBytes<Single> + (fills() ? 0 : kBytes<Source>);
  return forEachEntry(machine, entryBytes, [&](Index entry) {
    Value lanes = read(locate(machine, entry + kBytes<Single>), elementType);
    write(lanes, machine.target + Words(entry).field(offsetof(Single, target)));
  });
}

Machine KernelBuilder::copyWindows(const Machine &machine, Store store,
                                   int64_t picks) {
  Index count =
      picks <= kMaxUnrolledPicks
          ? emitter.constant(picks)
          : Words(machine.next).field(offsetof(Instruction, argument));
  Index entryBytes = count * kBytes<Pick> + kBytes<Window>;
  auto copyWindow = [&](Index entry) {
    Index first = entry + kBytes<Window>;
    Value lanes = fillVector;
    for (int64_t index : llvm::seq(std::min(picks, kMaxUnrolledPicks)))
      lanes = pick(machine, first + index * kBytes<Pick>, lanes);
    if (picks > kMaxUnrolledPicks) {
      Value begin = emitter.constant(kMaxUnrolledPicks);
      Value step = emitter.constant(1);
      auto body = [&](OpBuilder &, Location, Value index, ValueRange earlier) {
        Index next = first + Index(emitter, index) * kBytes<Pick>;
        scf::YieldOp::create(emitter, pick(machine, next, earlier[0]));
      };
      lanes = scf::ForOp::create(emitter, begin, count, step, lanes, body)
                  .getResult(0);
    }

    Words words(entry);
    Index target = machine.target + words.field(offsetof(Window, target));
    if (store == Store::Masked)
      writeMasked(lanes, target, words.field(offsetof(Window, mask)));
    else
      write(lanes, target, store);
  };
  int64_t unroll = store == Store::Streamed || picks > 1 ? 1 : 4 >> picks;
  return forEachEntry(machine, entryBytes, copyWindow, unroll);
}

Machine KernelBuilder::transpose(const Machine &machine, Store store) {
  int64_t side = squareSideOf(elementBytes, vectorBytes);
  // The last square may overlap the one before.
  auto forSquares = [&](Index count, function_ref<void(Index)> body) {
    forAddresses(emitter.constant(0), count, side,
                 [&](Index first) { body(min(first, count - side)); });
  };
  return forEachEntry(machine, kBytes<Transposition>, [&](Index entry) {
    Words words(entry);
    Index sources = words.field(offsetof(Transposition, source));
    Index rows = words.field(offsetof(Transposition, rows));
    Index sourcePitch = words.field(offsetof(Transposition, sourcePitch));
    Index targetPitch = words.field(offsetof(Transposition, targetPitch));
    forSquares(
        words.field(offsetof(Transposition, columns)), [&](Index column) {
          forSquares(rows, [&](Index row) {
            Index source = sources + row * sourcePitch + column * elementBytes;
            auto square =
                llvm::map_to_vector(llvm::seq(side), [&](int64_t index) {
                  return load(source + sourcePitch * index,
                              lanesOf(side * elementBytes));
                });
            transposeSquare(square);
            Index target =
                machine.target + column * targetPitch + row * elementBytes;
            for (int64_t index : llvm::seq(side)) {
              if (store != Store::Streamed)
                prefetch(target + targetPitch * (index + side));
              write(square[index], target + targetPitch * index, store);
            }
          });
        });
  });
}

SmallVector<std::pair<Opcode, KernelBuilder::Handler>>
KernelBuilder::listHandlers() {
  auto bind = [this](auto method, auto... arguments) -> Handler {
    return [=, this](const Machine &machine) {
      return (this->*method)(machine, arguments...);
    };
  };
  SmallVector<std::pair<Opcode, Handler>> handlers = {
      {Opcode::Repeat, bind(&KernelBuilder::repeat)},
      {Opcode::Strided, bind(&KernelBuilder::copyStrided)},
      {Opcode::Singles, bind(&KernelBuilder::copySingles)}};
  if (!fitsWindows(elementBytes, vectorBytes))
    return handlers;

  if (!fills()) {
    handlers.emplace_back(Opcode::Prefetch,
                          bind(&KernelBuilder::prefetchSources));
    handlers.emplace_back(Opcode::Transpositions,
                          bind(&KernelBuilder::transpose, Store::Whole));
    handlers.emplace_back(Opcode::StreamedTranspositions,
                          bind(&KernelBuilder::transpose, Store::Streamed));
  }
  handlers.emplace_back(Opcode::Runs,
                        bind(&KernelBuilder::copyRuns, Store::Whole));
  handlers.emplace_back(Opcode::StreamedRuns,
                        bind(&KernelBuilder::copyRuns, Store::Streamed));
  auto pickCounts = fills() ? llvm::seq<int64_t>(0, 1)
                            : llvm::seq<int64_t>(1, kMaxUnrolledPicks + 2);
  for (Store store : {Store::Whole, Store::Masked, Store::Streamed})
    for (int64_t picks : pickCounts)
      handlers.emplace_back(windowOpcode(store, picks),
                            bind(&KernelBuilder::copyWindows, store, picks));
  return handlers;
}

void KernelBuilder::emit(Index lines) {
  auto handlers = listHandlers();
  auto opcodes = llvm::map_to_vector(handlers, [](const auto &handler) {
    return static_cast<int64_t>(handler.first);
  });
  auto runInstruction = [&](Emitter::State state) {
    Machine machine = Machine::from(state);
    Words instruction(machine.next);
    Value opcode = instruction.field(offsetof(Instruction, opcode));
    auto dispatch = scf::IndexSwitchOp::create(
        emitter, SmallVector<Type>(state.size(), emitter.getIndexType()),
        opcode, opcodes, opcodes.size());

    auto emitCase = [&](Region &region, const Handler &handler) {
      OpBuilder::InsertionGuard guard(emitter);
      emitter.createBlock(&region);
      scf::YieldOp::create(
          emitter, llvm::to_vector_of<Value>(handler(machine).toState()));
    };
    for (auto [region, handler] :
         llvm::zip(dispatch.getCaseRegions(), handlers))
      emitCase(region, handler.second);
    emitCase(dispatch.getDefaultRegion(), [&](const Machine &) {
      Index slots = instruction.field(offsetof(Instruction, count));
      return startLine(machine.line + kBytes<Line> + slots * kWordBytes);
    });
    return llvm::map_to_vector(dispatch.getResults(), [&](Value result) {
      return Index(emitter, result);
    });
  };
  emitter.whileLoop(
      startLine(lines).toState(),
      [](Emitter::State state) {
        return isUnequal(Machine::from(state).next, 0);
      },
      runInstruction);
}

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

/// `valueType` is null for a kernel that moves.
static func::FuncOp getKernel(Emitter &caller, const std::string &name,
                              Type valueType, int64_t elementBytes,
                              int64_t vectorBytes) {
  SymbolTable &symbols = caller.getSymbols();
  if (auto kernel = symbols.lookup<func::FuncOp>(name))
    return kernel;

  SmallVector<Type> arguments = {caller.getI64Type()};
  if (valueType)
    arguments.push_back(valueType);
  Location location = caller.getUnknownLoc();
  auto kernel = func::FuncOp::create(location, name,
                                     caller.getFunctionType(arguments, {}));
  kernel.setPrivate();
  kernel.setNoInline(true);
  symbols.insert(kernel);

  auto builder = OpBuilder::atBlockEnd(kernel.addEntryBlock());
  Emitter emitter(func::ReturnOp::create(builder, location), symbols);
  KernelBuilder body(emitter, elementBytes, vectorBytes);
  if (valueType)
    body.fillWith(kernel.getArgument(1));
  body.emit(emitter.index(kernel.getArgument(0)));
  return kernel;
}

func::FuncOp blockcyclic::getMoveKernel(Emitter &caller, int64_t elementBytes,
                                        int64_t vectorBytes) {
  return getKernel(caller,
                   llvm::formatv("hpf.move.{0}.{1}", elementBytes, vectorBytes),
                   nullptr, elementBytes, vectorBytes);
}

func::FuncOp blockcyclic::getFillKernel(Emitter &caller, ArrayType array,
                                        int64_t vectorBytes) {
  Type type = array.getElementType();
  return getKernel(caller, llvm::formatv("hpf.fill.{0}.{1}", type, vectorBytes),
                   type, array.getElementBytes(), vectorBytes);
}
