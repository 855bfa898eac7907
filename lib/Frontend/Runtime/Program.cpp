//===- Program.cpp - How a Fortran program starts and stops ---------------===//

#include "Context.h"
#include "Main.h"
#include "Ranks.h"
#include "flang/Runtime/stop.h"

using namespace hpf;
using namespace hpf::fortran;

/// Returns on the rank that is to report the end, and gives the job its status.
/// `mayBeAlone` is for what a pure procedure may do in a parallel loop.
static void leave(bool mayBeAlone) {
  bool speaks = isSpeaker();
  bool isLocal = isAlone() && runtime::Context::current &&
                 runtime::Context::current->getNumRanks() > 1;
  if (isLocal)
    speaks = runtime::Context::current->getRank() == 0;
  // A rank that exits without the others makes MPI's launcher end them.
  if (!runtime::endMain(/*isCertain=*/!mayBeAlone && !isLocal))
    return;
  // With any other status the launcher would not let the speaker finish.
  if (!speaks)
    std::exit(EXIT_SUCCESS);
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void hpfFortranRunMain(void (*program)()) {
  runtime::Settings settings;
  if (!settings.readEnvironment() && settings.playedRanks != 0)
    runtime::die("error: HPF_PLAY_RANKS cannot run a Fortran program, whose "
                 "ranks each need their own variables; use mpirun");
  static void (*body)() = program;
  hpfRunMain(0, nullptr, [] {
    body();
    return 0;
  });
}

[[noreturn]] void HPF_WRAPPER(StopStatement)(int code, bool isError,
                                             bool isQuiet) {
  leave(isError);
  RTNAME(StopStatement)(code, isError, isQuiet);
}

[[noreturn]] void HPF_WRAPPER(StopStatementText)(const char *text,
                                                 size_t length, bool isError,
                                                 bool isQuiet) {
  leave(isError);
  RTNAME(StopStatementText)(text, length, isError, isQuiet);
}

[[noreturn]] void HPF_WRAPPER(Exit)(int status) {
  leave(/*mayBeAlone=*/false);
  RTNAME(Exit)(status);
}

[[noreturn]] void HPF_WRAPPER(ReportFatalUserError)(const char *message,
                                                    const char *file,
                                                    int line) {
  leave(/*mayBeAlone=*/true);
  RTNAME(ReportFatalUserError)(message, file, line);
}
}
// NOLINTEND(readability-identifier-naming)
