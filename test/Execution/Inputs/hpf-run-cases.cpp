//===- hpf-run-cases.cpp - Runs the cases that fuzz.py writes -------------===//
//
// Gives each rank its parts of a case's arrays, calls the compiled statement,
// and compares the storage byte for byte with what the oracle expects.
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "hpf-c/Runtime.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <print>
#include <random>
#include <span>
#include <sstream>
#include <tuple>
#include <unistd.h>

using namespace hpf;
using namespace hpf::host;
using runtime::Descriptor;

namespace {

// Only as friends are these operators found by the one for vectors.
// NOLINTBEGIN(llvm-prefer-static-over-anonymous-namespace)

/// A stretch of the data file.
struct Bytes {
  size_t offset = 0;
  size_t size = 0;

  friend std::istream &operator>>(std::istream &input, Bytes &bytes) {
    return input >> bytes.offset >> bytes.size;
  }
};

/// What one rank stores of an array. A part without elements has no extents.
struct Part {
  std::vector<int64_t> extents;
  Bytes contents;

  friend std::istream &operator>>(std::istream &input, Part &part) {
    return input >> part.extents >> part.contents;
  }
};

struct Array {
  Kernel creator;
  /// For each rank.
  std::vector<Part> before;
  std::vector<Part> after;

  friend std::istream &operator>>(std::istream &input, Array &array) {
    return input >> array.creator >> array.before >> array.after;
  }
};

/// See `Case` in cases.py.
struct Case {
  std::string name;
  Kernel statement;
  std::vector<size_t> arguments;
  bool hasResult = false;
  /// Negative if there is none.
  int64_t root = -1;
  Bytes scalarsBefore;
  Bytes scalarsAfter;
  std::vector<Array> arrays;

  friend std::istream &operator>>(std::istream &input, Case &test) {
    return input >> test.name >> test.statement >> test.arguments >>
           test.hasResult >> test.root >> test.scalarsBefore >>
           test.scalarsAfter >> test.arrays;
  }
};

// NOLINTEND(llvm-prefer-static-over-anonymous-namespace)

struct Suite {
  std::vector<Case> cases;
  std::string data;
  std::vector<std::string> libraries;
  bool hasFailed = false;

  std::string_view get(Bytes bytes) const {
    return std::string_view(data).substr(bytes.offset, bytes.size);
  }
};

/// One rank's execution of one case.
class Execution {
public:
  Execution(Suite &suite, const Case &test, const std::string &library)
      : suite(suite), test(test), library(library),
        label("case " + test.name + " of " +
              library.substr(library.rfind('/') + 1) + " on rank " +
              std::to_string(rank)) {}

  void run(HpfContext *context, bool createsBackwards);

private:
  Kernel bind(Kernel kernel) const {
    kernel.bind(library);
    return kernel;
  }

  void complain(const std::string &what) {
    std::println(stderr, "{}: {}", label, what);
    suite.hasFailed = true;
  }

  /// The storage of `array`, which must have the part's extents and no holes.
  std::span<char> view(Descriptor *array, const Part &part);

  void compare(const std::string &what, std::span<const char> found,
               std::string_view expected, int64_t elementBytes);

  Suite &suite;
  const Case &test;
  const std::string &library;
  int64_t rank = hpfRank();
  std::string label;
};

} // namespace

/// What to print if the process crashes or hangs.
static char lastWords[256];

static void sayLastWords(int signal) {
  std::ignore = write(STDERR_FILENO, lastWords,
                      std::char_traits<char>::length(lastWords));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Interrupts this process five times a millisecond, and now and then sleeps.
static void stallAtRandom() {
  static std::minstd_rand generator(getpid());
  std::signal(SIGUSR1, [](int) {
    timespec pause = {0, static_cast<long>(generator() % 3'000'000)};
    if (generator() % 16 == 0)
      nanosleep(&pause, nullptr);
  });
  sigevent event = {};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = SIGUSR1;
  timer_t timer = nullptr;
  itimerspec period = {{0, 200'000}, {0, 200'000}};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 ||
      timer_settime(timer, 0, &period, nullptr) != 0)
    fail("cannot start a timer");
}

std::span<char> Execution::view(Descriptor *array, const Part &part) {
  int64_t elements = 1;
  bool isAsExpected = true;
  for (int64_t position = 0; position < array->rank; ++position) {
    const runtime::LocalDimension &dimension = array->dimensions[position];
    isAsExpected &=
        part.extents.empty() ||
        (dimension.localExtent == part.extents[position] &&
         (dimension.localExtent == 1 || dimension.localStride == elements));
    elements *= dimension.localExtent;
  }
  size_t bytes = elements * array->elementBytes;
  if (!isAsExpected || bytes != part.contents.size)
    fail(label + ": wrong local extents or strides; " + std::to_string(bytes) +
         " bytes are stored and " + std::to_string(part.contents.size) +
         " expected");
  return {array->data, bytes};
}

void Execution::compare(const std::string &what, std::span<const char> found,
                        std::string_view expected, int64_t elementBytes) {
  if (std::ranges::equal(found, expected))
    return;
  auto wrong = std::ranges::mismatch(found, expected).in1;
  complain(what + " is wrong from local element " +
           std::to_string((wrong - found.begin()) / elementBytes) + " of " +
           std::to_string(std::ssize(found) / elementBytes));
}

void Execution::run(HpfContext *context, bool createsBackwards) {
  constexpr unsigned kSecondsUntilHang = 60;
  alarm(kSecondsUntilHang);
  std::snprintf(lastWords, sizeof(lastWords), "%s: crashed or hung\n",
                label.c_str());
  hpfContextSetErrorHandler(
      context,
      [](const char *message, void *label) {
        fail(*static_cast<std::string *>(label) + ": " + message);
      },
      &label);

  std::vector<Descriptor *> arrays(test.arrays.size());
  for (size_t step = 0; step < arrays.size(); ++step) {
    size_t number = createsBackwards ? arrays.size() - 1 - step : step;
    const Part &part = test.arrays[number].before[rank];
    arrays[number] = bind(test.arrays[number].creator).create();
    std::ranges::copy(suite.get(part.contents),
                      view(arrays[number], part).begin());
  }

  // Other ranks than a root hold zeros, which must be neither read nor changed.
  bool hasScalars = test.root < 0 || test.root == rank;
  std::string zeros(test.scalarsBefore.size, '\0');
  std::string_view initial = hasScalars ? suite.get(test.scalarsBefore) : zeros;
  std::vector<char> scalars(initial.begin(), initial.end());

  Kernel statement = bind(test.statement);
  // A function ignores the arguments that it does not have.
  std::array<Descriptor *, 5> passed = {};
  std::ranges::transform(test.arguments, passed.begin(),
                         [&](size_t number) { return arrays[number]; });
  auto [a, b, c, d, e] = passed;
  if (test.hasResult)
    arrays[0] = statement.call<Descriptor *>(scalars.data(), a);
  else
    statement.call(scalars.data(), a, b, c, d, e);

  int64_t elementBytes = arrays[0]->elementBytes;
  compare("the memref", scalars,
          hasScalars ? suite.get(test.scalarsAfter) : zeros, elementBytes);
  for (size_t number = 0; number < arrays.size(); ++number) {
    const Part &part = test.arrays[number].after[rank];
    compare("array " + std::to_string(number), view(arrays[number], part),
            suite.get(part.contents), elementBytes);
    hpfArrayFree(arrays[number]);
  }
  hpfContextSetErrorHandler(context, failOnError, nullptr);
}

static void runSuite(HpfContext *context, void *userData) {
  auto &suite = *static_cast<Suite *>(userData);
  size_t count = 0;
  for (const std::string &library : suite.libraries)
    for (const Case &test : suite.cases) {
      // The second time the plan is cached, and the arrays lie elsewhere.
      Execution execution(suite, test, library);
      execution.run(context, /*createsBackwards=*/false);
      execution.run(context, /*createsBackwards=*/true);
      ++count;
    }
  if (hpfRank() == 0)
    std::println("ran {} cases", count);
}

int main(int argc, char **argv) {
  if (argc < 5)
    fail("usage: hpf-run-cases CASES DATA PLAYED-RANKS LIBRARY...");
  Suite suite;
  std::ifstream cases(argv[1]);
  if (!(cases >> suite.cases))
    fail(std::string("cannot read cases from ") + argv[1]);
  std::ostringstream data;
  data << std::ifstream(argv[2], std::ios::binary).rdbuf();
  suite.data = std::move(data).str();
  suite.libraries.assign(argv + 4, argv + argc);

  for (int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV})
    std::signal(signal, sayLastWords);

  if (int64_t playedRanks = std::stoll(argv[3])) {
    hpfPlay(playedRanks, runSuite, &suite);
  } else {
    MPI_Init(&argc, &argv);
    HpfContext *context = hpfContextCreate(MPI_COMM_WORLD);
    hpfContextMakeCurrent(context);
    if (std::getenv("STALL_AT_RANDOM"))
      stallAtRandom();
    runSuite(context, &suite);
    hpfContextDestroy(context);
    MPI_Finalize();
  }
  return suite.hasFailed ? EXIT_FAILURE : EXIT_SUCCESS;
}
