//===- IO.cpp - Input and output, once for all ranks ----------------------===//
//
// Only the speaker has external units. All ranks make the calls of a statement,
// and take the same branches because they get the same results. Output waits
// for nobody, unless the program asks for its status.
//
//===----------------------------------------------------------------------===//

#include "RecordStream.h"

#include <utility>
#include <vector>

using namespace hpf::fortran;
using namespace Fortran::runtime::io;

namespace {
/// A statement on an external unit.
struct Statement {
  Cookie cookie;
  std::optional<Handlers> handlers = std::nullopt;
  bool hasRecordNumber = false;
  /// From when the statement asks to be streamed until its first item.
  std::optional<RecordStream::Request> request = std::nullopt;
  /// Stands in for `cookie`, which has ended.
  std::optional<RecordStream> stream = std::nullopt;
};

/// The start of what Flang's lowering passes as a `NamelistGroup`.
struct Namelist {
  struct Item {
    const char *name;
    const Descriptor *descriptor;
  };

  const char *name;
  size_t itemCount;
  const Item *items;
};
} // namespace

/// They nest when a function in a list of items does its own I/O.
static thread_local std::vector<Statement> statements;

/// Null for a statement on an internal unit.
static Statement *find(Cookie cookie) {
  return !statements.empty() && statements.back().cookie == cookie
             ? &statements.back()
             : nullptr;
}

static bool isShared(Cookie cookie) { return !isAlone() && find(cookie); }

/// Null unless the speaker streams the statement's items.
static RecordStream *findStream(Cookie cookie) {
  Statement *statement = find(cookie);
  if (!statement)
    return nullptr;
  if (auto request = std::exchange(statement->request, std::nullopt);
      request &&
      RecordStream::suits(cookie, *request, statement->hasRecordNumber))
    statement->stream.emplace(cookie, *request,
                              statement->handlers.value_or(Handlers()));
  return statement->stream ? &*statement->stream : nullptr;
}

static bool transfer(Cookie cookie, const Descriptor &item,
                     bool (*ordinary)(Cookie, const Descriptor &)) {
  RecordStream *stream = findStream(cookie);
  return stream ? stream->transfer(item) : ordinary(cookie, item);
}

/// The other ranks get a null cookie.
template <typename Begin>
static Cookie begin(Begin action) {
  Cookie cookie = isSpeaker() ? action() : nullptr;
  statements.push_back({cookie});
  return cookie;
}

/// For a call that changes none of the program's variables. After an error
/// Flang ignores the rest of a statement, so it may go on.
template <typename Action>
static bool give(Cookie cookie, Action action) {
  if (!isShared(cookie))
    return action();
  if (isSpeaker()) {
    LocalScope scope;
    action();
  }
  return true;
}

/// For a call that yields its result and `outputs`.
template <typename Action, typename... Outputs>
static auto take(Cookie cookie, Action action, Outputs... outputs) {
  return isShared(cookie) ? speak(action, outputs...) : action();
}

#define LIST(...) __VA_ARGS__
#define BEGIN(name, parameters, ...)                                           \
  Cookie HPF_WRAPPER(ioBegin##name)(LIST parameters, const char *file,         \
                                    int line) {                                \
    return begin(                                                              \
        [&] { return IONAME(Begin##name)(__VA_ARGS__, file, line); });         \
  }
#define BEGIN_UNIT(name) BEGIN(name, (int unit), unit)
#define BEGIN_FORMATTED(name)                                                  \
  BEGIN(                                                                       \
      name,                                                                    \
      (const char *format, size_t length, const Descriptor *array, int unit),  \
      format, length, array, unit)
#define GIVE(name, parameters, ...)                                            \
  bool HPF_WRAPPER(io##name)(Cookie cookie, LIST parameters) {                 \
    return give(cookie, [&] { return IONAME(name)(cookie, __VA_ARGS__); });    \
  }
#define GIVE_VALUE(name, Type) GIVE(name, (Type value), value)
#define GIVE_TEXT(name)                                                        \
  GIVE(name, (const char *text, size_t length), text, length)
#define TAKE(name, parameters, output, ...)                                    \
  bool HPF_WRAPPER(io##name)(Cookie cookie, LIST parameters) {                 \
    return take(                                                               \
        cookie, [&] { return IONAME(name)(cookie, __VA_ARGS__); }, output);    \
  }

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

BEGIN_UNIT(Backspace)
BEGIN_UNIT(Close)
BEGIN_UNIT(Endfile)
BEGIN_UNIT(ExternalListInput)
BEGIN_UNIT(ExternalListOutput)
BEGIN_UNIT(Flush)
BEGIN_UNIT(InquireUnit)
BEGIN_UNIT(OpenUnit)
BEGIN_UNIT(Rewind)
BEGIN_UNIT(UnformattedInput)
BEGIN_UNIT(UnformattedOutput)
BEGIN_UNIT(WaitAll)
BEGIN_FORMATTED(ExternalFormattedInput)
BEGIN_FORMATTED(ExternalFormattedOutput)
BEGIN(InquireFile, (const char *path, size_t length), path, length)
BEGIN(Wait, (int unit, int id), unit, id)

Cookie HPF_WRAPPER(ioBeginOpenNewUnit)(const char *file, int line) {
  return begin([&] { return IONAME(BeginOpenNewUnit)(file, line); });
}

void HPF_WRAPPER(ioEnableHandlers)(Cookie cookie, bool hasIoStat, bool hasErr,
                                   bool hasEnd, bool hasEor, bool hasIoMsg) {
  Handlers handlers = {hasIoStat, hasErr, hasEnd, hasEor, hasIoMsg};
  if (Statement *statement = find(cookie))
    statement->handlers = handlers;
  if (cookie)
    handlers.enableFor(cookie);
}

/// Follows the start of an unformatted statement on distributed arrays, and
/// repeats its arguments.
void hpfFortranStreamRecord(Cookie cookie, int64_t isInput, int unit,
                            const char *file, int line) {
  // A statement inside another shares that one's record.
  if (cookie && statements.size() == 1)
    statements.back().request = {unit, isInput != 0, file, line};
}

bool HPF_WRAPPER(ioSetRec)(Cookie cookie, int64_t number) {
  if (Statement *statement = find(cookie))
    statement->hasRecordNumber = true;
  return give(cookie, [&] { return IONAME(SetRec)(cookie, number); });
}

bool HPF_WRAPPER(ioOutputDescriptor)(Cookie cookie, const Descriptor &item) {
  return give(cookie,
              [&] { return transfer(cookie, item, IONAME(OutputDescriptor)); });
}

bool HPF_WRAPPER(ioInputDescriptor)(Cookie cookie, const Descriptor &item) {
  return take(
      cookie, [&] { return transfer(cookie, item, IONAME(InputDescriptor)); },
      &item);
}

GIVE_TEXT(SetAccess)
GIVE_TEXT(SetAction)
GIVE_TEXT(SetAdvance)
GIVE_TEXT(SetAsynchronous)
GIVE_TEXT(SetBlank)
GIVE_TEXT(SetCarriagecontrol)
GIVE_TEXT(SetConvert)
GIVE_TEXT(SetDecimal)
GIVE_TEXT(SetDelim)
GIVE_TEXT(SetEncoding)
GIVE_TEXT(SetFile)
GIVE_TEXT(SetForm)
GIVE_TEXT(SetPad)
GIVE_TEXT(SetPosition)
GIVE_TEXT(SetRound)
GIVE_TEXT(SetSign)
GIVE_TEXT(SetStatus)
GIVE_VALUE(SetPos, int64_t)
GIVE_VALUE(SetRecl, size_t)

GIVE_TEXT(OutputAscii)
GIVE_VALUE(OutputInteger8, int8_t)
GIVE_VALUE(OutputInteger16, int16_t)
GIVE_VALUE(OutputInteger32, int32_t)
GIVE_VALUE(OutputInteger64, int64_t)
GIVE_VALUE(OutputInteger128, Fortran::common::int128_t)
GIVE_VALUE(OutputLogical, bool)
GIVE_VALUE(OutputNamelist, const NamelistGroup &)
GIVE_VALUE(OutputReal32, float)
GIVE_VALUE(OutputReal64, double)
GIVE(OutputComplex32, (float real, float imaginary), real, imaginary)
GIVE(OutputComplex64, (double real, double imaginary), real, imaginary)
GIVE(OutputDerivedType,
     (const Descriptor &item, const NonTbpDefinedIoTable *table), item, table)

TAKE(InputAscii, (char *text, size_t length), Region(text, length), text,
     length)
TAKE(InputComplex32, (float *item), Region(item, 2 * sizeof *item), item)
TAKE(InputComplex64, (double *item), Region(item, 2 * sizeof *item), item)
TAKE(InputDerivedType,
     (const Descriptor &item, const NonTbpDefinedIoTable *table), &item, item,
     table)
TAKE(InputInteger, (int64_t &item, int kind), Region(&item, kind), item, kind)
TAKE(InputLogical, (bool &item), Region(item), item)
TAKE(InputReal32, (float &item), Region(item), item)
TAKE(InputReal64, (double &item), Region(item), item)

TAKE(GetNewUnit, (int &unit, int kind), Region(&unit, kind), unit, kind)
TAKE(InquireCharacter, (InquiryKeywordHash keyword, char *text, size_t length),
     Region(text, length), keyword, text, length)
TAKE(InquireInteger64, (InquiryKeywordHash keyword, int64_t &value, int kind),
     Region(&value, kind), keyword, value, kind)
TAKE(InquireLogical, (InquiryKeywordHash keyword, bool &value), Region(value),
     keyword, value)
TAKE(InquirePendingId, (int id, bool &value), Region(value), id, value)

bool HPF_WRAPPER(ioInputNamelist)(Cookie cookie, const NamelistGroup &group) {
  bool result =
      take(cookie, [&] { return IONAME(InputNamelist)(cookie, group); });
  const auto &namelist = reinterpret_cast<const Namelist &>(group);
  if (isShared(cookie))
    for (size_t index = 0; index < namelist.itemCount; ++index)
      share(namelist.items[index].descriptor);
  return result;
}

size_t HPF_WRAPPER(ioGetSize)(Cookie cookie) {
  return take(cookie, [&] { return IONAME(GetSize)(cookie); });
}

int HPF_WRAPPER(ioGetAsynchronousId)(Cookie cookie) {
  return take(cookie, [&] { return IONAME(GetAsynchronousId)(cookie); });
}

void HPF_WRAPPER(ioGetIoMsg)(Cookie cookie, char *text, size_t length) {
  if (Statement *statement = find(cookie); statement && statement->stream)
    statement->stream->getMessage({text, length});
  else if (cookie)
    IONAME(GetIoMsg)(cookie, text, length);
  if (isShared(cookie))
    share({Region(text, length)});
}

Iostat HPF_WRAPPER(ioEndIoStatement)(Cookie cookie) {
  if (!find(cookie))
    return IONAME(EndIoStatement)(cookie);
  Statement statement = statements.back();
  statements.pop_back();
  auto end = [&] {
    return statement.stream ? statement.stream->finish()
                            : IONAME(EndIoStatement)(cookie);
  };
  if (statement.handlers)
    return speak(end);
  // An error ends the speaker, and with it the job.
  return cookie ? end() : IostatOk;
}
}
// NOLINTEND(readability-identifier-naming)
