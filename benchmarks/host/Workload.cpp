//===- Workload.cpp - One rank's inputs and expected results --------------===//

#include "Workload.h"

#include <algorithm>

using namespace hpf::host;

/// The term of an index outside the section. It outweighs all other terms.
static constexpr int64_t kOutside = -(int64_t{1} << 56);
static constexpr uint64_t kUntouched = ~uint64_t{0};

/// Calls `use` with the storage as a span of integers of the element's size.
template <typename Use>
static void withElements(Storage storage, int64_t elementBytes, Use use) {
  if (elementBytes == sizeof(uint32_t))
    use(std::span(reinterpret_cast<uint32_t *>(storage.data()),
                  storage.size() / sizeof(uint32_t)));
  else
    use(std::span(reinterpret_cast<uint64_t *>(storage.data()),
                  storage.size() / sizeof(uint64_t)));
}

Workload::Workload(const Job &job, int64_t rank)
    : job(job), rank(rank), targetTerms(job.target.size()) {
  int64_t weight = 1;
  for (size_t dimension = 0; dimension < job.target.size(); ++dimension) {
    size_t position = job.transposes ? 1 - dimension : dimension;
    const Axis &to = job.target[position];
    const Axis &from = job.isFill() ? to : job.source[dimension];

    targetTerms[position] =
        to.getIndices(getCoordinate(job.target, rank, position));
    for (int64_t &term : targetTerms[position]) {
      int64_t iteration = (term - to.first) / to.stride;
      bool isSelected = iteration >= 0 && iteration < to.count &&
                        to.first + iteration * to.stride == term;
      term = isSelected ? (from.first + iteration * from.stride) * weight
                        : kOutside;
    }

    if (job.isFill())
      continue;
    sourceTerms.push_back(
        from.getIndices(getCoordinate(job.source, rank, dimension)));
    for (int64_t &term : sourceTerms.back())
      term *= weight;
    weight *= from.extent;
  }
}

size_t Workload::getBytes(const Terms &terms) const {
  size_t bytes = terms.empty() ? 0 : job.elementBytes;
  for (const std::vector<int64_t> &dimension : terms)
    bytes *= dimension.size();
  return bytes;
}

size_t Workload::getTargetBytes() const { return getBytes(targetTerms); }
size_t Workload::getSourceBytes() const { return getBytes(sourceTerms); }

template <typename Visit>
void Workload::forEachElement(Storage storage, const Terms &terms,
                              Visit visit) const {
  if (storage.size() != getBytes(terms))
    fail("rank " + std::to_string(rank) + " stores " +
         std::to_string(storage.size()) + " bytes instead of " +
         std::to_string(getBytes(terms)));

  withElements(storage, job.elementBytes, [&](auto elements) {
    auto next = elements.begin();
    for (size_t column = 0; next != elements.end(); ++column) {
      int64_t base = 0;
      size_t rest = column;
      for (const std::vector<int64_t> &outer : std::span(terms).subspan(1)) {
        base += outer[rest % outer.size()];
        rest /= outer.size();
      }
      for (int64_t term : terms.front())
        visit(*next++, base + term);
    }
  });
}

void Workload::initialize(Storage target, Storage source) const {
  std::ranges::fill(target, static_cast<char>(kUntouched));
  forEachElement(source, sourceTerms,
                 [](auto &element, int64_t value) { element = value; });
}

void Workload::rewrite(Storage source) {
  ++rewrites;
  withElements(source, job.elementBytes, [](auto elements) {
    for (auto &element : elements)
      ++element;
  });
}

int64_t Workload::check(Storage target) const {
  int64_t selected = 0;
  int64_t wrong = 0;
  bool isFill = job.isFill();
  forEachElement(
      target, targetTerms, [&]<typename T>(T element, int64_t value) {
        uint64_t assigned = isFill ? kFillValue : value + rewrites;
        wrong += element != static_cast<T>(value < 0 ? kUntouched : assigned);
        selected += value >= 0;
      });
  if (wrong != 0)
    fail(std::to_string(wrong) + " elements are wrong on rank " +
         std::to_string(rank));
  return selected;
}
