//===- Html.cpp - Markup in which text stays text -------------------------===//

#include "Html.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace hpf;
using namespace hpf::explain;
using layout::Wide;

std::string Html::render(llvm::StringRef text) {
  std::string valid =
      llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

std::string Html::render(double fraction) {
  return llvm::formatv("{0:F2}", fraction);
}

std::string Html::render(Wide number) {
  if (number < 0)
    return "-" + render(-number);
  auto last = static_cast<int>(number % 1000);
  if (number < 1000)
    return std::to_string(last);
  return llvm::formatv("{0},{1:D3}", render(number / 1000), last);
}

std::string explain::spanOf(layout::Range range) {
  return plain(range.begin) +
         (range.size() == 1 ? "" : "–" + plain(range.end - 1));
}

Html explain::counted(Wide count, llvm::StringRef noun) {
  return Html("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string explain::sizeOf(Wide bytes) {
  auto size = static_cast<double>(bytes);
  const char *unit = nullptr;
  for (const char *larger : {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"})
    if (size >= 1024) {
      size /= 1024;
      unit = larger;
    }
  return unit ? llvm::formatv("{0:F1} {1}", size, unit).str()
              : counted(bytes, "byte").str();
}

Html explain::shapeOf(llvm::ArrayRef<int64_t> extents) {
  Html shape;
  for (int64_t extent : extents)
    shape.add("{}{}", shape.empty() ? "" : " × ", extent);
  return shape;
}
