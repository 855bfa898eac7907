//===- OneProgram.cpp - Make all ranks act as one program -----------------===//

#include "OneProgram.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

/// Takes the name of an entry point without its prefix.
static bool hasWrapper(StringRef name) {
  if (name.consume_front("io"))
    return !name.starts_with("BeginInternal") &&
           !name.starts_with("CheckUnit") && !name.ends_with("IoLength");
  static constexpr StringLiteral kWrapped[] = {
      // Runtime/Program.cpp
      "Exit", "ReportFatalUserError", "StopStatement", "StopStatementText",
      // Runtime/System.cpp
      "ArgumentCount", "Chdir", "CpuTime", "DateAndTime", "Dsecnds", "Etime",
      "ExecuteCommandLine", "Flush", "Fseek", "Ftell", "GetCommand",
      "GetCommandArgument", "GetCwd", "GetEnvVariable", "GetPID", "Hostnm",
      "PauseStatement", "PauseStatementInt", "PauseStatementText", "Perror",
      "RandomInit", "Rename", "Secnds", "SystemClockCount", "Unlink", "time"};
  return is_contained(kWrapped, name);
}

void hpf::fortran::makeOneProgram(Module &module) {
  for (Function &function : module)
    if (StringRef name = function.getName();
        name.consume_front("_FortranA") && hasWrapper(name))
      function.setName("hpf" + function.getName().str());

  Function *program = module.getFunction("_QQmain");
  if (!program)
    return;
  for (User *user : make_early_inc_range(program->users())) {
    auto *call = cast<CallInst>(user);
    IRBuilder<> builder(call);
    builder.CreateCall(module.getOrInsertFunction("hpfFortranRunMain",
                                                  builder.getVoidTy(),
                                                  builder.getPtrTy()),
                       program);
    call->eraseFromParent();
    return;
  }
}
