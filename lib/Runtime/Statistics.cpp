//===- Statistics.cpp - The costs of each statement -----------------------===//

#include "Statistics.h"

#include <algorithm>
#include <cstring>
#include <print>
#include <vector>

using namespace hpf;
using namespace hpf::runtime;

void runtime::accumulate(HpfCosts &total, const HpfCosts &more) {
  total.sharable += more.sharable;
  total.nonSharable += more.nonSharable;
  total.communication += more.communication;
  total.bytes += more.bytes;
  total.messages += more.messages;
  total.elements += more.elements;
}

void Statistics::record(const char *site, const HpfCosts &costs) {
  auto found = records.find(site);
  if (found == records.end())
    found = records.emplace(site, Record{std::ssize(records)}).first;
  ++found->second.executions;
  accumulate(found->second.costs, costs);
}

/// Each record follows its site and a null character.
std::string Statistics::serialize() const {
  std::string bytes;
  for (const auto &[site, record] : records) {
    bytes.append(site).push_back('\0');
    bytes.append(reinterpret_cast<const char *>(&record), sizeof(record));
  }
  return bytes;
}

namespace {
/// One statement, over all ranks.
struct Row {
  std::string site;
  int64_t order = 0;
  int64_t executions = 0;
  HpfCosts sum = {};
  int64_t mostElements = 0;
};
} // namespace

static void print(std::vector<Row> rows, int64_t numRanks) {
  std::ranges::sort(
      rows, {}, [](const Row &row) { return std::tie(row.order, row.site); });
  std::println(stderr,
               "hpf statistics for {} ranks (times in milliseconds, the mean "
               "of the ranks)",
               numRanks);
  std::println(stderr, "{:>10} {:>10} {:>13} {:>14} {:>14} {:>9} {:>10}  {}",
               "executions", "sharable", "non-sharable", "communication",
               "bytes", "messages", "imbalance", "statement");
  auto ranks = static_cast<double>(numRanks);
  for (const Row &row : rows) {
    double imbalance = row.sum.elements == 0
                           ? 1
                           : static_cast<double>(row.mostElements) * ranks /
                                 static_cast<double>(row.sum.elements);
    std::println(
        stderr, "{:10} {:10.3f} {:13.3f} {:14.3f} {:14} {:9} {:10.2f}  {}",
        row.executions, row.sum.sharable * 1e3 / ranks,
        row.sum.nonSharable * 1e3 / ranks, row.sum.communication * 1e3 / ranks,
        row.sum.bytes, row.sum.messages, imbalance, row.site);
  }
}

void Statistics::report(Transport &transport) const {
  std::unique_ptr<Transfers> transfers = transport.makeTransfers();
  std::string bytes = serialize();
  int64_t size = std::ssize(bytes);
  if (transport.rank != 0) {
    transfers->send(0, &size, sizeof(size));
    transfers->send(0, bytes.data(), size);
    transport.wait(*transfers);
    return;
  }

  std::map<std::string, size_t> rowOfSite;
  std::vector<Row> rows;
  for (int64_t rank = 0; rank < transport.size; ++rank) {
    if (rank != 0) {
      size = 0;
      transfers->receive(rank, &size, sizeof(size));
      transport.wait(*transfers);
      bytes.resize(size);
      transfers->receive(rank, bytes.data(), size);
      transport.wait(*transfers);
    }
    for (size_t position = 0; position < bytes.size();) {
      std::string site = &bytes[position];
      Record record;
      std::memcpy(&record, &bytes[position + site.size() + 1], sizeof(record));
      position += site.size() + 1 + sizeof(record);

      auto [found, isNew] = rowOfSite.emplace(site, rows.size());
      if (isNew)
        rows.push_back({site, record.order});
      Row &row = rows[found->second];
      row.executions = std::max(row.executions, record.executions);
      row.mostElements = std::max(row.mostElements, record.costs.elements);
      accumulate(row.sum, record.costs);
    }
  }
  print(std::move(rows), transport.size);
}
