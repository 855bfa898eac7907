//===- Computation.h - An elementwise statement while it runs ---*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_COMPUTE_COMPUTATION_H
#define HPF_LIB_RUNTIME_COMPUTE_COMPUTATION_H

#include "../Buffers.h"
#include "../Transport.h"
#include "ComputePlan.h"

#include <bitset>

namespace hpf::runtime {

class Computation {
public:
  explicit Computation(Context &context) : context(context) {}

  /// Returns false if there are no steps.
  bool begin(const char *site, const ComputeRequest &request);

  const ComputeStep *nextStep();

private:
  /// What `nextStep` tries next.
  enum class Phase : uint8_t {
    OnlyBox,
    Fetch,
    Evaluate,
    Merge,
    Deliver,
    Advance,
    End
  };

  struct alignas(64) CacheLine {
    char bytes[64];
  };

  /// Records `words`, and returns whether they were probably recorded before.
  bool recurs(PlanCache::Key words);
  /// The target, if there is one.
  const ComputeOperand &getWritten() const {
    return request
        ->operands[request->partialBytes == 0 ? 0 : request->operandCount - 1];
  }
  PlanCache::Key makeKey();
  ComputePlan *findPlan();
  char *allocate(int64_t bytes);
  void locateOperands();

  void startRound();
  bool nextRound();
  bool fetch();

  void startOnlyBox();
  void startNest();
  bool firstBox();
  bool nextBox();

  void allocateResults();
  /// Gives this rank's block the identity, and returns it.
  char *clearPartials();
  void startResults();
  bool completesResults() const;
  void swapPartials();
  void gatherPartials();
  void prepareMerge();

  const ComputeStep *present(ComputeStep::Action action, Phase next);
  void end();

  Context &context;
  const char *site = nullptr;
  const ComputeRequest *request = nullptr;
  ComputePlan *plan = nullptr;
  std::vector<int64_t> key;
  std::vector<int64_t> shifts;
  /// Owns `plan` if the cache does not.
  std::unique_ptr<ComputePlan> passingPlan;
  /// The hashes of recent keys.
  std::bitset<size_t{1} << 15> seen;
  size_t seenCount = 0;
  ComputeStep step;
  Phase phase = Phase::Advance;

  /// For each operand, its array or a copy that the target cannot change.
  std::vector<Array *> arrays;
  std::vector<std::unique_ptr<Array>> copies;
  Buffers buffers;
  std::vector<std::shared_ptr<char>> memory;
  /// The start of each of the plan's buffers for inputs, and of the others.
  std::vector<char *> inputMemory;
  char *resultMemory = nullptr;
  /// A block of `partialBytes` for each peer.
  char *partials = nullptr;
  int64_t partialBytes = 0;
  /// Holds them if the reduction has no target.
  std::vector<CacheLine> scalarPartials;
  std::array<layout::Stream, 2> mergeStreams;
  std::unique_ptr<Transfers> transfers;

  /// How many of the loops over rounds have just moved.
  size_t movedLoops = 0;
  bool isFirstRound = false;
  size_t nextInput = 0;
  /// For each dimension, the strip of the current nest.
  std::vector<const layout::Strip *> strips;
  std::vector<int64_t> origins;
  std::vector<layout::Stream> streams;
  int64_t evaluated = 0;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_COMPUTE_COMPUTATION_H
