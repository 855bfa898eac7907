// What work.mlir asks of its surroundings.

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

static long readSetting(const char *name) {
  const char *text = getenv(name);
  return text ? atol(text) : 0;
}

long getExtent(void) { return readSetting("EXTENT"); }
long getRounds(void) { return readSetting("ROUNDS"); }

static long peakKilobytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

void beforeRound(long rank, long round) {
  static long early;
  if (rank == 1 && round == readSetting("FATAL_ROUND"))
    raise(SIGKILL);
  if (round == getRounds() / 4)
    early = peakKilobytes();
  if (round == getRounds() && early != 0)
    printf("memory %s\n", peakKilobytes() - early < 2048 ? "is flat" : "grows");
}
