//===- Emitter.h - Calling the runtime from Flang's code --------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_CONVERSION_EMITTER_H
#define HPF_LIB_FRONTEND_CONVERSION_EMITTER_H

#include "Program.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "hpf/Runtime/FortranArrays.h"

namespace hpf::fortran {

namespace rt = hpf::runtime::fortran;

/// Builds FIR. A *word* is an `i64`.
class Emitter : public fir::FirOpBuilder {
public:
  /// Inserts before `op`, at its location.
  Emitter(Program &program, mlir::Operation *op);

  mlir::Value getWord(int64_t number);
  mlir::Value toWord(mlir::Value number);
  mlir::Value toIndex(mlir::Value number);
  mlir::Type getPointerType();
  mlir::Value toPointer(mlir::Value address);
  mlir::Value getString(llvm::StringRef text);
  mlir::Value getSite();

  /// Stack memory that lives as long as the procedure.
  mlir::Value allocate(mlir::Type type);
  mlir::Value allocateWords(int64_t count);
  mlir::Value getWordAddress(mlir::Value words, int64_t position);
  mlir::Value loadWord(mlir::Value words, int64_t position);
  mlir::Value storeWords(mlir::ValueRange numbers);

  /// Declares the function from its arguments. Addresses and boxes lose their
  /// types on the way.
  mlir::Value call(llvm::StringRef name, mlir::ValueRange arguments,
                   mlir::Type resultType = {});

  /// Runs `emit` if the variable is present, and else yields zeros.
  llvm::SmallVector<mlir::Value>
  ifPresent(mlir::Value variable, mlir::TypeRange types,
            llvm::function_ref<llvm::SmallVector<mlir::Value>()> emit);

  /// The address of the first element, or null for an absent array.
  mlir::Value getAddress(mlir::Value variable);
  mlir::Value getBox(mlir::Value variable);
  mlir::Value getLowerBound(mlir::Value variable, int64_t dimension);
  mlir::Value getExtent(mlir::Value variable, int64_t dimension);

  /// The `layout::Subscript`s of `section`, or of all of the variable.
  mlir::Value getSubscripts(hlfir::DeclareOp variable,
                            hlfir::DesignateOp section);

  /// The site, the name, the copy function and the box, with which the runtime
  /// takes up a variable.
  llvm::SmallVector<mlir::Value> describe(llvm::StringRef name,
                                          mlir::Value box);

  /// `self` is the variable or box whose image is `image`.
  void map(mlir::Value image, mlir::Value self, const Mapping &mapping,
           bool remaps);

  /// Gives a variable that has none the mapping of its declaration.
  void map(hlfir::DeclareOp variable);

  /// Distributes a static or allocatable variable, unless it is already.
  void adopt(hlfir::DeclareOp variable, bool hasValues);

  /// The slot that holds an operand of a marker.
  mlir::Value getMarkerSlot(int64_t marker, int64_t operand);

  /// The address of the word with the `rt::Usage` of a dummy. The one that the
  /// procedure defines overrides those that its callers assume.
  mlir::Value getDummyWord(llvm::StringRef procedure, unsigned position,
                           int64_t assumed);
  void defineDummyWord(llvm::StringRef procedure, unsigned position,
                       int64_t usage);

  Program &program;
  mlir::Location loc;

private:
  mlir::Value getWordGlobal(llvm::StringRef name, mlir::StringAttr linkage,
                            int64_t value);
  mlir::Value getCopyFunction(int64_t rank, int64_t elementBytes);
  mlir::Value evaluate(const Number &number, mlir::Value self);
  mlir::Value findVisible(llvm::StringRef uniqueName);
};

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_CONVERSION_EMITTER_H
