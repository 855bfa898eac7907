//===- Host.cpp - The arrays of a program that hosts compiled code --------===//

#include "hpf-c/Host.h"

#include "Array.h"
#include "Context.h"

using namespace hpf;
using namespace hpf::layout;
using namespace hpf::runtime;

static_assert(HpfFormatCyclic == static_cast<int>(Format::Cyclic));

static Array *unwrap(HpfArray *array) {
  return static_cast<Array *>(reinterpret_cast<Descriptor *>(array));
}

namespace {
/// A call of the host, during which its context is current.
class Call {
public:
  Call(const char *site, Context *context)
      : site(site), context(*context),
        previous(std::exchange(Context::current,
                               static_cast<HpfContext *>(context))) {}
  Call(const Call &) = delete;
  Call &operator=(const Call &) = delete;
  ~Call() { Context::current = previous; }

  HpfStatus getStatus() const {
    return context.error ? HpfFailure : HpfSuccess;
  }

  bool passes(const Problem &problem) {
    return !context.raiseIf(site, problem);
  }

  /// These return null after an error.
  Array *create(int64_t elementBytes, int64_t rank,
                const HpfDimension *dimensions);
  Array *layOut(int64_t elementBytes, int64_t rank,
                const HpfDimension *dimensions, const LocalPart &part);

  /// `wrap` makes an array of the local part that it is given.
  Array *adopt(const HpfBuffer &buffer, int64_t rank, auto wrap);

  const char *const site;

private:
  bool read(int64_t elementBytes, int64_t rank, const HpfDimension *dimensions);

  Context &context;
  HpfContext *previous;
  std::vector<int64_t> extents;
  std::vector<TemplateAxis> axes;
};
} // namespace

static Array *validOrNull(Descriptor *descriptor) {
  auto *array = static_cast<Array *>(descriptor);
  return array->context ? array : nullptr;
}

static HpfStatus deliver(Array *array, HpfArray **result) {
  *result = reinterpret_cast<HpfArray *>(static_cast<Descriptor *>(array));
  return array ? HpfSuccess : HpfFailure;
}

static Problem checkSizes(int64_t elementBytes, int64_t rank) {
  if (rank < 1 || rank > kMaxRank)
    return message("the array has rank ", rank, ", but must have 1 to ",
                   kMaxRank, " dimensions");
  if (elementBytes < 1 || elementBytes > 32 ||
      elementBytes & (elementBytes - 1))
    return message("an element has ", elementBytes,
                   " bytes, but must have 1, 2, 4, 8, 16 or 32");
  return std::nullopt;
}

bool Call::read(int64_t elementBytes, int64_t rank,
                const HpfDimension *dimensions) {
  if (!passes(checkSizes(elementBytes, rank)))
    return false;
  bool isBalanced = true;
  for (int64_t index = 0; index < rank; ++index) {
    auto [extent, format, blockSize, processors] = dimensions[index];
    if (format < HpfFormatUndistributed || format > HpfFormatCyclic)
      return passes(message("the format of dimension ", index, " is ", format,
                            ", which is no HpfFormat"));
    bool isDistributed = format != HpfFormatUndistributed;
    isBalanced &= !isDistributed || processors == 0;
    extents.push_back(extent);
    axes.push_back({extent, static_cast<Format>(format), blockSize,
                    isDistributed ? processors : 1, index});
  }
  if (isBalanced)
    balanceGrid(axes, context.getNumRanks());
  return true;
}

Array *Call::create(int64_t elementBytes, int64_t rank,
                    const HpfDimension *dimensions) {
  if (!read(elementBytes, rank, dimensions))
    return nullptr;
  return validOrNull(hpfArrayCreate(site, elementBytes, rank, extents.data(),
                                    rank, axes.data(), /*balanced=*/0));
}

Array *Call::layOut(int64_t elementBytes, int64_t rank,
                    const HpfDimension *dimensions, const LocalPart &part) {
  if (axes.empty() && !read(elementBytes, rank, dimensions))
    return nullptr;
  return validOrNull(wrapParts(site, elementBytes, extents, axes, part));
}

static Problem checkBuffer(const HpfBuffer &buffer, const Array &array) {
  if (array.getSpan().empty())
    return std::nullopt;
  if (!buffer.data)
    return message("rank ", array.context->getRank(),
                   " holds elements, but its buffer is null");
  // Each dimension must step over all that those before it in memory span.
  int64_t least = 1;
  for (int64_t step = 0; buffer.strides && step < array.rank; ++step) {
    int64_t index = buffer.order == HpfRowMajor ? array.rank - 1 - step : step;
    int64_t extent = array.dimensions[index].localExtent;
    int64_t stride = buffer.strides[index];
    if (extent > 1 && stride < least)
      return message("the stride of dimension ", index, " is ", stride,
                     ", but must be at least ", least, " on rank ",
                     array.context->getRank());
    if (extent > 1)
      least += std::min(saturatingMul(extent - 1, stride), kMaxElements);
  }
  return std::nullopt;
}

/// The local extents are known only once an array is laid out, and its strides
/// cannot change afterwards, so a first array serves as a probe.
Array *Call::adopt(const HpfBuffer &buffer, int64_t rank, auto wrap) {
  if (buffer.order != HpfColumnMajor && buffer.order != HpfRowMajor) {
    passes(message("the order is ", buffer.order, ", which is no HpfOrder"));
    return nullptr;
  }
  PerDimension<int64_t> strides = {};
  LocalPart part = {buffer.data, strides,
                    buffer.order == HpfRowMajor ? rank - 1 : 0};
  std::unique_ptr<Array> probe(wrap(part));
  if (!probe || !passes(checkBuffer(buffer, *probe)))
    return nullptr;
  bool hasStrides = buffer.strides && !probe->getSpan().empty();
  for (int64_t step = 0, dense = 1; step < rank; ++step) {
    int64_t index = std::abs(part.fastest - step);
    strides[index] = hasStrides ? buffer.strides[index] : dense;
    dense *= probe->dimensions[index].localExtent;
  }
  return wrap(part);
}

HpfStatus hpfContextCall(HpfContext *context, void (*function)(void *),
                         void *argument) {
  Call call(__func__, context);
  function(argument);
  return call.getStatus();
}

int hpfContextAny(HpfContext *context, int condition) {
  uint64_t holds = condition != 0;
  context->transport->agreeOnLargest({&holds, 1});
  return static_cast<int>(holds);
}

HpfStatus hpfContextCreateArray(HpfContext *context, int64_t elementBytes,
                                int64_t rank, const HpfDimension *dimensions,
                                HpfArray **array) {
  return deliver(Call(__func__, context).create(elementBytes, rank, dimensions),
                 array);
}

HpfStatus hpfContextGetLocalExtents(HpfContext *context, int64_t rank,
                                    const HpfDimension *dimensions,
                                    int64_t *localExtents) {
  PerDimension<int64_t> strides = {};
  std::unique_ptr<Array> probe(
      Call(__func__, context).layOut(1, rank, dimensions, {nullptr, strides}));
  if (!probe)
    return HpfFailure;
  for (int64_t index = 0; index < rank; ++index)
    localExtents[index] = probe->dimensions[index].localExtent;
  return HpfSuccess;
}

HpfStatus hpfContextWrapArray(HpfContext *context, int64_t elementBytes,
                              int64_t rank, const HpfDimension *dimensions,
                              const HpfBuffer *buffer, HpfArray **array) {
  Call call(__func__, context);
  auto wrap = [&](const LocalPart &part) {
    return call.layOut(elementBytes, rank, dimensions, part);
  };
  return deliver(call.adopt(*buffer, rank, wrap), array);
}

HpfStatus hpfContextWrapOnRoot(HpfContext *context, int64_t elementBytes,
                               int64_t rank, const int64_t *extents,
                               int64_t root, const HpfBuffer *buffer,
                               HpfArray **array) {
  Call call(__func__, context);
  auto wrap = [&](const LocalPart &part) -> Array * {
    if (!call.passes(checkSizes(elementBytes, rank)))
      return nullptr;
    return validOrNull(hpfArrayWrap(call.site, elementBytes, rank, extents,
                                    part.strides.data(), part.data,
                                    /*hasRoot=*/1, root, part.fastest));
  };
  return deliver(call.adopt(*buffer, rank, wrap), array);
}

void hpfArrayDestroy(HpfArray *array) {
  if (array)
    hpfArrayFree(unwrap(array));
}

void *hpfArrayGetData(HpfArray *array) { return unwrap(array)->data; }

int64_t hpfArrayGetLocalExtent(HpfArray *array, int64_t dimension) {
  return unwrap(array)->dimensions[dimension].localExtent;
}

int64_t hpfArrayGetLocalStride(HpfArray *array, int64_t dimension) {
  return unwrap(array)->dimensions[dimension].localStride;
}

void hpfArrayGetGlobalIndices(HpfArray *array, int64_t dimension,
                              int64_t *indices) {
  const LocalDimension &local = unwrap(array)->dimensions[dimension];
  Section all = {local.layout, 0, 1, local.layout.extent};
  if (local.localExtent == 0)
    return;
  for (int64_t index = all.nextOwned(local.coordinate, 0); index < all.count;
       index = all.nextOwned(local.coordinate, index))
    for (int64_t end = all.runEnd(index); index < end; ++index)
      *indices++ = index;
}

HpfStatus hpfArrayGetElement(HpfArray *array, const int64_t *indices,
                             void *value) {
  if (!unwrap(array)->context)
    return HpfFailure;
  Call call(__func__, unwrap(array)->context);
  hpfArrayGet(call.site, unwrap(array), indices, value);
  return call.getStatus();
}

HpfStatus hpfArraySetElement(HpfArray *array, const int64_t *indices,
                             const void *value) {
  if (!unwrap(array)->context)
    return HpfFailure;
  Call call(__func__, unwrap(array)->context);
  hpfArraySet(call.site, unwrap(array), indices, value);
  return call.getStatus();
}
