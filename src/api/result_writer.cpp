#include "api/result_writer.hpp"

#include <array>
#include <utility>

namespace slidebase {

std::string& JsonWriter::begin_field(std::string_view name) {
  const char separator = std::exchange(separator_, ',');
  if (name.empty()) return separator != 0 ? out_ += separator : out_;
  // Building the key locally and appending once is much faster than five appends.
  std::array<char, kMaxNameLength + 4> key{separator, '"'};  // 4: separator, quotes and colon.
  char* end = key.data() + 2 + name.copy(key.data() + 2, kMaxNameLength);
  *end++ = '"';
  *end++ = ':';
  const char* start = key.data() + (separator != 0 ? 0 : 1);
  return out_.append(start, static_cast<std::size_t>(end - start));
}

void JsonWriter::write_integer(std::string_view name, std::int64_t value) {
  str_append(begin_field(name), value);
}

void JsonWriter::write_string(std::string_view name, std::string_view value) {
  begin_field(name) += '"';
  out_ += value;
  out_ += '"';
}

void JsonWriter::begin_group(std::string_view name, GroupKind kind) {
  begin_field(name) += kind == GroupKind::list ? '[' : '{';
  closing_bracket_ = kind == GroupKind::list ? ']' : '}';
  separator_ = 0;
}

void JsonWriter::end_group() {
  out_ += closing_bracket_;
  separator_ = ',';
}

void JsonWriter::end_object() {
  out_ += '}';
  out_ += '\n';
  separator_ = '{';
}

}  // namespace slidebase
