//===- TermParser.cpp - The names and expressions of directives -----------===//

#include "TermParser.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace hpf::fortran;

/// Of nested parentheses and chained operators, which recursion follows.
static constexpr int kMaxDepth = 200;

size_t TermParser::getPlace() {
  while (next < end && text.characters[next] == ' ')
    ++next;
  return next;
}

bool TermParser::accept(StringRef punctuation) {
  if (!getRest().starts_with(punctuation))
    return false;
  next += punctuation.size();
  return true;
}

void TermParser::expect(StringRef punctuation) {
  if (!accept(punctuation))
    failExpecting("'" + punctuation + "'");
}

bool TermParser::acceptKeyword(StringRef keyword) {
  size_t start = next;
  bool matches =
      all_of(split(keyword, ' '), [&](StringRef word) { return accept(word); });
  if (matches && (text.isFixedForm || next == end ||
                  !isNameCharacter(text.characters[next])))
    return true;
  next = start;
  return false;
}

void TermParser::fail(size_t place, const Twine &message) {
  if (!std::exchange(hasFailed, true))
    reporter.error(place, message);
  skipRest();
}

void TermParser::failExpecting(const Twine &what) {
  StringRef found = peekWord().empty() ? getRest().take_front() : peekWord();
  if (found.empty())
    return fail(end, "expected " + what + ", but the directive ends");
  if (!isPrint(found.front()))
    return fail(next,
                "expected " + what + ", but found the byte 0x" + toHex(found));
  fail(next, "expected " + what + ", but found '" + found + "'");
}

void TermParser::deepen() {
  if (++depth > kMaxDepth)
    fail(getPlace(), "an expression in a directive may have at most " +
                         Twine(kMaxDepth) + " levels of operations");
}

Term TermParser::parseName(StringRef what) {
  StringRef word = peekWord();
  if (word.empty() || isDigit(word.front())) {
    failExpecting(what);
    return {};
  }
  next += word.size();
  return {Term::Kind::Name, {next - word.size(), next}, word.str()};
}

Term TermParser::parseReference(StringRef what) {
  Term term = parseName(what);
  if (std::optional<TermList> list = parseOptionalList()) {
    term.kind = Term::Kind::Reference;
    term.operands = std::move(*list);
    term.span.end = next;
  }
  return term;
}

std::optional<TermList> TermParser::parseOptionalList() {
  if (!getRest().starts_with("("))
    return std::nullopt;
  return parseList();
}

TermList TermParser::parseList() {
  SaveAndRestore level(depth);
  deepen();
  TermList list;
  expect("(");
  if (accept(")"))
    return list;
  do
    list.push_back(parseItem());
  while (accept(","));
  if (!accept(")"))
    failExpecting("',' or ')'");
  return list;
}

Term TermParser::parseItem() {
  size_t begin = getPlace();
  if (accept("*"))
    return {Term::Kind::Star, {begin, next}};
  // The keyword of an argument, as in `size(a, dim=1)`.
  if (StringRef word = peekWord();
      !word.empty() &&
      getRest().drop_front(word.size()).ltrim().starts_with("=")) {
    next += word.size();
    expect("=");
  }

  TermList parts;
  do {
    StringRef rest = getRest();
    bool isOmitted =
        rest.starts_with(":") ||
        (!parts.empty() && (rest.starts_with(",") || rest.starts_with(")")));
    parts.push_back(isOmitted ? Term{.span = {next, next}} : parseSum());
  } while (parts.size() < 3 && accept(":"));
  if (parts.size() == 1)
    return std::move(parts.front());
  return {.kind = Term::Kind::Triplet,
          .span = {begin, next},
          .operands = std::move(parts)};
}

Term TermParser::combine(Term::Kind kind, Term left, Term right) {
  deepen();
  Term term = {kind, {left.span.begin, right.span.end}};
  term.operands.push_back(std::move(left));
  term.operands.push_back(std::move(right));
  return term;
}

Term TermParser::parseSum() {
  SaveAndRestore level(depth);
  bool isSigned = getRest().starts_with("-") || getRest().starts_with("+");
  Term sum = isSigned ? Term{.span = {next, next}} : parseProduct();
  while (getRest().starts_with("-") || getRest().starts_with("+")) {
    Term::Kind kind =
        text.characters[next++] == '+' ? Term::Kind::Add : Term::Kind::Subtract;
    sum = combine(kind, std::move(sum), parseProduct());
  }
  return sum;
}

Term TermParser::parseProduct() {
  SaveAndRestore level(depth);
  Term product = parsePower();
  while (getRest().starts_with("*") || getRest().starts_with("/")) {
    Term::Kind kind = text.characters[next++] == '*' ? Term::Kind::Multiply
                                                     : Term::Kind::Divide;
    product = combine(kind, std::move(product), parsePower());
  }
  return product;
}

Term TermParser::parsePower() {
  SaveAndRestore level(depth);
  Term base = parsePrimary();
  if (!accept("**"))
    return base;
  deepen();
  return combine(Term::Kind::Power, std::move(base), parsePower());
}

Term TermParser::parsePrimary() {
  size_t begin = getPlace();
  if (accept("(")) {
    SaveAndRestore level(depth);
    deepen();
    Term inner = parseSum();
    expect(")");
    Term enclosed = combine(Term::Kind::Add, {}, std::move(inner));
    enclosed.span = {begin, next};
    return enclosed;
  }
  if (!getRest().empty() && (isDigit(getRest().front()) || getRest()[0] == '.'))
    return parseLiteral();

  Term term = parseReference("an expression");
  if (!getRest().starts_with("%"))
    return term;
  Term component = {.kind = Term::Kind::Other, .operands = {std::move(term)}};
  while (accept("%"))
    parseReference("the name of a component");
  component.span = {begin, next};
  return component;
}

Term TermParser::parseLiteral() {
  size_t begin = next;
  StringRef literal = getRest().take_while(
      [](char c) { return isNameCharacter(c) || c == '.'; });
  next += literal.size();
  Term term = {Term::Kind::Integer, {begin, next}};
  StringRef digits = literal.split('_').first;
  if (digits.contains('.'))
    term.kind = Term::Kind::Other;
  else if (digits.getAsInteger(10, term.value))
    fail(begin, "'" + literal + "' is not an integer of at most 64 bits");
  return term;
}
