//===- RecordStream.h - Unformatted records in pieces -----------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_RUNTIME_RECORDSTREAM_H
#define HPF_LIB_FRONTEND_RUNTIME_RECORDSTREAM_H

#include "Ranks.h"
#include "flang/Runtime/io-api.h"

#include <array>
#include <optional>
#include <span>

namespace hpf::fortran {

using Cookie = Fortran::runtime::io::Cookie;

/// The conditions that a statement handles itself.
struct Handlers {
  void enableFor(Cookie cookie) const;

  bool hasIoStat = false;
  bool hasErr = false;
  bool hasEnd = false;
  bool hasEor = false;
  bool hasIoMsg = false;
};

/// Flang buffers all the data of an unformatted statement. This runs one as a
/// statement for each item instead, and meanwhile gives the unit stream access,
/// so that they add up to one record.
class RecordStream {
public:
  struct Request {
    int unit = 0;
    bool isInput = false;
    const char *file = nullptr;
    int line = 0;
  };

  /// Whether `cookie`, which has transferred nothing, can be taken over.
  static bool suits(Cookie cookie, const Request &request,
                    bool hasRecordNumber);

  /// Ends the statement of `cookie`, and takes its place.
  RecordStream(Cookie cookie, const Request &request, Handlers handlers);

  /// Returns false, and does nothing, after an error.
  bool transfer(const Descriptor &item);
  /// Completes the record, the first time, and returns its status.
  Fortran::runtime::io::Iostat finish();
  void getMessage(std::span<char> text);

private:
  struct Connection;
  static Connection &getConnection(Cookie cookie);

  Cookie begin() const;
  void end(Cookie cookie);
  void seek(int64_t offset) const;
  void move(const Descriptor &item);
  template <typename T>
  std::optional<T> peek(int64_t offset) const;
  void measureInput();
  void restoreAccess();
  void leaveErrorToFlang(int64_t bytes);
  void endOutput();

  Request request;
  Handlers handlers;
  Connection &connection;
  int32_t access;
  int64_t recordNumber;
  /// Where in the file the record's data begins.
  int64_t start;
  /// The most bytes that the record can have, and those transferred so far.
  int64_t room;
  int64_t done = 0;
  bool isFinished = false;
  Fortran::runtime::io::Iostat status = Fortran::runtime::io::IostatOk;
  std::array<char, 256> message = {};
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_RUNTIME_RECORDSTREAM_H
