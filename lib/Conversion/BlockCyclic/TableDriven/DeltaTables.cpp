//===- DeltaTables.cpp - RIACS, Rice and LSU ------------------------------===//
//
// One flat loop steps from element to element through a table of gaps. The
// three differ in how they build the table. All communicate by the RIACS
// scheme, which finds the partner of each element.
//
//===----------------------------------------------------------------------===//

#include "../Strategy.h"

#include "hpf/Layout/DeltaTable.h"
#include "hpf/Runtime/Tables.h"

using namespace hpf;
using namespace hpf::blockcyclic;
using layout::TableMethod;
using Header = layout::DeltaTable::Header;

static constexpr int64_t kHeaderWords = sizeof(Header) / kWordBytes;

namespace {

/// The calling processor's `layout::DeltaTable`.
struct Table {
  Words header;
  Words addressGaps;
  Words iterationGaps;
};

class TableWalk : public Enumerator {
public:
  TableWalk(const Ownership &ownership, const Table &table)
      : Enumerator(ownership), table(table),
        length(table.header.field(offsetof(Header, length))),
        firstAddress(table.header.field(offsetof(Header, firstAddress))) {}

  void seek(IndexRange range) override;
  void loop(IndexRange range, Body body) override;

private:
  /// The parts of the loop's state. The last is carried only where needed.
  enum Part { Address, Entry, Iteration };

  bool tracksIteration() const {
    return !ownership.spansSection || ownership.usesIteration ||
           ownership.other;
  }

  Emitter::Indices step(Emitter::State state) const;

  Table table;
  Index length;
  Index firstAddress;
  Emitter::Indices start;
  /// The iteration to stop at if that is tracked, or else the address.
  std::optional<Index> end;
};

} // namespace

Emitter::Indices TableWalk::step(Emitter::State state) const {
  Index entry = state[Entry];
  Index following = entry + 1;
  mlir::Value wraps = emitter.rarely(isEqual(following, length));
  Emitter::Indices next{state[Address] + table.addressGaps[entry],
                        emitter.select(wraps, 0, following)};
  if (tracksIteration())
    next.push_back(state[Iteration] + table.iterationGaps[entry]);
  return next;
}

void TableWalk::seek(IndexRange range) {
  const Words &header = table.header;
  start = {firstAddress, emitter.constant(0)};
  if (!tracksIteration()) {
    end = header.field(offsetof(Header, endAddress));
    return;
  }
  Index first = header.field(offsetof(Header, firstIteration));
  start.push_back(first);
  end = min(range.end, header.field(offsetof(Header, endIteration)));
  if (range.begin.is(0))
    return;

  // Whole periods are skipped at once, and the rest gap by gap.
  Index begin = min(range.begin, *end);
  Index period = header.field(offsetof(Header, iterationPeriod));
  Index periods = max(begin - first, 0) / period;
  start[Iteration] = first + periods * period;
  start[Address] =
      firstAddress + periods * header.field(offsetof(Header, addressPeriod));
  start = emitter.whileLoop(
      start, [&](Emitter::State state) { return state[Iteration] < begin; },
      [&](Emitter::State state) { return step(state); });
}

void TableWalk::loop(IndexRange, Body body) {
  emitter.whileLoop(
      start,
      [&](Emitter::State state) {
        return tracksIteration() ? state[Iteration] < *end
                                 : isUnequal(state[Address], *end);
      },
      [&](Emitter::State state) {
        Index iteration =
            tracksIteration() ? state[Iteration] : emitter.constant(0);
        // Loading the gap first keeps it from waiting for the body's store.
        Emitter::Indices next = step(state);
        body(Run::ofElement(ownership, iteration, state[Address]));
        return next;
      });
}

static std::optional<Table> foldTable(const Ownership &ownership,
                                      TableMethod method) {
  std::optional<layout::Section> section = ownership.own.getConstant();
  if (!section)
    return std::nullopt;
  int64_t processors = section->dimension.processors;
  int64_t words = kHeaderWords + 2 * layout::longestDeltaTable(*section);
  if (words * kWordBytes > kMaxConstantTableBytes / processors)
    return std::nullopt;

  std::vector<std::vector<int64_t>> headers;
  std::vector<std::vector<int64_t>> addressGaps;
  std::vector<std::vector<int64_t>> iterationGaps;
  for (int64_t processor = 0; processor < processors; ++processor) {
    layout::DeltaTable table = buildDeltaTable(*section, processor, method);
    runtime::appendWords(headers.emplace_back(), table.header);
    addressGaps.push_back(std::move(table.addressGaps));
    iterationGaps.push_back(std::move(table.iterationGaps));
  }
  auto rowOf = [&](llvm::StringRef name, const auto &rows) {
    return Words(ownership.emitter.constantTable(name, rows),
                 ownership.processor);
  };
  return Table{rowOf("hpf_table_headers", headers),
               rowOf("hpf_address_gaps", addressGaps),
               rowOf("hpf_iteration_gaps", iterationGaps)};
}

static Table requestTable(const Ownership &ownership, TableMethod method) {
  Emitter &emitter = ownership.emitter;
  Emitter::Indices section = ownership.own.getWords();
  Words header(emitter.call(
      "hpfDeltaTable",
      {ownership.statement, emitter.stackWords(section.size(), section),
       ownership.processor, emitter.constant(static_cast<int64_t>(method))}));
  Words addressGaps = header.from(kHeaderWords);
  return {header, addressGaps,
          addressGaps.from(header.field(offsetof(Header, length)))};
}

template <TableMethod Method>
static std::unique_ptr<Enumerator> prepareWalk(const Ownership &ownership) {
  std::optional<Table> folded = foldTable(ownership, Method);
  return std::make_unique<TableWalk>(
      ownership, folded ? *folded : requestTable(ownership, Method));
}

const Strategy blockcyclic::riacsStrategy{"riacs", runtime::Order::Ascending,
                                          prepareWalk<TableMethod::Sorting>};
const Strategy blockcyclic::riceStrategy{"rice", runtime::Order::Ascending,
                                         prepareWalk<TableMethod::LatticeScan>};
const Strategy blockcyclic::lsuStrategy{"lsu", runtime::Order::Ascending,
                                        prepareWalk<TableMethod::ClosedForm>};
