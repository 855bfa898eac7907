//===- Exchange.h - An assignment of one section to another -----*- C++ -*-===//
//
// A tile is opened by starting its receives, packing and starting its sends. It
// is stored once the receives are complete, and retired once the sends are. A
// few tiles are opened ahead, so that messages travel while others are packed.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_LIB_RUNTIME_EXCHANGE_H
#define HPF_LIB_RUNTIME_EXCHANGE_H

#include "Buffers.h"
#include "ExchangePlan.h"
#include "Statement.h"

namespace hpf::runtime {

class Exchange final : public Statement {
public:
  using Statement::Statement;

  void begin(const char *site, const Assignment &assignment, Order order);

  const Tile *nextTile() override;

private:
  /// A tile in flight.
  struct Step {
    /// The plan's, or `listed`.
    const Manifest *manifest = nullptr;
    Manifest listed;
    /// Where its tray starts, counting on through the laps of their ring.
    int64_t trayStart = 0;
    char *outbox = nullptr;
    /// The outbox unless that is a tray, and then the inbox.
    std::shared_ptr<char> buffer;
    char *inbox = nullptr;
    /// The number of each offer of the tray, in the order of the parcels.
    std::vector<int64_t> offers;
    std::unique_ptr<Transfers> sends;
    std::unique_ptr<Transfers> receives;
  };

  std::shared_ptr<char> allocate(int64_t bytes);
  char *copySource(const Array &source);

  void meetNeighbours(const Array &source);
  void leaveNeighbours();

  bool canOpen();
  Step &open();
  const Manifest &findManifest(Step &step);
  char *addressOf(const Step &step, const Parcel &parcel, char *array) const;
  void dispatch(Step &step);
  void startSends();
  void awaitReceives(Step &step);
  void awaitSends(Step &step);
  void retire();

  const Tile *present(Step &step, Tile::Phase phase);
  void withdraw();
  void finish();

  ExchangePlan *plan = nullptr;
  char *targetData = nullptr;
  char *sourceData = nullptr;
  Manifest::Terms terms;
  /// Stands in for a source that the target might overwrite.
  std::shared_ptr<char> sourceCopy;

  Tiling::Position position = {};
  bool hasTile = false;
  std::deque<std::unique_ptr<Step>> steps;
  size_t storedSteps = 0;
  /// The last so many steps have not started their messages.
  size_t unsentSteps = 0;
  int64_t unsentBytes = 0;
  /// The next step, once its manifest is known.
  std::unique_ptr<Step> upcoming;
  int64_t traysEnd = 0;
  int64_t freeWindow = 0;
  /// The step whose tile generated code is working on.
  Step *presented = nullptr;

  /// Between statements every channel is `Skip`.
  std::vector<Channel> packChannels;
  std::vector<Channel> storeChannels;
  std::vector<std::unique_ptr<Step>> spareSteps;
  /// Each with the position of its step.
  std::vector<std::pair<size_t, const Parcel *>> unsent;
  Buffers buffers;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_EXCHANGE_H
