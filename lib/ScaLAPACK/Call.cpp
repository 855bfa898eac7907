//===- Call.cpp - One call of a routine, in its context -------------------===//
//
// An attribute of a grid's communicator names its context. Grids of the same
// processes in the same order share one, which lasts until MPI ends: programs
// make and free grids often, and processes free them in different orders, while
// making or freeing a context blocks until all have come.
//
//===----------------------------------------------------------------------===//

#include "Call.h"

#include "../Runtime/Context.h"
#include "Host.h"

#include <print>

using namespace hpf;
using namespace hpf::runtime;
using namespace hpf::scalapack;

/// So many contexts of a process get shared memory, and so many of the most
/// recently used keep their plans and buffers.
constexpr int kMaxSharingContexts = 6;
constexpr size_t kMaxWarmContexts = 3;

/// Another MPI's handles mean nothing here, so this call takes none.
static void refuseForeignMPI() {
#ifdef OPEN_MPI
  constexpr bool kIsBuiltForOpenMPI = true;
#else
  constexpr bool kIsBuiltForOpenMPI = false;
#endif
  // MPICH's `MPI_MAX_LIBRARY_VERSION_STRING` is the larger.
  std::string version(8192, '\0');
  int length = 0;
  MPI_Get_library_version(version.data(), &length);
  if (version.starts_with("Open MPI") != kIsBuiltForOpenMPI)
    die(layout::message(
        "libhpf_scalapack.so: error: it was built for ",
        kIsBuiltForOpenMPI ? "Open MPI" : "MPICH", ", but the program runs on ",
        version.substr(0, version.find_first_of(std::string(",\n\0", 3)))));
}

static void endAllRanks(const char *message, void *) {
  std::println(stderr, "{}", message);
  MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

namespace {
class Contexts {
public:
  static Contexts &get() {
    // MPI may end after static objects have been destroyed.
    static auto *contexts = new Contexts;
    return *contexts;
  }

  HpfContext *use(MPI_Comm communicator);

private:
  struct Entry {
    MPI_Group group;
    HpfContext *context;
  };

  Contexts();
  HpfContext *findOrCreate(MPI_Comm communicator);
  static int destroyAll(MPI_Comm, int, void *, void *);

  int key = MPI_KEYVAL_INVALID;
  /// In the order of their creation, on which all processes agree.
  std::vector<Entry> entries;
  /// The most recently used comes last.
  std::vector<HpfContext *> warm;
};
} // namespace

Contexts::Contexts() {
  refuseForeignMPI();
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &key,
                         nullptr);
  // `MPI_Finalize` starts by deleting the attributes of `MPI_COMM_SELF`.
  int finalKey = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, destroyAll, &finalKey, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, finalKey, nullptr);
}

int Contexts::destroyAll(MPI_Comm, int, void *, void *) {
  for (Entry &entry : std::exchange(get().entries, {})) {
    hpfContextDestroy(entry.context);
    MPI_Group_free(&entry.group);
  }
  return MPI_SUCCESS;
}

HpfContext *Contexts::findOrCreate(MPI_Comm communicator) {
  MPI_Group group = MPI_GROUP_NULL;
  MPI_Comm_group(communicator, &group);
  for (const Entry &entry : entries) {
    int relation = MPI_UNEQUAL;
    MPI_Group_compare(group, entry.group, &relation);
    if (relation == MPI_IDENT) {
      MPI_Group_free(&group);
      return entry.context;
    }
  }

  int most = static_cast<int>(entries.size());
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, communicator);
  Settings settings;
  if (layout::Problem problem = settings.readEnvironment())
    endAllRanks(("libhpf_scalapack.so: error: " + *problem).c_str(), nullptr);
  if (most >= kMaxSharingContexts)
    settings.method = Settings::Method::Messages;
  auto transport = createMPITransport(communicator, settings);
  auto *context = new HpfContext(std::move(transport), settings, std::nullopt);
  hpfContextSetErrorHandler(context, endAllRanks, nullptr);
  entries.push_back({group, context});
  return context;
}

HpfContext *Contexts::use(MPI_Comm communicator) {
  HpfContext *context = nullptr;
  int isFound = 0;
  MPI_Comm_get_attr(communicator, key, static_cast<void *>(&context), &isFound);
  if (!isFound) {
    context = findOrCreate(communicator);
    MPI_Comm_set_attr(communicator, key, context);
  }
  std::erase(warm, context);
  warm.push_back(context);
  if (warm.size() > kMaxWarmContexts) {
    warm.front()->shrink();
    warm.erase(warm.begin());
  }
  return context;
}

Call::Call(const char *routine, int blacsContext) : routine(routine) {
  constexpr int kSystemHandle = 10;
  Contexts &contexts = Contexts::get();
  int handle = 0;
  Cblacs_get(blacsContext, kSystemHandle, &handle);
  communicator = Cblacs2sys_handle(handle);
  context = contexts.use(communicator);
  if (int number = ProcessGrid(blacsContext).getOwnNumber();
      number != context->getRank())
    context->raise(routine,
                   layout::message("process ", number, " of the grid is rank ",
                                   context->getRank(), " of its communicator"));
  hpfContextMakeCurrent(context);
  context->beginStatement();
  ++context->nesting;
}

Call::~Call() {
  --context->nesting;
  context->endStatement(routine);
}
