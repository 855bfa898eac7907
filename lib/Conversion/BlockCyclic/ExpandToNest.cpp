//===- ExpandToNest.cpp - From work on a tile to loops over dimensions ----===//
//
// Dimension 0 is innermost. A channel is looked up once for each of its runs.
//
//===----------------------------------------------------------------------===//

#include "Strategy.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::blockcyclic;
using runtime::Channel;
using runtime::Tile;

namespace {

/// An array with its subscripts.
struct Side {
  Value array;
  SubscriptsAttr subscripts;
  ValueRange operands;
  /// Empty unless the loops take the section's dimensions in another order.
  ArrayRef<int64_t> permutation = {};

  template <typename TiledOp>
  static Side targetOf(TiledOp op) {
    return {op.getTarget(), op.getTargetSubscripts(), op.getTargetOperands()};
  }
  static Side sourceOf(ExchangeOp op) {
    return {op.getSource(), op.getSourceSubscripts(), op.getSourceOperands(),
            op.getPermutation().value_or(ArrayRef<int64_t>())};
  }

  int64_t dimensionOfLoop(int64_t loop) const {
    return permutation.empty() ? loop : permutation[loop];
  }

  /// A field of each loop's dimension.
  Emitter::Indices query(Emitter &emitter, LayoutField field) const {
    SmallVector<int64_t> dimensions = getSectionDimensions(subscripts);
    return llvm::map_to_vector(llvm::seq(dimensions.size()), [&](int64_t loop) {
      return queryLayout(emitter, field, array,
                         dimensions[dimensionOfLoop(loop)]);
    });
  }
};

/// Where an element is, as far as the enclosing loops have settled it.
struct Place {
  /// In the rank's storage.
  Index offset;
  Index channel;
  /// From the outermost dimension inwards.
  Emitter::Indices partnerAddresses;
};

class NestBuilder {
public:
  using ElementBody = function_ref<void(Index position, const Place &)>;
  /// Emits a loop over the current innermost run.
  using RunLoop = function_ref<void(ElementBody)>;
  using RunBody = function_ref<void(Index channel, Index length, RunLoop)>;

  NestBuilder(Emitter &emitter, Operation *bulkOp, Side own, Side other = {},
              DirectionAttr direction = {});

  void fill(Value value);
  void pack();
  void unpack();

private:
  void forEachRun(RunBody body);
  void nest(int64_t dimension, const Place &outer, RunBody body);
  /// Emits an op with the body that `fill` emits for the op's arguments.
  void addBody(Region &region, unsigned arguments, function_ref<void()> fill);

  Words channelAt(Index number);
  Value hasKind(const Words &channel, Channel::Kind kind);
  /// Views the next `length` elements of a message, and moves past them.
  Value takeFromMessage(const Words &channel, Index length);
  void copy(Value from, Index fromIndex, Value to, Index toIndex);

  Emitter &emitter;
  Side own;
  Side other;
  DirectionAttr direction;
  ArrayType type;
  Words tile;
  Value storage;
  Emitter::Indices localStrides;
  Emitter::Indices partnerCounts;
  /// Empty if the tile spans the section.
  SmallVector<IndexRange> ranges;
  std::optional<Words> channels;
};

} // namespace

NestBuilder::NestBuilder(Emitter &emitter, Operation *bulkOp, Side own,
                         Side other, DirectionAttr direction)
    : emitter(emitter), own(own), other(other), direction(direction),
      type(cast<ArrayType>(own.array.getType())),
      tile(emitter.index(getTileAddress(*bulkOp->getParentRegion()))),
      storage(emitter.memory(tile.field(offsetof(Tile, data)),
                             type.getElementType())),
      localStrides(own.query(emitter, LayoutField::LocalStride)) {
  if (!direction)
    return;
  partnerCounts = other.query(emitter, LayoutField::Processors);
  channels.emplace(tile.field(offsetof(Tile, channels)));
  for (size_t dimension = 0; dimension < localStrides.size(); ++dimension) {
    size_t range = offsetof(Tile, ranges) + dimension * sizeof(layout::Range);
    ranges.push_back({tile.field(range + offsetof(layout::Range, begin)),
                      tile.field(range + offsetof(layout::Range, end))});
  }
}

void NestBuilder::addBody(Region &region, unsigned arguments,
                          function_ref<void()> fill) {
  OpBuilder::InsertionGuard guard(emitter);
  emitter.createBlock(&region, {},
                      SmallVector<Type>(arguments, emitter.getIndexType()),
                      SmallVector<Location>(arguments, emitter.getLoc()));
  emitter.setInsertionPoint(YieldOp::create(emitter));
  fill();
}

void NestBuilder::nest(int64_t dimension, const Place &outer, RunBody body) {
  int64_t ownDimension = own.dimensionOfLoop(dimension);
  int64_t otherDimension = other.dimensionOfLoop(dimension);
  auto owned = ForOwnedOp::create(
      emitter, emitter.getI64IntegerAttr(ownDimension), own.array,
      own.subscripts, own.operands, direction, other.array, other.subscripts,
      other.operands, direction ? Value(ranges[dimension].begin) : Value(),
      direction ? Value(ranges[dimension].end) : Value(),
      otherDimension == ownDimension
          ? nullptr
          : emitter.getI64IntegerAttr(otherDimension));
  addBody(owned.getRegion(), 2, [&] {
    Index channel = outer.channel;
    if (direction)
      channel = channel * partnerCounts[dimension] +
                emitter.index(owned.getPartner());

    auto loop = [&](ElementBody visit) {
      auto run = ForRunOp::create(emitter);
      addBody(run.getRegion(), 4, [&] {
        Index address = emitter.index(run.getAddress());
        Place place{outer.offset + address * localStrides[dimension], channel,
                    outer.partnerAddresses};
        place.partnerAddresses.push_back(
            emitter.index(run.getPartnerAddress()));
        visit(emitter.index(run.getPosition()), place);
      });
    };
    if (dimension == 0)
      body(channel, emitter.index(owned.getLength()), loop);
    else
      loop(
          [&](Index, const Place &place) { nest(dimension - 1, place, body); });
  });
}

void NestBuilder::forEachRun(RunBody body) {
  Index zero = emitter.constant(0);
  Place origin{zero, zero, {}};
  if (!localStrides.empty()) {
    nest(std::ssize(localStrides) - 1, origin, body);
    return;
  }
  body(zero, emitter.constant(1),
       [&](ElementBody visit) { visit(zero, origin); });
}

Words NestBuilder::channelAt(Index number) {
  return channels->from(number * (int64_t{sizeof(Channel)} / kWordBytes));
}

Value NestBuilder::hasKind(const Words &channel, Channel::Kind kind) {
  return isEqual(channel.field(offsetof(Channel, kind)),
                 static_cast<int64_t>(kind));
}

Value NestBuilder::takeFromMessage(const Words &channel, Index length) {
  Index address = channel.field(offsetof(Channel, address));
  channel.setField(offsetof(Channel, address),
                   address + length * type.getElementBytes());
  return emitter.memory(address, type.getElementType());
}

void NestBuilder::copy(Value from, Index fromIndex, Value to, Index toIndex) {
  Value element = memref::LoadOp::create(emitter, from, Value(fromIndex));
  memref::StoreOp::create(emitter, element, to, Value(toIndex));
}

void NestBuilder::fill(Value value) {
  forEachRun([&](Index, Index, RunLoop loop) {
    loop([&](Index, const Place &place) {
      memref::StoreOp::create(emitter, value, storage, Value(place.offset));
    });
  });
}

void NestBuilder::pack() {
  forEachRun([&](Index number, Index length, RunLoop loop) {
    Words channel = channelAt(number);
    emitter.ifThen(hasKind(channel, Channel::Kind::Buffer), [&] {
      Value message = takeFromMessage(channel, length);
      loop([&](Index position, const Place &place) {
        copy(storage, place.offset, message, position);
      });
    });
  });
}

void NestBuilder::unpack() {
  forEachRun([&](Index number, Index length, RunLoop loop) {
    Words channel = channelAt(number);
    auto fromMessage = [&] {
      Value message = takeFromMessage(channel, length);
      loop([&](Index position, const Place &place) {
        copy(message, position, storage, place.offset);
      });
    };
    auto fromStorage = [&] {
      Value remote = emitter.memory(channel.field(offsetof(Channel, address)),
                                    type.getElementType());
      Emitter::Indices strides;
      for (size_t dimension : llvm::reverse(llvm::seq(localStrides.size())))
        strides.push_back(
            channel.field(offsetof(Channel, strides) + dimension * kWordBytes));
      loop([&](Index, const Place &place) {
        Index offset = emitter.constant(0);
        for (auto [address, stride] :
             llvm::zip_equal(place.partnerAddresses, strides))
          offset = offset + address * stride;
        copy(remote, offset, storage, place.offset);
      });
    };
    emitter.ifThen(hasKind(channel, Channel::Kind::Buffer), fromMessage, [&] {
      emitter.ifThen(hasKind(channel, Channel::Kind::Storage), fromStorage);
    });
  });
}

void blockcyclic::expandToNest(Emitter &emitter, Operation *bulkOp, int64_t) {
  if (auto fill = dyn_cast<FillOp>(bulkOp)) {
    NestBuilder(emitter, fill, Side::targetOf(fill.getParentOp()))
        .fill(fill.getValue());
    return;
  }
  auto exchange = cast<ExchangeOp>(bulkOp->getParentOp());
  Side target = Side::targetOf(exchange);
  Side source = Side::sourceOf(exchange);
  auto direction = [&](Direction value) {
    return DirectionAttr::get(emitter.getContext(), value);
  };
  if (isa<PackOp>(bulkOp))
    NestBuilder(emitter, bulkOp, source, target, direction(Direction::Sending))
        .pack();
  else
    NestBuilder(emitter, bulkOp, target, source,
                direction(Direction::Receiving))
        .unpack();
}
