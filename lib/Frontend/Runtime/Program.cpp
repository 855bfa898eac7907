//===- Program.cpp - How a Fortran program starts and stops ---------------===//

#include "Context.h"
#include "Main.h"
#include "Ranks.h"
#include "flang/Runtime/stop.h"

#include <algorithm>
#include <cfenv>

using namespace hpf;
using namespace hpf::fortran;

/// The floating-point exceptions that signal here or, if all ranks call this,
/// on any of them.
static int findExceptions(bool isCollective) {
  constexpr std::array kExceptions = {FE_DIVBYZERO, FE_INEXACT, FE_INVALID,
                                      FE_OVERFLOW, FE_UNDERFLOW};
  std::array<uint64_t, kExceptions.size()> signalling;
  std::ranges::transform(kExceptions, signalling.begin(), std::fetestexcept);
  if (isCollective)
    runtime::Context::current->transport->agreeOnLargest(signalling);
  return std::ranges::fold_left(signalling, 0, std::bit_or());
}

/// Returns on the rank that is to report the end, and gives the job its status.
/// `mayBeAlone` is for what a pure procedure may do in a parallel loop.
static void leave(bool mayBeAlone) {
  int exceptions = findExceptions(!mayBeAlone && !isAlone());
  bool speaks = isSpeaker();
  bool isLocal = isAlone() && runtime::Context::current &&
                 runtime::Context::current->getNumRanks() > 1;
  if (isLocal)
    speaks = runtime::Context::current->getRank() == 0;
  // A rank that exits without the others makes MPI's launcher end them.
  bool hasEnded = runtime::endMain(/*isCertain=*/!mayBeAlone && !isLocal);
  // STOP tells of them, and MPI has raised its own.
  std::feclearexcept(FE_ALL_EXCEPT);
  std::feraiseexcept(exceptions);
  // With any other status the launcher would not let the speaker finish.
  if (hasEnded && !speaks)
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
    std::feclearexcept(FE_ALL_EXCEPT);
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
