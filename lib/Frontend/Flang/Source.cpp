//===- Source.cpp - One file as Flang's parser sees it --------------------===//

#include "Source.h"

#include "../Directives/SourceForm.h"
#include "flang/Parser/parsing.h"
#include "flang/Version.inc"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace Fortran;
using namespace hpf::fortran;

//===----------------------------------------------------------------------===//
// Opening files
//===----------------------------------------------------------------------===//

// The prescanner drops directives as comments, and has no hook for the files
// that it includes. The linker's --wrap provides one.

static llvm::function_ref<void(parser::SourceFile &)> onOpen;

namespace hpf::fortran {
bool openUnobserved(parser::SourceFile *file, std::string path,
                    llvm::raw_ostream &errors) asm("__real_" HPF_OPEN_SYMBOL);
// NOLINTNEXTLINE(misc-use-internal-linkage): the linker needs it.
bool openObserved(parser::SourceFile *file, std::string path,
                  llvm::raw_ostream &errors) asm("__wrap_" HPF_OPEN_SYMBOL);

bool openObserved(parser::SourceFile *file, std::string path,
                  llvm::raw_ostream &errors) {
  bool isOpen = openUnobserved(file, std::move(path), errors);
  if (isOpen && onOpen)
    onOpen(*file);
  return isOpen;
}
} // namespace hpf::fortran

/// A file's buffer is its own copy.
static llvm::MutableArrayRef<char> getContents(const parser::SourceFile &file) {
  return {const_cast<char *>(file.content().data()), file.bytes()};
}

//===----------------------------------------------------------------------===//
// Preprocessing
//===----------------------------------------------------------------------===//

static void defineMacros(parser::Options &parserOptions,
                         llvm::ArrayRef<std::string> definitions) {
  parserOptions.predefinitions = {
      {"__flang__", "1"},
      {"__flang_major__", FLANG_VERSION_MAJOR_STRING},
      {"__flang_minor__", FLANG_VERSION_MINOR_STRING},
      {"__flang_patchlevel__", FLANG_VERSION_PATCHLEVEL_STRING},
      {"__linux__", "1"},
      {"__x86_64__", "1"},
      {"_HPF", "1"}};
  for (llvm::StringRef definition : definitions) {
    auto [name, value] = definition.split('=');
    parserOptions.predefinitions.emplace_back(
        name, definition.contains('=') ? value : "1");
  }
}

Source::Source(const FrontendOptions &options, mlir::MLIRContext &context)
    : options(options), context(context) {
  parserOptions.searchDirectories = options.includeDirectories;
  parserOptions.searchDirectories.insert(
      parserOptions.searchDirectories.begin(), ".");
  parserOptions.searchDirectories.push_back(options.moduleDirectory);
  parserOptions.intrinsicModuleDirectories = options.intrinsicModuleDirectories;
  llvm::StringRef suffix = llvm::sys::path::extension(options.path);
  if (options.preprocesses || suffix.starts_with(".F") ||
      suffix.equals_insensitive(".hpf"))
    defineMacros(parserOptions, options.definitions);
}

Source::~Source() = default;

Source::DirectiveLines Source::prescan() {
  DirectiveLines directiveLines;
  std::map<const parser::SourceFile *, std::vector<char>> originals;
  auto uncover = [&](parser::SourceFile &file) {
    originals[&file] = file.content();
    directiveLines[&file] =
        uncoverDirectives(getContents(file), text.isFixedForm);
  };
  llvm::SaveAndRestore<decltype(onOpen)> observer(onOpen, uncover);
  parsings.push_back(std::make_unique<parser::Parsing>(allCooked));
  getParsing().Prescan(options.path, parserOptions);
  for (const auto &[file, original] : originals)
    llvm::copy(original, getContents(*file).begin());
  return directiveLines;
}

/// Whether blanks, which fixed form drops, stood between two characters.
static bool areApart(const parser::SourcePosition &left,
                     const parser::SourcePosition &right) {
  if (left.line == right.line)
    return right.column > left.column + 1;
  return left.column != 72 || right.column != 7;
}

void Source::appendLine(parser::CharBlock line,
                        const DirectiveLines &directiveLines) {
  size_t begin = text.characters.size();
  std::optional<parser::SourcePosition> previous;
  bool isDirective = false;
  std::optional<size_t> intruder;
  for (const char &character : line) {
    parser::Provenance provenance =
        allCooked.GetProvenanceRange(parser::CharBlock(&character, 1))
            .value_or(parser::ProvenanceRange(parser::Provenance(1), 1))
            .start();
    std::optional<parser::SourcePosition> position;
    if (character != ' ' && character != '\n')
      position = allSources.GetSourcePosition(provenance);
    if (position) {
      auto lines = directiveLines.find(&*position->sourceFile);
      bool isInDirective = lines != directiveLines.end() &&
                           lines->second[position->trueLineNumber - 1];
      if (!previous) {
        isDirective = isInDirective;
      } else if (isInDirective != isDirective && !intruder) {
        intruder = text.characters.size();
      } else if (isDirective && text.isFixedForm &&
                 areApart(*previous, *position)) {
        text.characters += ' ';
        provenances.push_back(provenance);
      }
      previous = position;
    }
    text.characters += character;
    provenances.push_back(provenance);
  }

  if (intruder)
    error(*intruder, isDirective ? "a directive can be continued only on "
                                   "another directive line"
                                 : "a directive cannot continue or interrupt a "
                                   "Fortran statement");
  else if (isDirective)
    text.directives.push_back({begin, text.characters.size() - 1});
}

mlir::LogicalResult Source::read() {
  auto buffer = llvm::MemoryBuffer::getFile(options.path);
  text.isFixedForm = options.isFixedForm.value_or(
      isFixedForm(options.path, buffer ? (*buffer)->getBuffer() : ""));
  parserOptions.isFixedForm = text.isFixedForm;
  parserOptions.fixedFormColumns = options.fixedLineLength;
  DirectiveLines directiveLines = prescan();
  if (reportMessages(getParsing()))
    return mlir::failure();

  parser::CharBlock cooked = getParsing().cooked().AsCharBlock();
  for (llvm::StringRef rest(cooked.begin(), cooked.size()); !rest.empty();) {
    llvm::StringRef line = rest.take_front(rest.split('\n').first.size() + 1);
    appendLine({line.data(), line.size()}, directiveLines);
    rest = rest.drop_front(line.size());
  }
  return mlir::failure(hasErrors());
}

//===----------------------------------------------------------------------===//
// Parsing
//===----------------------------------------------------------------------===//

parser::Program *Source::parse(std::vector<Edit> edits) {
  // Only a prescan gives the parser its text and options, so refill an empty
  // one.
  parsings.push_back(std::make_unique<parser::Parsing>(allCooked));
  parser::Parsing &parsing = getParsing();
  parsing.Prescan("/dev/null", parserOptions);
  auto &cooked = const_cast<parser::CookedSource &>(parsing.cooked());
  std::destroy_at(&cooked);
  new (&cooked) parser::CookedSource(allSources);

  places.clear();
  auto put = [&](char character, size_t origin, size_t place) {
    // Flang knows a text by its address, and a short string would lie where
    // the empty one did.
    while (places.size() < sizeof(std::string)) {
      cooked.Put('\n', provenances[origin]);
      places.push_back(place);
    }
    cooked.Put(character, provenances[origin]);
    places.push_back(place);
  };
  size_t next = 0;
  auto copyUpTo = [&](size_t end) {
    for (; next < end; ++next)
      put(text.characters[next], next, next);
  };
  std::multimap<size_t, Edit> byPlace;
  for (Edit &edit : edits)
    byPlace.emplace(edit.span.begin, std::move(edit));
  for (const Edit &edit : llvm::make_second_range(byPlace)) {
    copyUpTo(edit.span.begin);
    for (char character : edit.text)
      put(character, edit.origin, edit.span.begin);
    next = std::max(next, edit.span.end);
  }
  copyUpTo(text.characters.size());
  places.push_back(next);
  cooked.Marshal(allCooked);

  parsing.Parse(llvm::nulls());
  if (parsing.messages().AnyFatalError()) {
    reportMessages(parsing);
    return nullptr;
  }
  if (!parsing.parseTree() || !parsing.consumedWholeFile()) {
    error(getPlace(parsing.finalRestingPlace()), "cannot parse this statement");
    return nullptr;
  }
  return &*parsing.parseTree();
}

size_t Source::getPlace(const char *character) const {
  return places[character - parsings.back()->cooked().AsCharBlock().begin()];
}

//===----------------------------------------------------------------------===//
// Messages
//===----------------------------------------------------------------------===//

/// Returns whether they end the compilation.
bool Source::reportMessages(parser::Parsing &parsing) const {
  parsing.messages().Emit(llvm::errs(), allCooked);
  return parsing.messages().AnyFatalError(options.warningsAreErrors);
}

mlir::FileLineColLoc Source::getLocation(size_t place) const {
  std::optional<parser::SourcePosition> position;
  // Blanks and newlines may be the prescanner's own.
  for (size_t end = std::min(place + 1, provenances.size());
       end > 0 && !position; --end)
    position = allSources.GetSourcePosition(provenances[end - 1]);
  if (!position)
    return mlir::FileLineColLoc::get(&context, options.path, 1, 1);
  return mlir::FileLineColLoc::get(&context, options.spellPath(*position->path),
                                   position->line, position->column);
}

void Source::error(size_t place, const llvm::Twine &message) {
  hasReportedError = true;
  mlir::emitError(getLocation(place), message);
}

void Source::warn(size_t place, const llvm::Twine &message) {
  mlir::emitWarning(getLocation(place), message);
}
