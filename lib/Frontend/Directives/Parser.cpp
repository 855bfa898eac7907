//===- Parser.cpp - The syntax of directives ------------------------------===//

#include "Parser.h"

#include "TermParser.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace hpf::fortran;

using Kind = Directive::Kind;

namespace {
struct Keyword {
  StringLiteral spelling;
  Kind kind;
};

/// Those that have subjects, and may be combined before `::`.
constexpr Keyword kAttributes[] = {
    {"processors", Kind::Processors}, {"template", Kind::Template},
    {"distribute", Kind::Distribute}, {"align", Kind::Align},
    {"dynamic", Kind::Dynamic},       {"inherit", Kind::Inherit},
    {"shadow", Kind::Shadow},         {"redistribute", Kind::Redistribute},
    {"realign", Kind::Realign}};

constexpr StringLiteral kIgnored[] = {
    "range", "resident", "task_region", "end task_region", "pure", "view"};

class Parser : TermParser {
public:
  using TermParser::TermParser;

  std::vector<Directive> parse();

private:
  std::optional<Kind> parseAttributeKeyword();
  bool hasDoubleColon();
  bool parseIgnored();
  void parseCombined();
  void parseAttribute(Directive &attribute);
  void parseStatement(Kind kind);
  void parseFormats(Directive &directive);
  void parseTarget(Directive &directive);
  void applyToSubjects(ArrayRef<Directive> attributes,
                       const std::optional<TermList> &shape);
  void parseSequence();
  void parseIndependent();
  void parseClauses(Directive &directive);
  void parseHome(Directive &directive);
  void parseNames(TermList &names);
  void failUnknown();

  size_t place = getPlace();
  std::vector<Directive> directives;
};
} // namespace

static bool distributes(Kind kind) {
  return kind == Kind::Distribute || kind == Kind::Redistribute;
}

static bool aligns(Kind kind) {
  return kind == Kind::Align || kind == Kind::Realign;
}

static bool declares(Kind kind) {
  return kind == Kind::Processors || kind == Kind::Template;
}

std::vector<Directive> Parser::parse() {
  if (acceptKeyword("independent")) {
    parseIndependent();
  } else if (acceptKeyword("sequence") || acceptKeyword("no sequence")) {
    parseSequence();
  } else if (acceptKeyword("end on") || parseIgnored()) {
    skipRest();
  } else if (acceptKeyword("on home") || acceptKeyword("on")) {
    Directive &on = directives.emplace_back(Kind::On, place);
    parseHome(on);
    parseClauses(on);
    acceptKeyword("begin");
  } else if (hasDoubleColon()) {
    parseCombined();
  } else if (std::optional<Kind> kind = parseAttributeKeyword()) {
    parseStatement(*kind);
  } else {
    failUnknown();
  }
  if (!getRest().empty())
    failExpecting("the end of the directive");
  if (hasFailed)
    return {};
  return std::move(directives);
}

std::optional<Kind> Parser::parseAttributeKeyword() {
  for (const Keyword &keyword : kAttributes)
    if (acceptKeyword(keyword.spelling))
      return keyword.kind;
  return std::nullopt;
}

/// Outside parentheses, where it is part of a triplet.
bool Parser::hasDoubleColon() {
  int64_t depth = 0;
  for (StringRef rest = getRest(); !rest.empty(); rest = rest.drop_front()) {
    depth += (rest.front() == '(') - (rest.front() == ')');
    if (depth == 0 && rest.starts_with("::"))
      return true;
  }
  return false;
}

bool Parser::parseIgnored() {
  const auto *keyword = find_if(
      kIgnored, [&](StringRef spelling) { return acceptKeyword(spelling); });
  if (keyword == std::end(kIgnored))
    return false;
  if (!keyword->starts_with("end"))
    reporter.warn(place, "the " + keyword->upper() + " directive is ignored");
  return true;
}

void Parser::failUnknown() {
  StringRef word = peekWord();
  if (word.empty())
    return failExpecting("a directive");
  SmallVector<StringRef> known = {"independent", "sequence", "dimension"};
  for (const Keyword &keyword : kAttributes)
    known.push_back(keyword.spelling);
  auto distance = [&](StringRef spelling) {
    return word.edit_distance(spelling, /*AllowReplacements=*/true, 3);
  };
  StringRef closest = *min_element(known, [&](StringRef left, StringRef right) {
    return distance(left) < distance(right);
  });
  std::string hint;
  if (closest == word)
    return fail(getPlace(), "'" + word + "' cannot stand here");
  if (distance(closest) <= 2)
    hint = "; did you mean '" + closest.str() + "'?";
  fail(getPlace(), "unknown directive '" + word + "'" + hint);
}

//===----------------------------------------------------------------------===//
// Mappings
//===----------------------------------------------------------------------===//

void Parser::parseCombined() {
  std::vector<Directive> attributes;
  std::optional<TermList> shape;
  do {
    size_t start = getPlace();
    if (acceptKeyword("dimension")) {
      shape = parseList();
    } else if (acceptKeyword("subset")) {
      reporter.warn(start, "the SUBSET attribute is ignored");
    } else if (std::optional<Kind> kind = parseAttributeKeyword()) {
      if (is_contained(map_range(attributes, std::mem_fn(&Directive::kind)),
                       *kind))
        return fail(start, "the directive has this attribute twice");
      parseAttribute(attributes.emplace_back(*kind, place));
    } else {
      failUnknown();
    }
  } while (accept(","));
  expect("::");
  applyToSubjects(attributes, shape);
}

void Parser::parseAttribute(Directive &attribute) {
  if (distributes(attribute.kind))
    parseFormats(attribute);
  else if (attribute.kind == Kind::Shadow)
    attribute.list = parseList();
  else if (aligns(attribute.kind) || declares(attribute.kind))
    attribute.list = parseOptionalList();
  parseTarget(attribute);
}

void Parser::applyToSubjects(ArrayRef<Directive> attributes,
                             const std::optional<TermList> &shape) {
  bool isDeclaration = any_of(attributes, [](const Directive &attribute) {
    return declares(attribute.kind);
  });
  if (shape && !isDeclaration)
    return fail(place, "DIMENSION needs TEMPLATE or PROCESSORS beside it");
  do {
    Term subject = parseName("a name");
    std::optional<TermList> own =
        isDeclaration ? parseOptionalList() : std::nullopt;
    for (const Directive &attribute : attributes) {
      Directive &directive = directives.emplace_back(attribute);
      directive.subject = subject;
      if (declares(directive.kind) && (own || shape))
        directive.list = own ? own : shape;
    }
  } while (accept(","));
}

void Parser::parseStatement(Kind kind) {
  // The attribute form with its `::` left out.
  if (getRest().starts_with("(") || (aligns(kind) && peekWord() == "with")) {
    Directive attribute = {kind, place};
    parseAttribute(attribute);
    return applyToSubjects(attribute, std::nullopt);
  }

  do {
    Directive &directive = directives.emplace_back(kind, place);
    directive.subject = parseName("a name");
    if (distributes(kind))
      parseFormats(directive);
    else if (kind == Kind::Shadow)
      directive.list = parseList();
    else if (aligns(kind) || declares(kind))
      directive.list = parseOptionalList();
  } while (accept(","));

  // In `align a, b(i) with t(i)` the last list serves all.
  Directive &last = directives.back();
  parseTarget(last);
  for (Directive &directive : drop_end(directives)) {
    directive.target = last.target;
    if (!directive.list && !directive.star && !declares(kind)) {
      directive.list = last.list;
      directive.star = last.star;
    }
  }
}

void Parser::parseFormats(Directive &directive) {
  if (size_t star = getPlace(); accept("*"))
    directive.star = star;
  directive.list = parseOptionalList();
}

void Parser::parseTarget(Directive &directive) {
  if (aligns(directive.kind)) {
    if (!acceptKeyword("with"))
      return failExpecting("WITH");
    if (size_t star = getPlace(); accept("*"))
      directive.star = star;
    directive.target = parseReference("an array or a template");
  } else if (distributes(directive.kind) && acceptKeyword("onto")) {
    if (!accept("*") || !peekWord().empty())
      directive.target = parseReference("a processor arrangement");
  } else if (distributes(directive.kind) && !directive.list &&
             !directive.star) {
    failExpecting("formats such as '(block)'");
  }
}

void Parser::parseSequence() {
  if (!accept("::") && getRest().empty())
    return;
  do {
    if (!accept("/")) {
      directives.emplace_back(Kind::Sequence, place, parseName("a name"));
    } else if (!accept("/")) {
      parseName("the name of a COMMON block");
      expect("/");
    }
  } while (accept(","));
}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

void Parser::parseIndependent() {
  Directive &directive = directives.emplace_back(Kind::Independent, place);
  if (getRest().starts_with("("))
    parseNames(directive.list.emplace());
  parseClauses(directive);
}

void Parser::parseClauses(Directive &directive) {
  while (true) {
    bool hasComma = accept(",");
    size_t start = getPlace();
    if (acceptKeyword("new")) {
      parseNames(directive.newVariables);
    } else if (acceptKeyword("reduction")) {
      parseNames(directive.reductionVariables);
    } else if (acceptKeyword("on home") || acceptKeyword("on")) {
      parseHome(directive);
    } else if (acceptKeyword("resident")) {
      parseOptionalList();
      reporter.warn(start, "the RESIDENT clause is ignored");
    } else {
      if (hasComma)
        failExpecting("NEW, REDUCTION or ON HOME");
      return;
    }
  }
}

void Parser::parseHome(Directive &directive) {
  bool isEnclosed = accept("(");
  directive.target = parseReference("an array, a template or processors");
  if (isEnclosed)
    expect(")");
}

void Parser::parseNames(TermList &names) {
  expect("(");
  // A reduction may state its operator, as in `reduction(max: x)`.
  StringRef head = getRest().take_until([](char c) { return c == ')'; });
  if (size_t colon = head.find(':'); colon != StringRef::npos)
    accept(head.take_front(colon + 1));
  do
    names.push_back(parseName("the name of a variable"));
  while (accept(","));
  expect(")");
}

std::vector<Directive>
hpf::fortran::parseDirectives(const Text &text, Span span, Reporter &reporter) {
  return Parser(text, span, reporter).parse();
}
