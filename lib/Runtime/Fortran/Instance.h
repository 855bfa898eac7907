//===- Instance.h - One distributed variable, while it lives ----*- C++ -*-===//

#ifndef HPF_LIB_RUNTIME_FORTRAN_INSTANCE_H
#define HPF_LIB_RUNTIME_FORTRAN_INSTANCE_H

#include "../Array.h"
#include "hpf/Runtime/FortranArrays.h"

#include <memory>

namespace hpf::runtime::fortran {

using Subscripts = PerDimension<layout::Subscript>;
using Axes = std::vector<layout::TemplateAxis>;
using SharedArray = std::shared_ptr<Array>;

/// The most that a rank holds of a section that passes through it.
inline constexpr int64_t kSlabBytes = int64_t{4} << 20;

/// A compiled program has a handler of errors that ends it.
[[noreturn]] void fail(const char *site, const std::string &problem);

/// Without `axes`, the last dimension is distributed in blocks.
SharedArray createArray(const char *site, int64_t elementBytes,
                        std::span<const int64_t> extents, const Axes &axes);

bool hasMapping(const Array &array, const Axes &axes);

/// Copies the dimensions that `box` has room for.
Box copyBox(const Box &box);

/// Subscripts that select everything of these extents.
Subscripts selectAll(std::span<const int64_t> extents);

/// Dimensions beyond the rank count one element.
PerDimension<int64_t> countElements(const Subscripts &section);

/// Turns each scalar subscript into a triplet of one element.
Subscripts toTriplets(Subscripts section);

class Argument;

struct Instance {
  /// Null if the image is of no distributed variable.
  static Instance *find(const char *image);

  /// Reports a variable that has no image.
  static Instance &use(const char *site, const char *image, bool isWritten);

  /// The image is contiguous, whatever the strides of `box`.
  Instance(const char *site, const char *name, CopyFunction copy,
           const Box &box);
  Instance(const Instance &) = delete;
  Instance &operator=(const Instance &) = delete;
  ~Instance();

  /// Precedes each use of `array`.
  Instance &use(bool writes);
  void remap(const char *place, Axes newAxes);
  /// Calls `copy`, and charges its costs to `place`.
  void assign(const char *place, Descriptor *target, const Subscripts &to,
              Descriptor *source, const Subscripts &from) const;

  std::span<const int64_t> getExtents() const {
    return std::span(extents).first(image.rank);
  }
  Subscripts selectAll() const { return fortran::selectAll(getExtents()); }
  int64_t countBytes(const Subscripts &section) const;

  /// Whether no subscript is a triplet.
  bool isElement(const Subscripts &section) const;

  /// The least section that holds `element` and all that follow it.
  Subscripts selectFrom(const Subscripts &element) const;

  Subscripts readSection(const layout::Subscript *section) const;

  /// Reports subscripts that leave the array.
  void check(const char *place, const Subscripts &section) const;

  /// Copy between a section and contiguous memory.
  void pack(const Subscripts &section, char *buffer) const;
  void unpack(const Subscripts &section, const char *buffer) const;

  /// Copy between a section and its place in the image.
  void gather(const Subscripts &section);
  void scatter(const Subscripts &section);

  /// Gives the image's pages back once enough of them are in use.
  void trimImage();

  /// Keeps the whole variable in its image until the last loan ends, so that
  /// its name and the code that borrows it see each other's writes.
  void moveIntoImage();

  const char *site;
  const char *name;
  CopyFunction copy;
  Box image;
  PerDimension<int64_t> extents = {};
  /// Null if the image is the program's.
  std::unique_ptr<char[]> ownImage;
  Box localPart = {};

  /// Empty until the variable is mapped.
  Axes axes;
  /// Null before the first use. A dummy may share that of its actual argument.
  SharedArray array;
  /// The distributed array, while `array` is the image.
  SharedArray suspended;
  /// Whether the image holds values before the first use.
  bool hasValues = false;
  bool isWritten = false;
  /// Null unless this is a dummy.
  std::unique_ptr<Argument> argument;

  int64_t imageBytesInUse = 0;
  int64_t numExposures = 0;
  /// The exposures that running code may write.
  std::vector<const Exposure *> loans;
};

struct Exposure {
  /// Null if the variable has no image.
  Instance *instance = nullptr;
  Subscripts section = {};
  int64_t usage = 0;
  /// Null unless it is offered, and not taken yet.
  const int64_t *dummy = nullptr;
};

/// Null if the running call offers nothing to `dummy`.
const Exposure *takeOffer(const int64_t *dummy);

/// The actual argument of a mapped dummy.
class Argument {
public:
  /// `box` is the actual argument if there is no `offer`.
  static std::unique_ptr<Argument> create(const Instance &dummy, const Box &box,
                                          const Exposure *offer);
  virtual ~Argument() = default;

  /// Gives `dummy` its array, with the values. Unless it has a mapping, it
  /// inherits one.
  virtual void copyIn(Instance &dummy) = 0;
  virtual void copyOut(Instance &dummy) = 0;
};

} // namespace hpf::runtime::fortran

#endif // HPF_LIB_RUNTIME_FORTRAN_INSTANCE_H
