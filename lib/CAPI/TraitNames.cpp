//===- TraitNames.cpp - Clang's names for traits, under GCC ---------------===//
//
// MLIR tells traits apart by their types' names, unless the dynamic linker has
// merged the variables that hold their IDs. The archive of MLIR's C API hides
// some of those, and Debian's libMLIR has the names that Clang gave them.
//
//===----------------------------------------------------------------------===//

#include "mlir/Support/TypeID.h"

using mlir::StringRef;
using mlir::TypeID;

TypeID registerName(StringRef name) asm("__real_" HPF_REGISTER_NAME);
TypeID registerRespelt(StringRef name) asm("__wrap_" HPF_REGISTER_NAME);

TypeID registerRespelt(StringRef name) {
  size_t end = name.find("<mlir::TypeID::get<");
  if (end == StringRef::npos)
    return registerName(name);
  // The registry keeps a reference.
  return registerName(*new std::string(name.take_front(end).str() + "<Empty>"));
}
