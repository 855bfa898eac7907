//===- SourceForm.cpp - Directive lines in free and fixed form ------------===//

#include "SourceForm.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace hpf;

/// In fixed form, counted from 0.
static constexpr size_t kContinuationColumn = 5;
static constexpr size_t kLineLength = 72;
static constexpr size_t kSentinelLength = 5;

/// Whether `line` makes sense only in free form.
static bool needsFreeForm(StringRef line) {
  if (line.starts_with_insensitive("contains") &&
      line.trim().size() == strlen("contains"))
    return true;
  if (line.empty() || StringRef("cC*#").contains(line.front()))
    return false;
  StringRef code = line.split('!').first.rtrim();
  if (code.ends_with("&") && code.size() > kContinuationColumn + 1 &&
      code.size() <= kLineLength)
    return true;
  StringRef label = code.split('\t').first.take_front(kContinuationColumn);
  return label.find_first_not_of(" 0123456789") != StringRef::npos;
}

bool fortran::isFixedForm(StringRef path, StringRef contents) {
  std::string suffix = sys::path::extension(path).lower();
  if (suffix != ".hpf")
    return is_contained<StringRef>({".f", ".for", ".ftn", ".f77"}, suffix);
  contents.consume_front("\xEF\xBB\xBF");
  return none_of(split(contents, '\n'), needsFreeForm);
}

/// Where the sentinel of a directive line starts, or `npos`.
static size_t findSentinel(StringRef line, bool isFixedForm) {
  size_t start = line.find_first_not_of(" \t");
  if (start == StringRef::npos ||
      !line.drop_front(start + 1).starts_with_insensitive("hpf$"))
    return StringRef::npos;
  bool isComment = line[start] == '!';
  if (isFixedForm && start == 0)
    isComment = StringRef("!cC*").contains(line[start]);
  else if (isFixedForm && line.starts_with("     !"))
    isComment = false;
  return isComment ? start : StringRef::npos;
}

/// Fixed-form programs also continue directives in the manner of free form.
/// Turns that into a mark in column 6, and returns whether `line` ends in `&`.
static bool moveAmpersands(MutableArrayRef<char> line, bool isContinuation) {
  StringRef code = StringRef(line.data(), line.size()).split('!').first;
  size_t first = code.find_first_not_of(" \t");
  if (first == StringRef::npos)
    return isContinuation;
  if (line[first] == '&') {
    line[first] = ' ';
    isContinuation = true;
  }
  code = code.take_front(kLineLength).rtrim();
  bool isContinued = code.ends_with("&");
  if (isContinued)
    line[code.size() - 1] = ' ';
  if (isContinuation && isSpace(line[kContinuationColumn]))
    line[kContinuationColumn] = '&';
  return isContinued;
}

std::vector<bool> fortran::uncoverDirectives(MutableArrayRef<char> contents,
                                             bool isFixedForm) {
  std::vector<bool> isDirective;
  bool isContinued = false;
  for (StringRef text :
       split(StringRef(contents.data(), contents.size()), '\n')) {
    size_t start = findSentinel(text, isFixedForm);
    isDirective.push_back(start != StringRef::npos);
    if (start == StringRef::npos)
      continue;
    MutableArrayRef<char> line =
        contents.slice(text.data() - contents.data(), text.size());
    fill(line.take_front(start + kSentinelLength), ' ');
    if (isFixedForm)
      isContinued = moveAmpersands(line, isContinued);
  }
  return isDirective;
}
