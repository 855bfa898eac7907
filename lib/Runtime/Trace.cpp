//===- Trace.cpp - A timeline of all ranks --------------------------------===//

#include "Trace.h"

#include "hpf/Layout/Message.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <unistd.h>

using namespace hpf;
using namespace hpf::runtime;
using layout::message;

/// Of phases, and of statements. Together they take 8 MB.
constexpr size_t kMaxEvents = size_t{1} << 17;

//===----------------------------------------------------------------------===//
// Text
//===----------------------------------------------------------------------===//

/// The length of the UTF-8 character that starts `text`, or 0 if none does.
static size_t measureCharacter(std::string_view text) {
  auto lead = static_cast<unsigned char>(text.front());
  size_t length = std::countl_one(lead);
  if (length == 0)
    return 1;
  if (length == 1 || length > 4 || length > text.size())
    return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (unsigned char next : text.substr(1, length - 1)) {
    if (std::countl_one(next) != 1)
      return 0;
    code = code << 6 | (next & 0x3fU);
  }
  constexpr uint32_t kLeast[] = {0x80, 0x800, 0x10000};
  bool isSurrogate = code >= 0xd800 && code <= 0xdfff;
  return code >= kLeast[length - 2] && code <= 0x10ffff && !isSurrogate ? length
                                                                        : 0;
}

static std::string toJSON(std::string_view text) {
  std::ostringstream json;
  json << '"' << std::hex << std::setfill('0');
  while (!text.empty()) {
    size_t length = measureCharacter(text);
    unsigned first = static_cast<unsigned char>(text.front());
    if (length == 0)
      json << "\\ufffd";
    else if (first < ' ' || first == '"' || first == '\\')
      json << "\\u" << std::setw(4) << first;
    else
      json << text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  json << '"';
  return json.str();
}

/// The line that "file:line:column" names, if the file is still there.
static std::string readSourceLine(const std::string &site) {
  constexpr size_t kMaxLength = 200;
  size_t colon = site.substr(0, site.rfind(':')).rfind(':');
  std::error_code ignored;
  if (colon == std::string::npos ||
      !std::filesystem::is_regular_file(site.substr(0, colon), ignored))
    return "";
  std::ifstream file(site.substr(0, colon));
  for (int64_t line = std::strtol(&site[colon + 1], nullptr, 10);
       line > 1 && file; --line)
    file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  std::string text;
  std::getline(file, text);
  text.erase(text.find_last_not_of(" \t\r") + 1);
  text.erase(0, text.find_first_not_of(" \t"));
  return text.substr(0, kMaxLength);
}

//===----------------------------------------------------------------------===//
// Recording
//===----------------------------------------------------------------------===//

/// Where the trace lies until it is complete.
static std::string getDraftPath(const std::string &path) {
  return message(path.c_str(), ".", getpid(), ".tmp");
}

static layout::Problem checkWritable(const std::string &path) {
  std::error_code ignored;
  auto status = std::filesystem::status(path, ignored);
  if (exists(status) && !is_regular_file(status))
    return message("HPF_TRACE is '", path.c_str(),
                   "', which is not a regular file");
  if (!std::ofstream(getDraftPath(path)))
    return message("HPF_TRACE is '", path.c_str(),
                   "', which cannot be written: ", std::strerror(errno));
  std::filesystem::remove(getDraftPath(path), ignored);
  return std::nullopt;
}

layout::Problem Trace::start() {
  layout::Problem problem;
  if (const char *name = Settings::getTracePath();
      name && transport.rank == 0) {
    problem = checkWritable(name);
    // The program may change its directory, and a link must stay one.
    std::error_code ignored;
    path = weakly_canonical(std::filesystem::absolute(name, ignored), ignored);
  }
  uint64_t hasFailed = problem.has_value();
  transport.agreeOnLargest({&hasFailed, 1});
  if (hasFailed)
    return problem.value_or("rank 0 cannot write the file HPF_TRACE");
  phases.reserve(kMaxEvents);
  executions.reserve(kMaxEvents);
  // The ranks leave the agreement together, so their clocks start together.
  origin = Clock::now();
  return std::nullopt;
}

void Trace::addPhase(double HpfCosts::*account, Clock::time_point begin,
                     Clock::time_point end) {
  bool isContinued = running && !phasesEnd && phases.back().account == account;
  running = {running ? running->begin : begin, end};
  if (isContinued)
    phases.back().span.end = end;
  else if (phases.size() < kMaxEvents)
    phases.push_back({{begin, end}, account});
  else if (!phasesEnd)
    phasesEnd = begin;
}

void Trace::endStatement(const char *site, const HpfCosts &costs) {
  Span span = std::exchange(running, std::nullopt).value_or(Span{});
  if (executions.size() == kMaxEvents) {
    executionsEnd = executionsEnd.value_or(span.begin);
    return;
  }
  auto found = descriptions.find(site);
  if (found == descriptions.end())
    found = descriptions
                .emplace(site, R"("name":)" + toJSON(site) +
                                   R"(,"args":{"source":)" +
                                   toJSON(readSourceLine(site)))
                .first;
  executions.push_back({span, &found->second, costs.bytes, costs.messages});
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

static const char *getName(double HpfCosts::*account) {
  if (account == &HpfCosts::sharable)
    return "plans";
  return account == &HpfCosts::communication ? "communication" : "elements";
}

template <typename Emit>
void Trace::format(Emit emit) const {
  constexpr int64_t kPieceBytes = 1 << 18;
  using Microseconds = std::chrono::duration<double, std::micro>;
  std::ostringstream json;
  json.imbue(std::locale::classic());
  json << std::fixed << std::setprecision(3);
  auto open = [&](char type, Span span) -> std::ostream & {
    if (json.tellp() > kPieceBytes) {
      emit(json.str());
      json.str("");
    }
    return json << ",\n{\"ph\":\"" << type << R"(","pid":1,"tid":)"
                << transport.rank + 1 << R"(,"ts":)"
                << Microseconds(span.begin - origin).count() << R"(,"dur":)"
                << Microseconds(span.end - span.begin).count() << ',';
  };

  open('M', {origin, origin}) << R"("name":"thread_name","args":{"name":"rank )"
                              << transport.rank << "\"}}";
  for (const Execution &execution : executions)
    open('X', execution.span)
        << R"("cat":"statement",)" << *execution.description << R"(,"bytes":)"
        << execution.bytes << R"(,"messages":)" << execution.messages << "}}";
  for (const Phase &phase : phases)
    open('X', phase.span) << R"("cat":"phase","name":")"
                          << getName(phase.account) << "\"}";
  for (auto [end, what] :
       {std::pair(phasesEnd, "phases"), {executionsEnd, "statements"}})
    if (end)
      open('i', {*end, *end})
          << R"("name":"later )" << what << R"( are not recorded"})";
  emit(json.str());
}

layout::Problem Trace::write() {
  // A rank sends each piece after its size, and the size 0 at the end.
  std::unique_ptr<Transfers> transfers = transport.makeTransfers();
  if (transport.rank != 0) {
    auto send = [&](const std::string &piece) {
      int64_t size = std::ssize(piece);
      transfers->send(0, &size, sizeof(size));
      if (size != 0)
        transfers->send(0, piece.data(), size);
      transport.wait(*transfers);
    };
    format(send);
    send("");
    return std::nullopt;
  }

  std::string draft = getDraftPath(path);
  std::ofstream file(draft);
  file << R"({"traceEvents":[)" << '\n'
       << R"({"ph":"M","pid":1,"name":"process_name","args":{"name":"hpf"}})";
  format([&](const std::string &piece) { file << piece; });
  for (int64_t rank = 1; rank < transport.size;) {
    int64_t size = 0;
    transfers->receive(rank, &size, sizeof(size));
    transport.wait(*transfers);
    if (size == 0) {
      ++rank;
      continue;
    }
    std::string piece(size, '\0');
    transfers->receive(rank, piece.data(), size);
    transport.wait(*transfers);
    file << piece;
  }
  file << "\n]}\n";
  file.close();
  if (file && std::rename(draft.c_str(), path.c_str()) == 0)
    return std::nullopt;
  std::string problem = message("cannot write the trace '", path.c_str(),
                                "': ", std::strerror(errno));
  std::remove(draft.c_str());
  return problem;
}
