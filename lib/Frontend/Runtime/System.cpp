//===- System.cpp - Clocks and the system, alike on all ranks -------------===//

#include "Ranks.h"
#include "flang/Runtime/command.h"
#include "flang/Runtime/execute.h"
#include "flang/Runtime/extensions.h"
#include "flang/Runtime/misc-intrinsic.h"
#include "flang/Runtime/random.h"
#include "flang/Runtime/stop.h"
#include "flang/Runtime/time-intrinsic.h"

#include <vector>

using namespace hpf;
using namespace hpf::fortran;
using namespace Fortran::runtime;

void fortran::shareRandomState() {
  if (isAlone())
    return;
  int64_t size = 0;
  RTNAME(RandomSeedSize)(Item(size).get(), __FILE__, __LINE__);

  std::vector<int64_t> seed(size);
  Item item(seed);
  RTNAME(RandomSeedGet)(item.get(), __FILE__, __LINE__);
  share(item.get());
  RTNAME(RandomSeedPut)(item.get(), __FILE__, __LINE__);
}

/// For an action without a result.
template <typename Action, typename... Outputs>
static void perform(Action action, Outputs... outputs) {
  speak(
      [&] {
        action();
        return true;
      },
      outputs...);
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// Only this seeds the generator differently on each rank.
void HPF_WRAPPER(RandomInit)(bool isRepeatable, bool isImageDistinct) {
  RTNAME(RandomInit)(isRepeatable, isImageDistinct);
  shareRandomState();
}

//===----------------------------------------------------------------------===//
// Clocks
//===----------------------------------------------------------------------===//

double HPF_WRAPPER(CpuTime)() { return speak(RTNAME(CpuTime)); }

int64_t HPF_WRAPPER(time)() { return speak(RTNAME(time)); }

int64_t HPF_WRAPPER(SystemClockCount)(int kind) {
  return speak([&] { return RTNAME(SystemClockCount)(kind); });
}

float HPF_WRAPPER(Secnds)(float *since, const char *file, int line) {
  return speak([&] { return RTNAME(Secnds)(since, file, line); });
}

double HPF_WRAPPER(Dsecnds)(double *since, const char *file, int line) {
  return speak([&] { return RTNAME(Dsecnds)(since, file, line); });
}

void HPF_WRAPPER(DateAndTime)(char *date, size_t dateLength, char *time,
                              size_t timeLength, char *zone, size_t zoneLength,
                              const char *file, int line,
                              const Descriptor *values) {
  perform(
      [&] {
        RTNAME(DateAndTime)
        (date, dateLength, time, timeLength, zone, zoneLength, file, line,
         values);
      },
      Region(date, dateLength), Region(time, timeLength),
      Region(zone, zoneLength));
  share(values);
}

void HPF_WRAPPER(Etime)(const Descriptor *values, const Descriptor *time,
                        const char *file, int line) {
  perform([&] { RTNAME(Etime)(values, time, file, line); }, values, time);
}

//===----------------------------------------------------------------------===//
// The process
//===----------------------------------------------------------------------===//

int32_t HPF_WRAPPER(ArgumentCount)() { return speak(RTNAME(ArgumentCount)); }

pid_t HPF_WRAPPER(GetPID)() { return speak(RTNAME(GetPID)); }

int32_t HPF_WRAPPER(GetCommand)(const Descriptor *command,
                                const Descriptor *length,
                                const Descriptor *message, const char *file,
                                int line) {
  return speak(
      [&] { return RTNAME(GetCommand)(command, length, message, file, line); },
      command, length, message);
}

int32_t HPF_WRAPPER(GetCommandArgument)(int32_t number, const Descriptor *value,
                                        const Descriptor *length,
                                        const Descriptor *message,
                                        const char *file, int line) {
  return speak(
      [&] {
        return RTNAME(GetCommandArgument)(number, value, length, message, file,
                                          line);
      },
      value, length, message);
}

int32_t HPF_WRAPPER(GetEnvVariable)(const Descriptor &name,
                                    const Descriptor *value,
                                    const Descriptor *length, bool trimsName,
                                    const Descriptor *message, const char *file,
                                    int line) {
  return speak(
      [&] {
        return RTNAME(GetEnvVariable)(name, value, length, trimsName, message,
                                      file, line);
      },
      value, length, message);
}

int32_t HPF_WRAPPER(GetCwd)(const Descriptor &path, const char *file,
                            int line) {
  return speak([&] { return RTNAME(GetCwd)(path, file, line); }, &path);
}

int32_t HPF_WRAPPER(Hostnm)(const Descriptor &name, const char *file,
                            int line) {
  return speak([&] { return RTNAME(Hostnm)(name, file, line); }, &name);
}

int HPF_WRAPPER(Chdir)(const char *path) {
  int status = speak([&] { return RTNAME(Chdir)(path); });
  // Local code may open files on the other ranks.
  if (!isSpeaker())
    RTNAME(Chdir)(path);
  return status;
}

//===----------------------------------------------------------------------===//
// Effects on the outside
//===----------------------------------------------------------------------===//

void HPF_WRAPPER(ExecuteCommandLine)(const Descriptor &command, bool waits,
                                     const Descriptor *exitStatus,
                                     const Descriptor *status,
                                     const Descriptor *message,
                                     const char *file, int line) {
  perform(
      [&] {
        RTNAME(ExecuteCommandLine)
        (command, waits, exitStatus, status, message, file, line);
      },
      exitStatus, status, message);
}

void HPF_WRAPPER(Rename)(const Descriptor &from, const Descriptor &to,
                         const Descriptor *status, const char *file, int line) {
  perform([&] { RTNAME(Rename)(from, to, status, file, line); }, status);
}

int32_t HPF_WRAPPER(Unlink)(const char *path, size_t length, const char *file,
                            int line) {
  return speak([&] { return RTNAME(Unlink)(path, length, file, line); });
}

int32_t HPF_WRAPPER(Fseek)(int unit, int64_t offset, int whence,
                           const char *file, int line) {
  return speak([&] { return RTNAME(Fseek)(unit, offset, whence, file, line); });
}

int64_t HPF_WRAPPER(Ftell)(int unit) {
  return speak([&] { return RTNAME(Ftell)(unit); });
}

void HPF_WRAPPER(Flush)(int unit) {
  perform([&] { RTNAME(Flush)(unit); });
}

void HPF_WRAPPER(Perror)(const char *text) {
  perform([&] { RTNAME(Perror)(text); });
}

void HPF_WRAPPER(PauseStatement)() { perform(RTNAME(PauseStatement)); }

void HPF_WRAPPER(PauseStatementInt)(int code) {
  perform([&] { RTNAME(PauseStatementInt)(code); });
}

void HPF_WRAPPER(PauseStatementText)(const char *text, size_t length) {
  perform([&] { RTNAME(PauseStatementText)(text, length); });
}
}
// NOLINTEND(readability-identifier-naming)
