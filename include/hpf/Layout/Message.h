//===- Message.h - Joining words and values into a message ------*- C++ -*-===//

#ifndef HPF_LAYOUT_MESSAGE_H
#define HPF_LAYOUT_MESSAGE_H

#include <sstream>
#include <string>

namespace hpf::layout {

template <typename... Parts>
[[gnu::cold, gnu::noinline]] std::string message(const Parts &...parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

} // namespace hpf::layout

#endif // HPF_LAYOUT_MESSAGE_H
