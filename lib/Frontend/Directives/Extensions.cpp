//===- Extensions.cpp - What HPF adds to Fortran statements ---------------===//

#include "Extensions.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace hpf::fortran;

static constexpr StringLiteral kCount = "number_of_processors";
static constexpr StringLiteral kShape = "processors_shape";
/// Declared in Runtime/hpf_inquiries.f90.
static constexpr StringLiteral kReplacement = "hpf_processor_count";

/// Returns where `word` stands in `span`, outside character literals.
static SmallVector<size_t> findWord(const Text &text, Span span,
                                    StringRef word) {
  SmallVector<size_t> places;
  StringRef line = text.slice(span);
  if (!line.contains(word))
    return places;
  char quote = 0;
  for (auto [index, c] : enumerate(line)) {
    if (c == quote)
      quote = 0;
    else if (!quote && (c == '\'' || c == '"'))
      quote = c;
    else if (!quote && line.substr(index).starts_with(word))
      places.push_back(span.begin + index);
  }
  return places;
}

//===----------------------------------------------------------------------===//
// EXTRINSIC
//===----------------------------------------------------------------------===//

/// Takes `hpf_local` as well as `'HPF', 'LOCAL'` and `model='local'`.
static std::optional<Extrinsic> classify(StringRef specification) {
  Extrinsic extrinsic = Extrinsic::Global;
  std::string lower = specification.lower();
  SmallVector<StringRef> words;
  SplitString(lower, words, " ,='\"_");
  for (StringRef word : words) {
    if (word == "local")
      extrinsic = Extrinsic::Local;
    else if (word == "serial")
      extrinsic = Extrinsic::Serial;
    else if (!is_contained<StringRef>({"hpf", "global", "fortran", "f77", "f90",
                                       "f95", "language", "model"},
                                      word))
      return std::nullopt;
  }
  if (words.empty())
    return std::nullopt;
  return extrinsic;
}

static void findPrefix(const Text &text, Span line, Extensions &extensions,
                       Reporter &reporter) {
  constexpr StringLiteral kKeyword = "extrinsic";
  for (size_t place : findWord(text, line, kKeyword)) {
    StringRef rest = text.slice({place + kKeyword.size(), line.end}).ltrim();
    if (!rest.consume_front("("))
      continue;
    auto [specification, heading] = rest.split(')');
    heading = heading.ltrim();
    bool opensUnit =
        any_of(ArrayRef<StringRef>{"subroutine", "function", "module",
                                   "program", "block"},
               [&](StringRef keyword) { return heading.contains(keyword); });
    if (!opensUnit || !isAlpha(heading.front()))
      continue;
    std::optional<Extrinsic> extrinsic = classify(specification);
    if (!extrinsic)
      return reporter.error(place, "unknown extrinsic kind '" + specification +
                                       "'; expected HPF, HPF_LOCAL or "
                                       "HPF_SERIAL");
    extensions.extrinsics[line.end] = *extrinsic;
    extensions.edits.push_back({{place, line.end - heading.size()}});
    return;
  }
}

//===----------------------------------------------------------------------===//
// Inquiries
//===----------------------------------------------------------------------===//

/// Calls go to a function with another name, so that a program may still
/// declare the type of these, as it had to for some compilers.
static std::vector<Edit> replaceInquiries(const Text &text, Span span) {
  std::vector<Edit> edits;
  for (StringRef name : {kCount, kShape}) {
    for (size_t place : findWord(text, span, name)) {
      StringRef before = text.slice({span.begin, place});
      StringRef rest = text.slice({place + name.size(), span.end}).ltrim();
      if ((!before.empty() && isNameCharacter(before.back())) ||
          before.ends_with("%") || !rest.consume_front("("))
        continue;
      if (name == kCount)
        edits.push_back({{place, place + name.size()}, kReplacement.str()});
      else if (rest = rest.ltrim(); rest.consume_front(")"))
        edits.push_back({{place, span.end - rest.size()},
                         ("[" + kReplacement + "()]").str()});
    }
  }
  sort(edits, [](const Edit &left, const Edit &right) {
    return left.span.begin < right.span.begin;
  });
  return edits;
}

/// Flang knows no such intrinsics, so an INTRINSIC statement names another.
static void hideDeclarations(const Text &text, Span line,
                             std::vector<Edit> &edits) {
  if (!text.slice(line).contains("intrinsic"))
    return;
  for (auto [name, standIn] :
       {std::pair(kCount, "num_images"), std::pair(kShape, "image_index")})
    for (size_t place : findWord(text, line, name))
      edits.push_back({{place, place + name.size()}, standIn});
}

/// Whether the file has its own function of that name.
static bool definesInquiry(const Text &text) {
  StringRef characters = text.characters;
  return characters.contains(("function " + kCount).str()) ||
         characters.contains(("function" + kCount).str());
}

Extensions hpf::fortran::findExtensions(const Text &text, Reporter &reporter) {
  Extensions extensions;
  bool hasOwnInquiry = definesInquiry(text);
  auto directive = text.directives.begin();
  size_t begin = 0;
  for (StringRef characters : split(text.characters, '\n')) {
    Span line = {begin, begin + characters.size()};
    begin = line.end + 1;
    std::vector<Edit> calls = replaceInquiries(text, line);
    bool isDirective =
        directive != text.directives.end() && directive->begin == line.begin;
    if (!calls.empty() && (isDirective || !hasOwnInquiry))
      extensions.inquiries.push_back(line.begin);
    if (isDirective) {
      extensions.edits.push_back({{line.begin, begin}});
      ++directive;
      continue;
    }
    findPrefix(text, line, extensions, reporter);
    if (hasOwnInquiry)
      continue;
    append_range(extensions.edits, calls);
    if (calls.empty())
      hideDeclarations(text, line, extensions.edits);
  }
  return extensions;
}

void hpf::fortran::declareInquiries(Extensions &extensions,
                                    const Outline &outline) {
  SetVector<const Unit *> units;
  for (size_t place : extensions.inquiries)
    if (const Unit *unit = outline.findUnit(place))
      units.insert(unit);
  for (const Unit *unit : units) {
    bool hasHeading = unit->specification != unit->begin;
    extensions.edits.insert(
        extensions.edits.begin(),
        {{unit->specification, unit->specification},
         hasHeading ? "\nuse hpf_inquiries" : "use hpf_inquiries\n"});
  }
}

std::string hpf::fortran::spellInFortran(const Text &text, Span expression) {
  std::string spelling = text.slice(expression).str();
  std::vector<Edit> edits = replaceInquiries(text, expression);
  for (const Edit &edit : reverse(edits))
    spelling.replace(edit.span.begin - expression.begin,
                     edit.span.end - edit.span.begin, edit.text);
  return spelling;
}
