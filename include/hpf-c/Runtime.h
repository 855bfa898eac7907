//===- Runtime.h - Hosting compiled hpf functions -----------------*- C -*-===//
//
// A context holds all that the runtime keeps for one communicator. Compiled
// code creates its arrays in the calling thread's current context.
//
//===----------------------------------------------------------------------===//

#ifndef HPF_C_RUNTIME_H
#define HPF_C_RUNTIME_H

#include <mpi.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct HpfContext HpfContext;
typedef void (*HpfErrorHandler)(const char *message, void *userData);

/** Creates a context on a duplicate of `communicator`; collective. MPI must
 * have been started, and stays the caller's to end. */
HpfContext *hpfContextCreate(MPI_Comm communicator);

/** Creates a context that plays one of `numRanks` ranks on its own, to time
 * that rank's work. What it sends is dropped and what it receives is
 * arbitrary. It needs no MPI. */
HpfContext *hpfContextCreateSolo(int64_t rank, int64_t numRanks);

/** Collective. The context's arrays must not be used afterwards. */
void hpfContextDestroy(HpfContext *context);

void hpfContextMakeCurrent(HpfContext *context);

/** Returns the message of the first error since the last call, or null. It is
 * valid until the next call. */
const char *hpfContextTakeError(HpfContext *context);

/** Has `handler` called on each error, before the statement is skipped. */
void hpfContextSetErrorHandler(HpfContext *context, HpfErrorHandler handler,
                               void *userData);

/** What the statements of a context have cost this rank. */
typedef struct HpfCosts {
  /** Seconds spent on plans and tables, which later executions reuse. */
  double sharable;
  /** Seconds spent in loops over elements. */
  double nonSharable;
  /** Seconds spent sending and waiting. */
  double communication;
  /** Received from other ranks, or read from their storage. */
  int64_t bytes;
  int64_t messages;
  /** Elements of targets that this rank wrote. */
  int64_t elements;
} HpfCosts;

/** Returns the costs since the last call. The first call starts the counting,
 * which is otherwise off. */
HpfCosts hpfContextTakeCosts(HpfContext *context);

/** Forgets all plans and tables, so that each statement runs as on its first
 * execution. */
void hpfContextClearPlans(HpfContext *context);

/** Returns how many bytes the cached plans and tables take. */
int64_t hpfContextGetPlanBytes(HpfContext *context);

/** Runs `body` once for each of `numRanks` ranks, each with its own current
 * context, on the calling thread. The ranks take turns where one would wait,
 * and exchange real data. It needs no MPI. */
void hpfPlay(int64_t numRanks, void (*body)(HpfContext *, void *userData),
             void *userData);

/** The `main` of a program that `hpfc` builds. Starts MPI, runs `program` in a
 * context of all ranks and returns its result. An error is printed and ends
 * every rank with status 1. */
int hpfRunMain(int argc, char **argv, int (*program)(void));

#ifdef __cplusplus
}
#endif

#endif /* HPF_C_RUNTIME_H */
