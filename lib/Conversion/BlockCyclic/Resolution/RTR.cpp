//===- RTR.cpp - Run-time resolution --------------------------------------===//
//
// Every processor tests every iteration.
//
//===----------------------------------------------------------------------===//

#include "../Strategy.h"

using namespace hpf;
using namespace hpf::blockcyclic;

namespace {

struct OwnerTest : Enumerator {
  using Enumerator::Enumerator;

  void loop(IndexRange range, Body body) override {
    const SectionValues &own = ownership.own;
    emitter.forLoop(range, [&](Index iteration) {
      emitter.ifThen(isEqual(own.owner(iteration), ownership.processor), [&] {
        body(Run::ofElement(ownership, iteration, own.address(iteration)));
      });
    });
  }
};

} // namespace

const Strategy blockcyclic::rtrStrategy{"rtr", runtime::Order::Ascending,
                                        prepare<OwnerTest>};
