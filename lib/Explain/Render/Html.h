//===- Html.h - Markup in which text stays text -----------------*- C++ -*-===//

#ifndef HPF_LIB_EXPLAIN_RENDER_HTML_H
#define HPF_LIB_EXPLAIN_RENDER_HTML_H

#include "hpf/Layout/Section.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/FormatVariadic.h"

namespace hpf::explain {

/// Only string literals become markup. Every other string is escaped.
class Html {
public:
  Html() = default;

  /// Replaces each `{}` by an argument: markup, text, a whole number, whose
  /// digits are grouped, or a fraction, which gets two decimals.
  template <size_t Size, typename... Arguments>
  explicit Html(const char (&format)[Size], const Arguments &...arguments)
      : markup(llvm::formatv(format, render(arguments)...)) {}

  template <size_t Size, typename... Arguments>
  void add(const char (&format)[Size], const Arguments &...arguments) {
    markup += Html(format, arguments...).markup;
  }

  const std::string &str() const { return markup; }
  bool empty() const { return markup.empty(); }

private:
  static std::string render(const Html &html) { return html.markup; }
  static std::string render(llvm::StringRef text);
  static std::string render(double fraction);
  static std::string render(layout::Wide number);
  static std::string render(std::integral auto number) {
    return render(layout::Wide{number});
  }

  std::string markup;
};

/// An index or a rank, whose digits are not grouped.
inline std::string plain(int64_t number) { return std::to_string(number); }

/// `3`, or `3–5`.
std::string spanOf(layout::Range range);

/// `1 element`, or `2 elements`.
Html counted(layout::Wide count, llvm::StringRef noun);

/// `512 bytes`, or `1.5 MiB`.
std::string sizeOf(layout::Wide bytes);

/// `1,000 × 20`.
Html shapeOf(llvm::ArrayRef<int64_t> extents);

} // namespace hpf::explain

#endif // HPF_LIB_EXPLAIN_RENDER_HTML_H
