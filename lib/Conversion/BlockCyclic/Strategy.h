//===- Strategy.h - How a rank finds its elements ---------------*- C++ -*-===//
//
// A strategy enumerates one dimension. Nests, channels and messages are built
// around it, the same for all. docs/strategies.md shows how to add one.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_CONVERSION_BLOCKCYCLIC_STRATEGY_H
#define HPF_CONVERSION_BLOCKCYCLIC_STRATEGY_H

#include "SectionValues.h"

#include "hpf/Layout/Sets.h"
#include "hpf/Runtime/ABI.h"

namespace hpf::blockcyclic {

/// The tables of all processors together may take so much of a program.
inline constexpr int64_t kMaxConstantTableBytes = 64 * 1024;

/// What one `hpf.for_owned` asks for.
struct Ownership {
  Emitter &emitter;
  /// The address of the runtime's `Statement`.
  Index statement;
  /// The dimension of the section.
  int64_t dimension;
  SectionValues own;
  /// The rank's coordinate in `own`.
  Index processor;
  layout::Duty duty;
  /// The partners' section, unless the duty is local.
  std::optional<SectionValues> other;
  /// Whether the range is known to be all iterations.
  bool spansSection;
  /// Whether the loop's body reads the iteration.
  bool usesIteration;
};

/// The values `first + step * position`.
struct Progression {
  Index first;
  Index step;

  Index at(Index position) const { return first + step * position; }
};

/// Elements of one partner whose iterations and addresses have constant steps.
struct Run {
  using PositionBody = llvm::function_ref<void(Index position)>;

  Index length;
  Progression iterations;
  Progression addresses;
  /// 0 for local work.
  Index partner;
  /// Called only where the addresses are used, and never for local work.
  std::function<Progression()> partnerAddresses;
  /// Emits the loop over the positions, unless a plain one will do.
  std::function<void(PositionBody)> loop = nullptr;

  /// A single element, whose partner is found by division.
  static Run ofElement(const Ownership &ownership, Index iteration,
                       Index address);
};

/// Emits the loops of one `hpf.for_owned`. The constructor prepares what does
/// not depend on the range, and its ops are hoisted out of the nest.
class Enumerator {
public:
  using Body = llvm::function_ref<void(const Run &)>;

  explicit Enumerator(const Ownership &ownership)
      : ownership(ownership), emitter(ownership.emitter) {}
  virtual ~Enumerator() = default;

  /// Prepares what depends on the range. Its ops are hoisted as far as the
  /// range allows.
  virtual void seek(IndexRange range) {}

  /// Emits loops that visit each owned iteration of that range once. `body`
  /// emits the work on one run.
  virtual void loop(IndexRange range, Body body) = 0;

protected:
  const Ownership &ownership;
  Emitter &emitter;
};

template <typename ConcreteEnumerator>
std::unique_ptr<Enumerator> prepare(const Ownership &ownership) {
  return std::make_unique<ConcreteEnumerator>(ownership);
}

/// Emits the work of an `hpf.fill`, `hpf.pack` or `hpf.unpack` as a nest of
/// `hpf.for_owned`.
void expandToNest(Emitter &emitter, mlir::Operation *bulkOp,
                  int64_t vectorBytes);

struct Strategy {
  llvm::StringLiteral name;
  runtime::Order order;
  std::unique_ptr<Enumerator> (*prepare)(const Ownership &);
  void (*emitBulkOp)(Emitter &, mlir::Operation *bulkOp,
                     int64_t vectorBytes) = expandToNest;
};

#define HPF_STRATEGY(NAME) extern const Strategy NAME##Strategy;
#include "Strategies.def"

/// Replaces `op` by the loops of `strategy`. Any `hpf.for_owned` in its body
/// remains.
void lowerForOwned(Emitter &emitter, ForOwnedOp op, const Strategy &strategy);

} // namespace hpf::blockcyclic

#endif // HPF_CONVERSION_BLOCKCYCLIC_STRATEGY_H
