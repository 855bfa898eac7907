//===- Context.cpp - The runtime's state for one communicator -------------===//

#include "Context.h"

#include "Compute/Computation.h"
#include "Exchange.h"
#include "Stencil/Stencil.h"
#include "Sweep.h"
#include "hpf-c/Host.h"

#include <cstdlib>
#include <print>

using namespace hpf;
using namespace hpf::runtime;

void runtime::die(const std::string &message) {
  std::println(stderr, "{}", message);
  std::exit(EXIT_FAILURE);
}

Context::Context(std::unique_ptr<Transport> transport, const Settings &settings,
                 layout::Problem problem)
    : transport(std::move(transport)), settings(settings),
      stencil(std::make_unique<Stencil>(*this)),
      sweep(std::make_unique<Sweep>(*this)),
      exchange(std::make_unique<Exchange>(*this)),
      computation(std::make_unique<Computation>(*this)) {
  if (problem)
    error = "error: " + *problem;
  if (settings.printsStatistics)
    meter.turnOn();
  if (settings.writesTrace) {
    trace = std::make_unique<Trace>(*this->transport);
    if (layout::Problem refusal = trace->start()) {
      error = "error: " + *refusal;
      trace.reset();
    } else {
      meter.turnOn(*trace);
    }
  }
}

Context::~Context() { report(); }

bool Context::report() {
  if (std::exchange(hasReported, true))
    return true;
  if (settings.printsStatistics)
    statistics.report(*transport);
  layout::Problem problem = trace ? trace->write() : std::nullopt;
  if (problem)
    std::println(stderr, "error: {}", *problem);
  return !problem;
}

Context &Context::getCurrent() {
  if (!current)
    die("error: this thread runs hpf code, but has no current context; call "
        "hpfContextMakeCurrent first");
  return *current;
}

void Context::raise(const char *site, const std::string &problem) {
  // A front end may name the target, as in "f.f90:3:5 (a)".
  std::string place = site;
  std::string note;
  if (size_t name = place.rfind(" (");
      place.ends_with(')') && name != std::string::npos) {
    note = layout::message(" (in the assignment to '",
                           place.substr(name + 2, place.size() - name - 3),
                           "'; dimensions and indices count from 0)");
    place.resize(name);
  }
  std::string message = layout::message(place, ": error: ", problem, note);
  if (!error)
    error = message;
  if (errorHandler)
    errorHandler(message.c_str(), errorHandlerData);
}

void Context::failToAllocate(const char *site, const std::string &what) {
  raise(site,
        layout::message("rank ", getRank(), " cannot allocate ", what.c_str()));
  die(error.value_or(""));
}

void Context::shrink() {
  privatePool.shrinkTo(0);
  plans.clear();
  exchange = std::make_unique<Exchange>(*this);
  computation = std::make_unique<Computation>(*this);
}

void Context::recordCosts(const char *site) {
  meter.switchTo(nullptr);
  accumulate(costs, meter.costs);
  if (settings.printsStatistics)
    statistics.record(site, meter.costs);
  if (trace)
    trace->endStatement(site, meter.costs);
}

//===----------------------------------------------------------------------===//
// C interface
//===----------------------------------------------------------------------===//

int64_t hpfRank() { return Context::getCurrent().getRank(); }

int64_t hpfNumRanks() { return Context::getCurrent().getNumRanks(); }

/// MPI would end the process for any of these.
static layout::Problem checkCommunicator(MPI_Comm communicator) {
  int hasStarted = 0;
  int hasEnded = 0;
  MPI_Initialized(&hasStarted);
  MPI_Finalized(&hasEnded);
  if (!hasStarted || hasEnded)
    return "MPI is not running; create a context between MPI_Init and "
           "MPI_Finalize";
  if (communicator == MPI_COMM_NULL)
    return "the communicator is MPI_COMM_NULL";
  int hasTwoGroups = 0;
  MPI_Comm_test_inter(communicator, &hasTwoGroups);
  if (hasTwoGroups)
    return "the communicator is an intercommunicator";
  return std::nullopt;
}

HpfContext *hpfContextCreateFromFortran(MPI_Fint communicator) {
  return hpfContextCreate(checkCommunicator(MPI_COMM_SELF)
                              ? MPI_COMM_NULL
                              : MPI_Comm_f2c(communicator));
}

HpfContext *hpfContextCreate(MPI_Comm communicator) {
  Settings settings;
  if (layout::Problem problem = checkCommunicator(communicator))
    return new HpfContext(createSoloTransport(0, 1), settings, problem);
  layout::Problem problem = settings.readEnvironment();
  auto transport = createMPITransport(communicator, settings);
  return new HpfContext(std::move(transport), settings, problem);
}

HpfContext *hpfContextCreateSolo(int64_t rank, int64_t numRanks) {
  Settings settings;
  layout::Problem problem = settings.readEnvironment();
  return new HpfContext(createSoloTransport(rank, numRanks), settings, problem);
}

void hpfContextDestroy(HpfContext *context) {
  if (Context::current == context)
    Context::current = nullptr;
  delete context;
}

void hpfContextMakeCurrent(HpfContext *context) { Context::current = context; }

const char *hpfContextTakeError(HpfContext *context) {
  layout::Problem error = std::exchange(context->error, std::nullopt);
  if (!error)
    return nullptr;
  context->takenError = std::move(*error);
  return context->takenError.c_str();
}

void hpfContextSetErrorHandler(HpfContext *context, HpfErrorHandler handler,
                               void *userData) {
  context->errorHandler = handler;
  context->errorHandlerData = userData;
}

HpfCosts hpfContextTakeCosts(HpfContext *context) {
  context->meter.turnOn();
  return std::exchange(context->costs, {});
}

void hpfContextClearPlans(HpfContext *context) { context->plans.clear(); }

int64_t hpfContextGetPlanBytes(HpfContext *context) {
  return context->plans.bytes();
}
