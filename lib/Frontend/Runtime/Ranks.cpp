//===- Ranks.cpp - Act on one rank, and tell the others -------------------===//

#include "Ranks.h"

#include "Context.h"

#include <cstring>
#include <utility>

using namespace hpf;
using namespace hpf::fortran;

/// Larger regions travel by themselves, and scattered elements in pieces of
/// this size.
static constexpr size_t kPackedBytes = 1 << 16;

static thread_local int64_t localDepth = 0;

LocalScope::LocalScope() { ++localDepth; }
LocalScope::~LocalScope() { --localDepth; }

bool fortran::isAlone() {
  return localDepth > 0 || !runtime::Context::current ||
         runtime::Context::current->getNumRanks() == 1;
}

bool fortran::isSpeaker() {
  return isAlone() || runtime::Context::current->getRank() == 0;
}

static void broadcast(void *data, size_t bytes) {
  constexpr size_t kMaxMessageBytes = 1 << 30;
  for (size_t done = 0; done < bytes; done += kMaxMessageBytes)
    runtime::Context::current->transport->broadcast(
        0, static_cast<char *>(data) + done,
        std::min(bytes - done, kMaxMessageBytes));
}

static void shareRegions(std::span<const Region> regions) {
  size_t bytes = 0;
  for (const Region &region : regions)
    bytes += region.bytes;
  if (regions.size() == 1 || bytes > kPackedBytes) {
    for (const Region &region : regions)
      broadcast(region.data, region.bytes);
    return;
  }
  std::vector<char> packed;
  for (const Region &region : regions)
    packed.insert(packed.end(), static_cast<char *>(region.data),
                  static_cast<char *>(region.data) + region.bytes);
  broadcast(packed.data(), bytes);
  const char *next = packed.data();
  for (const Region &region : regions) {
    std::copy_n(next, region.bytes, static_cast<char *>(region.data));
    next += region.bytes;
  }
}

void fortran::share(std::initializer_list<Region> regions) {
  if (!isAlone())
    shareRegions(regions);
}

void fortran::share(const Descriptor *descriptor) {
  if (isAlone() || !descriptor)
    return;
  Elements elements(*descriptor);
  if (!elements.first)
    return;
  // The leading dimensions without holes form one run.
  size_t runBytes = elements.bytesOfEach;
  std::span outer = elements.dimensions;
  for (; !outer.empty() && std::cmp_equal(outer[0].strideBytes, runBytes);
       outer = outer.subspan(1))
    runBytes *= outer[0].extent;
  int64_t runs = 1;
  for (auto [extent, _] : outer)
    runs *= extent;

  std::vector<Region> regions;
  for (int64_t run = 0; run < runs; ++run) {
    char *address = elements.first;
    int64_t rest = run;
    for (auto [extent, strideBytes] : outer) {
      address += rest % extent * strideBytes;
      rest /= extent;
    }
    regions.emplace_back(address, runBytes);
    if (run + 1 == runs || (regions.size() + 1) * runBytes > kPackedBytes) {
      shareRegions(regions);
      regions.clear();
    }
  }
}

extern "C" {

void hpfFortranEnterLocal() { ++localDepth; }

void hpfFortranLeaveLocal() {
  --localDepth;
  shareRandomState();
}

/// The arrangement of the ranks has one dimension.
int32_t hpfFortranProcessorCount(const int32_t * /*dimension*/) {
  return runtime::Context::getCurrent().getNumRanks();
}

int32_t hpfFortranMyProcessor() {
  return runtime::Context::getCurrent().getRank();
}
}
