//===- MappingFile.h - Mappings beside a .mod file -------------*- C++ -*-===//

#ifndef HPF_LIB_FRONTEND_DIRECTIVES_MAPPINGFILE_H
#define HPF_LIB_FRONTEND_DIRECTIVES_MAPPINGFILE_H

#include "Mappings.h"
#include "llvm/Support/Error.h"

namespace hpf::fortran {

/// What the directives of one unit declare.
struct Declarations {
  std::vector<std::string> usedModules;
  /// By name.
  std::map<std::string, Shape> grids;
  /// The keys of the templates, by name.
  std::map<std::string, std::string> templates;
  /// By key, which for an array is its `uniq_name`.
  std::map<std::string, Object> objects;
  /// Those of a module, and its interfaces.
  std::map<std::string, Procedure> procedures;
};

/// Writes `NAME.hpfmod` beside the module file that Flang wrote.
llvm::Error writeMappingFile(llvm::StringRef directory, llvm::StringRef module,
                             const Declarations &declarations);

/// Reads the file beside the first `NAME.mod` in `directories`. A module that
/// has none, or that another compiler wrote since, declares nothing.
llvm::Expected<Declarations>
readMappingFile(llvm::ArrayRef<std::string> directories,
                llvm::StringRef module);

} // namespace hpf::fortran

#endif // HPF_LIB_FRONTEND_DIRECTIVES_MAPPINGFILE_H
