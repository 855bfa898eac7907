//===- Values.h - What is known of a program's values -----------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_PROGRAM_VALUES_H
#define HPF_LIB_EXPLAIN_PROGRAM_VALUES_H

#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "hpf/Explain/Statement.h"

#include <set>

namespace hpf::explain {

/// Why a value is not known.
struct Ignorance {
  explicit operator bool() const {
    return !flags.empty() || !origin.empty() || !problem.empty();
  }
  void add(const Ignorance &other);

  /// The flags that would supply what it depends on.
  std::set<std::string> flags;
  /// Something that it depends on and no flag supplies.
  std::string origin;
  /// The error that the run raises in making it.
  std::string problem;
};

/// Has one of its members.
struct Fact {
  static Fact unknown(Ignorance why) { return {{}, {}, {}, std::move(why)}; }

  mlir::Attribute constant;
  std::shared_ptr<const Array> array;
  /// The shape of a memref.
  std::optional<llvm::SmallVector<int64_t>> extents;
  Ignorance ignorance;
};

using Facts = llvm::DenseMap<mlir::Value, Fact>;

/// Reads the values that one result needs, and collects what stands in the way.
/// Whatever it returns means nothing once there is `ignorance`.
class Reader {
public:
  explicit Reader(const Facts &facts) : facts(facts) {}

  const Fact &read(mlir::Value value);
  int64_t readInteger(mlir::OpFoldResult value);

  /// Returns nothing, and notes the problem, if `result` is an error.
  template <typename T>
  std::optional<T> check(llvm::Expected<T> result) {
    if (result)
      return std::move(*result);
    ignorance.add({{}, "", toString(result.takeError())});
    return std::nullopt;
  }

  Ignorance ignorance;

private:
  const Facts &facts;
};

/// Makes the arrays of one run.
class ArrayMaker {
public:
  explicit ArrayMaker(std::optional<int64_t> ranks) : ranks(ranks) {}

  /// `parameters` are the values of the type's `?`.
  Fact create(ArrayType type, mlir::ValueRange parameters, Reader &reader);
  /// `root` may be null.
  Fact wrap(ArrayType type, mlir::Value memref, mlir::Value root,
            Reader &reader);

  /// Notes in `reader` if it is not known.
  int64_t readRanks(Reader &reader) const;

  /// The most ranks that a grid has needed, if one did not depend on the job.
  std::optional<int64_t> getLargestGrid() const { return largestGrid; }

private:
  Fact finish(ArrayType type, llvm::Expected<Array> array, Reader &reader);

  std::optional<int64_t> ranks;
  std::optional<int64_t> largestGrid;
  int64_t count = 0;
};

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_PROGRAM_VALUES_H
