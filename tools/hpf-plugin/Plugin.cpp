//===- Plugin.cpp - The dialect and the passes for mlir-opt ---------------===//

#include "hpf/Driver/Config.h"
#include "hpf/Driver/Registration.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {
      MLIR_PLUGIN_API_VERSION, "hpf", hpf::config::kVersion,
      [](DialectRegistry *registry) { hpf::registerHPFDialect(*registry); }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "hpf", hpf::config::kVersion,
          hpf::registerHPFPasses};
}
