//===- Arguments.cpp - Values for the arguments of functions --------------===//

#include "Arguments.h"

#include "hpf/Dialect/HPF/IR/HPFTypes.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace hpf;
using namespace hpf::explain;
using llvm::createStringError;
using llvm::Expected;

Functions::Functions(ArrayRef<ModuleOp> modules) {
  for (ModuleOp module : modules)
    module.walk([&](FunctionOpInterface function) {
      if (function.isExternal())
        return;
      all.push_back(function);
      if (function.isPublic())
        exported.try_emplace(function.getName(), function);
    });
  for (FunctionOpInterface function : all)
    function.walk([&](CallOpInterface call) {
      if (FunctionOpInterface callee = findCallee(call); callee != function)
        called.insert(callee);
    });
}

FunctionOpInterface Functions::findCallee(CallOpInterface call) const {
  auto callee = dyn_cast_if_present<FunctionOpInterface>(
      call.resolveCallableInTable(&symbols));
  if (!callee || !callee.isExternal())
    return callee;
  FunctionOpInterface defined = exported.lookup(callee.getName());
  return defined && defined.getFunctionType() == callee.getFunctionType()
             ? defined
             : nullptr;
}

bool explain::isComplete(Type type) {
  if (auto array = dyn_cast<ArrayType>(type))
    return array.hasKnownMapping() && array.getNumDynamicParameters() == 0;
  auto memref = dyn_cast<MemRefType>(type);
  return memref && memref.hasStaticShape();
}

static std::string nameOf(BlockArgument argument, const Sources &sources) {
  std::string name = sources.findName(argument);
  bool isUsable = !name.empty() && !llvm::isDigit(name.front());
  return (SymbolTable::getSymbolName(argument.getOwner()->getParentOp())
              .getValue() +
          ":" + (isUsable ? name : std::to_string(argument.getArgNumber())))
      .str();
}

std::string explain::suggestFlag(BlockArgument argument,
                                 const Sources &sources) {
  Type type = argument.getType();
  if (isa<ArrayType, MemRefType>(type))
    return "--arg=" + nameOf(argument, sources) + "=TYPE";
  if (type.isIntOrIndexOrFloat())
    return "--arg=" + nameOf(argument, sources) + "=N";
  return "";
}

static Expected<Attribute> parseCompleteType(StringRef text, Type declared) {
  std::string problem;
  ScopedDiagnosticHandler handler(
      declared.getContext(),
      [&](Diagnostic &diagnostic) { problem = diagnostic.str(); });
  Type type = parseType(text, declared.getContext());
  if (!type)
    return createStringError("expected a type like " + debugString(declared) +
                             ": " + problem);
  if (!isComplete(type))
    return createStringError("the type must have no '?', and an array's must "
                             "have a mapping");
  bool fits = false;
  if (auto array = dyn_cast<ArrayType>(type))
    fits = isa<ArrayType>(declared) && array.implies(cast<ArrayType>(declared));
  else
    fits = isa<MemRefType>(declared) &&
           succeeded(verifyCompatibleShape(type, declared));
  if (!fits)
    return createStringError("the argument has type " + debugString(declared));
  return TypeAttr::get(type);
}

static Expected<Attribute> parseValue(StringRef text, Type type) {
  if (isa<ArrayType, MemRefType>(type))
    return parseCompleteType(text, type);
  if (isa<FloatType>(type)) {
    double number = 0;
    if (text.getAsDouble(number))
      return createStringError("expected a number");
    return FloatAttr::get(type, number);
  }
  if (!type.isIntOrIndex())
    return createStringError("an argument of type " + debugString(type) +
                             " cannot be given a value");

  unsigned bits = type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
  int64_t least = bits == 1 ? 0 : llvm::minIntN(std::min(bits, 64U));
  int64_t most = bits == 1 ? 1 : llvm::maxIntN(std::min(bits, 64U));
  int64_t number = 0;
  if (text.getAsInteger(10, number) || number < least || number > most)
    return createStringError("expected a whole number from " + Twine(least) +
                             " to " + Twine(most));
  return IntegerAttr::get(type, APInt(bits, number, /*isSigned=*/bits != 1));
}

/// A name without a function prefers the functions that nothing calls.
static Expected<SmallVector<BlockArgument>>
findArguments(StringRef key, const Functions &functions,
              const Sources &sources) {
  auto [functionName, name] =
      key.contains(':') ? key.rsplit(':') : std::pair(StringRef(), key);
  functionName.consume_front("@");
  name.consume_front("%");

  SmallVector<BlockArgument> all;
  SmallVector<BlockArgument> ofEntries;
  SmallVector<BlockArgument> ofOthers;
  for (FunctionOpInterface function : functions.all)
    for (BlockArgument argument : function.getArguments()) {
      all.push_back(argument);
      bool isNamed = llvm::all_of(name, llvm::isDigit)
                         ? name == std::to_string(argument.getArgNumber())
                         : name == sources.findName(argument);
      if (isNamed &&
          (functionName.empty() || functionName == function.getName()))
        (functions.isEntry(function) ? ofEntries : ofOthers)
            .push_back(argument);
    }
  if (!ofEntries.empty())
    return ofEntries;
  if (ofOthers.size() == 1)
    return ofOthers;

  auto list = [&](ArrayRef<BlockArgument> arguments) {
    constexpr size_t kMostListed = 24;
    auto names = llvm::map_to_vector(
        arguments.take_front(kMostListed),
        [&](BlockArgument argument) { return nameOf(argument, sources); });
    return llvm::join(names, ", ") +
           (arguments.size() > kMostListed ? ", ..." : "");
  };
  if (!ofOthers.empty())
    return createStringError("it could mean any of " + list(ofOthers));
  if (all.empty())
    return createStringError("no function has arguments");
  return createStringError("there is no such argument; there are " + list(all));
}

static llvm::Error bindOne(StringRef text, const Functions &functions,
                           const Sources &sources, Bindings &bindings) {
  auto [key, value] = text.split('=');
  if (key.empty() || value.empty())
    return createStringError("expected [FUNCTION:]NAME=VALUE");
  Expected<SmallVector<BlockArgument>> arguments =
      findArguments(key.trim(), functions, sources);
  if (!arguments)
    return arguments.takeError();
  for (BlockArgument argument : *arguments) {
    Expected<Attribute> parsed = parseValue(value.trim(), argument.getType());
    if (!parsed)
      return parsed.takeError();
    if (!bindings.try_emplace(argument, *parsed).second)
      return createStringError(nameOf(argument, sources) +
                               " has a value already");
  }
  return llvm::Error::success();
}

Expected<Bindings> explain::bindArguments(ArrayRef<std::string> texts,
                                          const Functions &functions,
                                          const Sources &sources) {
  Bindings bindings;
  for (const std::string &text : texts)
    if (llvm::Error error = bindOne(text, functions, sources, bindings))
      return createStringError("--arg '" + text +
                               "': " + toString(std::move(error)));
  return bindings;
}
