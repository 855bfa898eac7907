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
  /// What goes to one rank, or comes from it.
  struct Parcel {
    int64_t peer;
    int64_t channel;
    int64_t bytes;
    /// In the array itself, unless it is buffered.
    char *address;
    bool isBuffered;
    /// The peer's number in the node, if the parcel stays on its tray.
    std::optional<int64_t> member = {};
    int64_t offer = 0;
  };

  /// A tile in flight.
  struct Step {
    Portion source;
    Portion target;
    std::vector<Parcel> outgoing;
    std::vector<Parcel> incoming;
    std::unique_ptr<Transfers> sends;
    std::unique_ptr<Transfers> receives;
    std::shared_ptr<char> sendBuffer;
    std::shared_ptr<char> receiveBuffer;
    bool hasStores = false;
    /// How much of the window it takes.
    int64_t bytes = 0;
  };

  std::shared_ptr<char> allocate(int64_t bytes);
  char *copySource(const Array &source);

  void meetNeighbours(const Array &source);
  void leaveNeighbours();

  Step &open();
  void listOutgoing(Step &step);
  void listIncoming(Step &step);
  void assignBuffers(Step &step);
  Parcel makeParcel(int64_t peer, const Portion::Share &share,
                    char *data) const;
  void startSends(Step &step);
  void awaitReceives(Step &step);
  void awaitSends(Step &step);
  void retire();

  const Tile *present(Step &step, Tile::Phase phase);
  void withdraw();
  void finish();

  ExchangePlan *plan = nullptr;
  char *targetData = nullptr;
  char *sourceData = nullptr;
  /// Whether everything is packed, the own part too, before anything is stored.
  bool readsFirst = false;
  /// Whether contiguous parts of the arrays serve as messages.
  bool avoidsBuffers = false;

  /// Stands in for a source that the target might overwrite.
  std::shared_ptr<char> sourceCopy;

  Tiling::Position position = {};
  bool hasTile = false;
  std::deque<std::unique_ptr<Step>> steps;
  size_t storedSteps = 0;
  int64_t openedSteps = 0;
  int64_t freeWindow = 0;
  /// The step whose tile generated code is working on.
  Step *presented = nullptr;

  /// Between statements every channel is `Skip`.
  std::vector<Channel> packChannels;
  std::vector<Channel> storeChannels;
  std::vector<Portion::Share> shares;
  std::vector<std::unique_ptr<Step>> spareSteps;
  Buffers buffers;
};

} // namespace hpf::runtime

#endif // HPF_LIB_RUNTIME_EXCHANGE_H
