//===- RecordStream.cpp - Unformatted records in pieces -------------------===//

#include "RecordStream.h"
#include "Context.h"
#include "flang/Runtime/extensions.h"
#include "hpf/Layout/Message.h"

#include <algorithm>
#include <limits>
#include <sys/stat.h>
#include <utility>

using namespace hpf::fortran;
using namespace Fortran::runtime::io;

namespace {
enum Access : int32_t { kSequential, kDirect, kStream };

/// It precedes and follows a sequential record, and holds its length.
using Marker = uint32_t;
constexpr int64_t kMarkerBytes = sizeof(Marker);

} // namespace

/// The start of Flang's `ConnectionState`, whose header is not installed.
struct RecordStream::Connection {
  int32_t access;
  std::optional<bool> isUnformatted;
  bool isUTF8;
  unsigned char internalCharacterKind;
  std::optional<int64_t> openLength;
  std::optional<int64_t> recordLength;
  int64_t recordNumber;
};

void *getConnectionState(Cookie cookie) __asm__(
    "_ZN7Fortran7runtime2io16IoStatementState18GetConnectionStateEv");

RecordStream::Connection &RecordStream::getConnection(Cookie cookie) {
  return *static_cast<Connection *>(getConnectionState(cookie));
}

void Handlers::enableFor(Cookie cookie) const {
  IONAME(EnableHandlers)(cookie, hasIoStat, hasErr, hasEnd, hasEor, hasIoMsg);
}

bool RecordStream::suits(Cookie cookie, const Request &request,
                         bool hasRecordNumber) {
  const Connection &connection = getConnection(cookie);
  if (connection.isUnformatted != true ||
      hasRecordNumber != (connection.access == kDirect))
    return false;
  // A record needs seeks, which a pipe does not have.
  struct stat file = {};
  return connection.access == kStream ||
         (fstat(FORTRAN_PROCEDURE_NAME(fnum)(request.unit), &file) == 0 &&
          S_ISREG(file.st_mode));
}

RecordStream::RecordStream(Cookie cookie, const Request &request,
                           Handlers handlers)
    : request(request), handlers(handlers), connection(getConnection(cookie)),
      access(std::exchange(connection.access, kStream)),
      recordNumber(connection.recordNumber),
      // Output has left room for its first marker already.
      start(RTNAME(Ftell)(request.unit) +
            (request.isInput && access == kSequential ? kMarkerBytes : 0)),
      room(
          connection.openLength.value_or(std::numeric_limits<int64_t>::max())) {
  end(cookie);
  if (status == IostatOk && request.isInput && access != kStream)
    measureInput();
}

Cookie RecordStream::begin() const {
  Cookie cookie = (request.isInput ? IONAME(BeginUnformattedInput)
                                   : IONAME(BeginUnformattedOutput))(
      request.unit, request.file, request.line);
  handlers.enableFor(cookie);
  return cookie;
}

void RecordStream::end(Cookie cookie) {
  IONAME(GetIoMsg)(cookie, message.data(), message.size());
  status = IONAME(EndIoStatement)(cookie);
}

void RecordStream::seek(int64_t offset) const {
  RTNAME(Fseek)(request.unit, start + offset, SEEK_SET, request.file,
                request.line);
}

void RecordStream::move(const Descriptor &item) {
  if (status != IostatOk)
    return;
  Cookie cookie = begin();
  (request.isInput ? IONAME(InputDescriptor) : IONAME(OutputDescriptor))(cookie,
                                                                         item);
  end(cookie);
}

/// Nothing if the file ends before it.
template <typename T>
std::optional<T> RecordStream::peek(int64_t offset) const {
  T value = 0;
  seek(offset);
  Cookie cookie = begin();
  Handlers{.hasIoStat = true}.enableFor(cookie);
  IONAME(InputDescriptor)(cookie, *Item(value).get());
  if (IONAME(EndIoStatement)(cookie) != IostatOk)
    return std::nullopt;
  return value;
}

void RecordStream::measureInput() {
  std::optional<Marker> length;
  if (access == kSequential)
    length = peek<Marker>(-kMarkerBytes);
  room = length ? *length : room;
  if (access == kDirect ? !peek<char>(room - 1)
                        : !length || peek<Marker>(room) != length)
    return leaveErrorToFlang(1);
  seek(0);
}

void RecordStream::restoreAccess() {
  isFinished = true;
  connection.access = access;
}

/// Repeats the statement as an ordinary one that asks for `bytes`. The record
/// is broken or too short for them, so it fails before it moves any.
void RecordStream::leaveErrorToFlang(int64_t bytes) {
  seek(access == kSequential ? -kMarkerBytes : 0);
  restoreAccess();
  connection.recordNumber = recordNumber;
  Cookie cookie = begin();
  if (access == kDirect)
    IONAME(SetRec)(cookie, recordNumber);
  // Flang would let the data run on into the place of the second marker.
  if (access == kSequential && !request.isInput)
    bytes = std::max(bytes, room + kMarkerBytes + 1);
  char unused = 0;
  (request.isInput ? IONAME(InputDescriptor) : IONAME(OutputDescriptor))(
      cookie, *Item(&unused, bytes).get());
  end(cookie);
}

bool RecordStream::transfer(const Descriptor &item) {
  if (status != IostatOk)
    return false;
  Elements elements(item);
  int64_t bytes = elements.bytesOfEach;
  for (auto [extent, _] : elements.dimensions)
    bytes *= extent;
  done += bytes;

  if (access == kSequential && done <= room &&
      done > std::numeric_limits<Marker>::max())
    runtime::die(layout::message(
        request.file, ":", request.line,
        ": error: a sequential record holds less than 4 GiB, but this one has "
        "at least ",
        done, " bytes; open the unit with ACCESS='STREAM'"));
  if (access != kStream && done > room)
    leaveErrorToFlang(done);
  else
    move(item);
  return status == IostatOk;
}

void RecordStream::endOutput() {
  if (access == kDirect) {
    static std::array<char, 1 << 16> zeros;
    for (; done < room; done += std::ssize(zeros))
      move(*Item(zeros.data(), std::min(room - done, std::ssize(zeros))).get());
    return;
  }

  auto length = static_cast<Marker>(done);
  for (int64_t offset : {done, -kMarkerBytes}) {
    seek(offset);
    move(*Item(length).get());
  }
  // The record that was written last is the last of its file.
  seek(done + kMarkerBytes);
  if (status != IostatOk)
    return;
  Cookie cookie =
      IONAME(BeginEndfile)(request.unit, request.file, request.line);
  handlers.enableFor(cookie);
  end(cookie);
}

Iostat RecordStream::finish() {
  if (isFinished)
    return status;
  if (access != kStream && status == IostatOk) {
    if (request.isInput)
      seek(room + (access == kSequential ? kMarkerBytes : 0));
    else
      endOutput();
    connection.recordNumber = recordNumber + 1;
  }
  restoreAccess();
  return status;
}

void RecordStream::getMessage(std::span<char> text) {
  if (finish() == IostatOk)
    return;
  std::ranges::fill(text, ' ');
  std::copy_n(message.begin(), std::min(message.size(), text.size()),
              text.begin());
}
