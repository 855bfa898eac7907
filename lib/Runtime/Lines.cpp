//===- Lines.cpp - The lines of a tile, in batches for a kernel -----------===//

#include "Lines.h"

using namespace hpf::layout;
using namespace hpf::runtime;

using Effort = ProgramOptions::Effort;

/// A batch stays in the first cache beside the data.
constexpr size_t kBatchWords = 1024;
constexpr size_t kLineWords = sizeof(Line) / sizeof(int64_t);

/// How far past the end of a batch a kernel may read.
static size_t lookAheadWords(int64_t slots) {
  return kMaxLinesAhead * (kLineWords + slots);
}

//===----------------------------------------------------------------------===//
// Cursor
//===----------------------------------------------------------------------===//

void LineWriter::Cursor::start(const Slice &walked) {
  slice = &walked;
  stretch = walked.getPattern().stretches.data();
  lap = 0;
  piece = 0;
  enterPiece();
}

void LineWriter::Cursor::enterPiece() {
  const Pattern::Piece &entered = slice->getPattern().pieces[piece];
  const Slice::Partner &origin = slice->partners[entered.slot];
  remaining = entered.count;
  address = slice->address + entered.address + lap * stretch->advance;
  partner = origin.coordinate;
  partnerAddress =
      origin.address + entered.partnerAddress + lap * entered.partnerAdvance;
}

bool LineWriter::Cursor::advance() {
  const Pattern &pattern = slice->getPattern();
  if (--remaining > 0) {
    address += pattern.stride;
    partnerAddress += pattern.partnerStride;
    return true;
  }
  if (++piece == stretch->pieces.end) {
    if (++lap < stretch->laps) {
      piece = stretch->pieces.begin;
    } else if (stretch == &pattern.stretches.back()) {
      start(*slice);
      return false;
    } else {
      ++stretch;
      lap = 0;
    }
  }
  enterPiece();
  return true;
}

//===----------------------------------------------------------------------===//
// Programs
//===----------------------------------------------------------------------===//

/// Windows pay once their tables serve some dozens of times, which they do at
/// once in a large statement, and presumably in one that is run again.
void LineWriter::chooseEffort() {
  Shape &shape = *inner->shape;
  bool paysOff =
      shape.elementsMoved >= elementsToPayForWindows(shape.pattern) ||
      (shape.isCached && shape.firstExecution != plan->executions);
  bool stores = tile->phase == Tile::Phase::Store;
  if (!paysOff || !fitsWindows(options.elementBytes, options.vectorBytes) ||
      axes[0].ownUnit == 0)
    options.effort = Effort::Quick;
  else
    options.effort = stores && plan->streams && !plan->transposes
                         ? Effort::Streaming
                         : Effort::Windows;
}

void LineWriter::buildVariant() {
  Allowance allowance(cache, *plan);
  PlanningScope scope(allowance.getMeter());
  Shape &shape = *inner->shape;
  std::vector<Moves> moves;
  if (tile->phase == Tile::Phase::Pack)
    moves = movesToPack(axes, options.elementBytes);
  else
    moves.push_back(movesToStore(axes, options.elementBytes, units));
  variant = shape.variants
                .emplace_back(std::make_unique<Shape::Variant>(axes, units,
                                                               moves, options))
                .get();
  if (shape.isCached)
    allowance.spend(variant->programs.bytes());
}

bool LineWriter::selectVariant(const char *target) {
  if (alignsEachLine || !variant) {
    options.misalignment =
        options.effort == Effort::Quick
            ? 0
            : floorMod(reinterpret_cast<intptr_t>(target), kCacheLineBytes);
    // Windows must not cut through elements. All lines are alike in this.
    if (options.misalignment % options.elementBytes != 0) {
      options.effort = Effort::Windows;
      options.misalignment = 0;
      alignsEachLine = false;
    }
  }
  auto serves = [&](const Shape::Variant &candidate) {
    return candidate.programs.getOptions() == options &&
           candidate.axes == axes &&
           std::equal(units.begin(), units.end(), candidate.units.begin(),
                      std::equal_to<>());
  };
  if (variant && serves(*variant))
    return true;
  Shape &shape = *inner->shape;
  for (const auto &candidate : shape.variants)
    if (serves(*candidate)) {
      variant = candidate.get();
      return true;
    }

  constexpr size_t kFewVariants = 16;
  Allowance allowance(cache, *plan);
  if (shape.variants.size() >= kFewVariants &&
      !(shape.isCached && allowance.hasRoom())) {
    if (used != 0)
      return false;
    if (shape.isCached)
      allowance.spend(-shape.variants.back()->programs.bytes());
    shape.variants.pop_back();
    for (Recording &recording : plan->recordings)
      recording.data = nullptr;
  }
  buildVariant();
  return true;
}

//===----------------------------------------------------------------------===//
// Lines
//===----------------------------------------------------------------------===//

/// Extends a short line over further dimensions.
void LineWriter::foldShortLines(const Portion &portion) {
  constexpr int64_t kShortBytes = 512;
  constexpr int64_t kLongEnoughBytes = 8192;
  constexpr int64_t kMaxMoves = 4096;
  constexpr int64_t kMaxSlots = 64;
  int64_t bytes = inner->getPattern().count * options.elementBytes;
  int64_t partners = std::ssize(inner->partners);
  // A program may rewrite what lies between the elements that it stores. That
  // must be neither padding nor another tile's, which MPI may be delivering.
  bool stores = tile->phase == Tile::Phase::Store;
  if (bytes > kShortBytes || plan->transposes || (stores && own->isPadded))
    return;

  for (size_t axis = 1;
       axis < portion.slices.size() && bytes < kLongEnoughBytes; ++axis) {
    const Side::Axis &before = own->axes[axis - 1];
    const Slice &slice = *portion.slices[axis];
    int64_t localStride = own->axes[axis].localStride;
    bytes *= slice.getPattern().count;
    partners *= std::ssize(slice.partners);
    if (portion.slices[axis - 1]->range.size() != before.section.count ||
        before.localStride <= 0 || localStride < before.localStride ||
        !slice.shape->isCached || partners > kMaxSlots)
      return;
    axes.push_back({&slice.getPattern(), localStride * options.elementBytes});
    if (countFoldedMoves(axes) > kMaxMoves)
      return axes.pop_back();
  }
}

void LineWriter::listSlots(const Portion &portion) {
  int64_t count = 1;
  firstOffset = 0;
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    count *= std::ssize(portion.slices[axis]->partners);
    firstOffset += portion.slices[axis]->address * own->axes[axis].localStride;
  }
  slots.assign(count, {0, 1});
  partnerAddresses.clear();
  for (size_t number = 0; number < slots.size(); ++number)
    for (size_t axis = 0, rest = number; axis < axes.size(); ++axis) {
      const Slice &slice = *portion.slices[axis];
      size_t partner = rest % slice.partners.size();
      rest /= slice.partners.size();
      slots[number].channel +=
          slice.partners[partner].coordinate * other->axes[axis].channelStride;
      slots[number].count *= slice.getPattern().partners[partner].count;
      partnerAddresses.push_back(slice.partners[partner].address);
    }
}

void LineWriter::start(StatementPlan &statementPlan, const Portion &portion,
                       const Tile &startedTile) {
  plan = &statementPlan;
  tile = &startedTile;
  bool packs = tile->phase == Tile::Phase::Pack;
  own = packs ? &plan->source : &plan->target;
  other = packs ? &plan->target : &plan->source;
  inner = portion.slices[0].get();
  isDone = false;

  options = {own->elementBytes, plan->vectorBytes};
  transposes = !packs && plan->transposes && transposer.start(*plan, portion);
  axes = {{&inner->getPattern(),
           own->elementBytes * (transposes ? inner->getPattern().stride
                                           : own->axes[0].localStride)}};
  inner->shape->elementsMoved += portion.countElements();
  chooseEffort();
  if (options.effort != Effort::Quick)
    foldShortLines(portion);
  listSlots(portion);
  cursors.resize(portion.slices.size() - axes.size());
  for (auto [cursor, slice] :
       std::views::zip(cursors, portion.slices | std::views::drop(axes.size())))
    cursor.start(*slice);

  int64_t partners = std::ssize(slots);
  if (tile->channels)
    options.slots = packs ? 1 : partners;
  options.prefetches =
      !packs && !options.fills() && (plan->streams || plan->readsOtherCores);
  alignsEachLine = options.streams();
  units.assign(packs ? 0 : partnerAddresses.size(), kConstant);
  variant = nullptr;
  // The last round of lines may start just before the batch is full.
  size_t slack =
      (partners + 2) * (kLineWords + 1) + lookAheadWords(options.slots);
  words.resize(std::max(words.size(), kBatchWords + slack));

  // Only the second execution is sure to have the final programs.
  constexpr int64_t kMaxRecordedChannels = 64;
  mayRecord = plan->executions > 1 && plan->tiling.hasOneTile() &&
              !transposes && other->channelCount <= kMaxRecordedChannels;
  startChannels.clear();
  if (mayRecord && tile->channels)
    for (const Channel &channel :
         std::span(tile->channels, other->channelCount))
      startChannels.emplace_back(channel.kind, channel.address);
}

void LineWriter::record() {
  Recording &recording = plan->recordings[static_cast<size_t>(tile->phase)];
  size_t oldSize = recording.words.capacity();
  recording.words.assign(words.data(),
                         &words[used + lookAheadWords(options.slots)]);
  recording.data = tile->data;
  recording.channels = startChannels;
  cache.grow(*plan,
             static_cast<int64_t>((recording.words.capacity() - oldSize) *
                                  sizeof(int64_t)));
}

bool LineWriter::replay(StatementPlan &statementPlan, const Tile &startedTile) {
  Recording &recording =
      statementPlan.recordings[static_cast<size_t>(startedTile.phase)];
  auto isUnchanged = [](const auto &recorded, const Channel &channel) {
    return recorded.first == channel.kind &&
           (recorded.second == channel.address ||
            channel.kind == Channel::Kind::Skip);
  };
  if (recording.data != startedTile.data ||
      !std::equal(recording.channels.begin(), recording.channels.end(),
                  startedTile.channels, isUnchanged))
    return false;
  replayed = reinterpret_cast<Line *>(recording.words.data());
  return true;
}

void LineWriter::writeLine(const int64_t *program, const char *target) {
  words[used] = reinterpret_cast<intptr_t>(program);
  words[used + 1] = reinterpret_cast<intptr_t>(target);
  used += kLineWords + options.slots;
}

void LineWriter::advanceBuffers(Channel *channels, int64_t lines) {
  for (const Slot &slot : slots)
    if (Channel &channel = channels[slot.channel];
        channel.kind == Channel::Kind::Buffer)
      channel.address += lines * slot.count * options.elementBytes;
}

bool LineWriter::writeStore(const char *ownData, Channel *channels) {
  int64_t elementBytes = options.elementBytes;
  size_t depth = axes.size();
  int64_t *sources = &words[used + kLineWords];
  bool hasBuffers = false;
  for (int64_t slot = 0; slot < options.slots; ++slot) {
    const Channel &channel = channels[slots[slot].channel];
    int64_t offset = 0;
    if (channel.kind == Channel::Kind::Storage) {
      for (size_t axis = 0; axis < depth; ++axis) {
        units[slot * depth + axis] = channel.strides[axis] * elementBytes;
        offset += partnerAddresses[slot * depth + axis] * channel.strides[axis];
      }
      for (size_t axis = 0; axis < cursors.size(); ++axis)
        offset += cursors[axis].partnerAddress * channel.strides[depth + axis];
    } else {
      hasBuffers |= channel.kind == Channel::Kind::Buffer;
      for (size_t axis = 0; axis < depth; ++axis)
        units[slot * depth + axis] =
            channel.kind == Channel::Kind::Skip ? kSkipped : kBuffered;
    }
    sources[slot] =
        reinterpret_cast<intptr_t>(channel.address) + offset * elementBytes;
  }
  if (!selectVariant(ownData))
    return false;
  writeLine(variant->programs[0], ownData);

  if (hasBuffers)
    advanceBuffers(channels, 1);
  return true;
}

bool LineWriter::writePack(const char *ownData, Channel *channels) {
  if (!variant && !selectVariant(nullptr))
    return false;
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    Channel &channel = channels[slots[slot].channel];
    if (channel.kind == Channel::Kind::Skip)
      continue;
    words[used + kLineWords] = reinterpret_cast<intptr_t>(ownData);
    writeLine(variant->programs[slot], channel.address);
  }
  advanceBuffers(channels, 1);
  return true;
}

/// The last two rounds of lines were neighbours in one piece of the first
/// cursor, so the rest of that piece goes on with the same steps.
void LineWriter::extrapolate(size_t roundWords, Channel *channels) {
  Cursor &cursor = cursors[0];
  const int64_t *last = &words[used - roundWords];
  if (roundWords == 0 || used >= kBatchWords || *last != *(last - roundWords))
    return;
  int64_t rounds = std::min<int64_t>(cursor.remaining - 1,
                                     (kBatchWords - used) / roundWords);
  if (transposes)
    rounds = transposer.divertMore(rounds);
  for (size_t column = 0; column < roundWords; ++column) {
    int64_t word = last[column];
    int64_t step = word - *(last + column - roundWords);
    for (int64_t round = 1; round <= rounds; ++round)
      words[used + (round - 1) * roundWords + column] = word + round * step;
  }
  used += rounds * roundWords;
  cursor.remaining -= rounds;
  cursor.address += rounds * cursor.slice->getPattern().stride;
  cursor.partnerAddress += rounds * cursor.slice->getPattern().partnerStride;
  if (channels)
    advanceBuffers(channels, rounds);
}

Line *LineWriter::writeBatch() {
  used = 0;
  bool followsNeighbour = false;
  while (!isDone && used < kBatchWords) {
    size_t roundStart = used;
    int64_t offset = firstOffset;
    int64_t channel = 0;
    for (size_t axis = axes.size(); const Cursor &cursor : cursors) {
      offset += cursor.address * own->axes[axis].localStride;
      channel += cursor.partner * other->axes[axis++].channelStride;
    }
    char *ownData = tile->data + offset * options.elementBytes;
    if (transposes)
      ownData = transposer.divert(ownData);
    Channel *channels = tile->channels + channel;
    if (!(tile->phase == Tile::Phase::Pack ? writePack(ownData, channels)
                                           : writeStore(ownData, channels)))
      break;
    if (followsNeighbour)
      extrapolate(used - roundStart, channels);
    followsNeighbour = !cursors.empty() && cursors[0].remaining > 2;
    isDone = std::ranges::none_of(cursors, &Cursor::advance);
    if (transposes && transposer.completesGroup()) {
      // The next group's transposition would overwrite this program.
      Line line = transposer.finishGroup(options.slots);
      writeLine(line.program, line.target);
      break;
    }
  }
  words[used++] = 0;
  if (std::exchange(mayRecord, false) && isDone)
    record();
  return reinterpret_cast<Line *>(words.data());
}
