//===- Method.cpp - The ways to execute a statement -----------------------===//

#include "Method.h"

#include <bit>
#include <cstring>
#include <sys/mman.h>

using namespace hpf;
using namespace hpf::host;

static Storage allocate(size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  size_t rounded = (bytes / kHugePage + 1) * kHugePage;
  void *data = std::aligned_alloc(kHugePage, rounded);
  if (!data)
    fail("cannot allocate " + std::to_string(bytes) + " bytes");
  madvise(data, rounded, MADV_HUGEPAGE);
  return {static_cast<char *>(data), bytes};
}

Peer::Peer(size_t targetBytes, size_t sourceBytes)
    : target(allocate(targetBytes)), source(allocate(sourceBytes)) {}

Peer::~Peer() {
  std::free(target.data());
  std::free(source.data());
}

namespace {

class Compiled : public Method {
public:
  explicit Compiled(const Job &job) : kernels(job.kernels) {
    for (Kernel &kernel : kernels)
      kernel.bind(job.library);
    target.reset(kernels[1].create());
    if (!job.isFill())
      source.reset(kernels[2].create());
  }

  Storage getTarget() override { return view(*target); }
  Storage getSource() override { return source ? view(*source) : Storage(); }

  void run() override {
    if (source)
      kernels[0].call(nullptr, target.get(), source.get());
    else
      kernels[0].call(&fillValue, target.get());
  }

private:
  struct Free {
    void operator()(runtime::Descriptor *array) const { hpfArrayFree(array); }
  };

  static Storage view(const runtime::Descriptor &array) {
    size_t bytes = array.elementBytes;
    for (int64_t dimension = 0; dimension < array.rank; ++dimension)
      bytes *= array.dimensions[dimension].localExtent;
    return {array.data, bytes};
  }

  std::vector<Kernel> kernels;
  std::unique_ptr<runtime::Descriptor, Free> target;
  std::unique_ptr<runtime::Descriptor, Free> source;
  uint64_t fillValue = Workload::kFillValue;
};

/// The limit: a copy of the local part, which goes nowhere else.
class Memcpy : public Peer {
public:
  using Peer::Peer;

  void run() override {
    std::memcpy(target.data(), source.data(), source.size());
  }
};

/// A fill by one of the loops of Loops.h.
class Loop : public Peer {
public:
  Loop(const Job &job, int64_t rank, const Workload &workload)
      : Peer(workload) {
    const std::string &name = job.kernels.front().getName();
    fill = reinterpret_cast<Fill *>(findSymbol(job.library, name));
    reinterpret_cast<Prepare *>(findSymbol(job.library, name + "_prepare"))(
        job.target.front().blockSize, rank);
  }

  void run() override {
    fill(reinterpret_cast<float *>(target.data()),
         std::bit_cast<float>(static_cast<uint32_t>(Workload::kFillValue)));
  }

private:
  using Prepare = void(int64_t blockSize, int64_t processor);
  using Fill = void(float *local, float value);

  Fill *fill;
};

} // namespace

std::unique_ptr<Method> host::createCompiled(const Job &job) {
  return std::make_unique<Compiled>(job);
}

std::unique_ptr<Method> host::createMethod(const Job &job, int64_t rank,
                                           const Workload &workload) {
  if (job.method == "compiled")
    return createCompiled(job);
  if (job.method == "memcpy")
    return std::make_unique<Memcpy>(workload);
  if (job.method == "loop")
    return std::make_unique<Loop>(job, rank, workload);
  if (job.method == "listed" || job.method == "periodic")
    return createDatatypes(job, rank, workload, job.method == "periodic");
  if (std::string prefix = "squares-"; job.method.starts_with(prefix))
    return createTransposition(job, rank, workload,
                               std::stoul(job.method.substr(prefix.size())));
  if (job.method == "pdgemr2d")
    return createPdgemr2d(job, rank, workload);
  fail("unknown method '" + job.method + "'");
}
