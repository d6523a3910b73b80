#include "util/string_format.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "util/enum_names.hpp"
#include "util/errors.hpp"

namespace slidebase {

void str_append(std::string& text, std::int64_t number) {
  std::array<char, 20> digits;  // Fits INT64_MIN, including its sign.
  text.append(digits.data(),
              std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

std::string format_thousands(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t index = text.size(); index > 3; index -= 3) text.insert(index - 3, 1, ',');
  return text;
}

std::string Decimal::str() const {
  std::string text = str_cat(scaled_value);
  const auto fraction_length = static_cast<std::size_t>(fraction_digits);
  if (text.size() <= fraction_length) text.insert(0, fraction_length + 1 - text.size(), '0');
  if (fraction_length > 0) text.insert(text.size() - fraction_length, 1, '.');
  return text;
}

std::string format_plural(std::uint64_t number, std::string_view noun) {
  return str_cat(format_thousands(number), " ", noun, number == 1 ? "" : "s");
}

std::string format_byte_size(double bytes) {
  if (bytes < 1000) return str_cat(std::llround(bytes), " bytes");
  if (bytes >= 1e21) {  // 1000 EB, beyond the largest unit.
    constexpr double kLog10Of2 = 0.30103;
    // logb() is floor(log2), so adding 0.5 centers the estimate.
    return str_cat("about 10^", std::llround((std::logb(bytes) + 0.5) * kLog10Of2), " bytes");
  }
  constexpr std::array kUnits{" KB", " MB", " GB", " TB", " PB", " EB"};
  std::size_t unit_index = 0;
  constexpr double kMinRoundedTo1000 = 999.95;
  while ((bytes /= 1000) >= kMinRoundedTo1000 && unit_index + 1 < kUnits.size()) ++unit_index;
  const long long tenths = std::llround(bytes * 10);
  return str_cat(tenths / 10, ".", tenths % 10, kUnits.at(unit_index));
}

std::string quote_excerpt(std::string_view text) {
  constexpr std::size_t kMaxExcerptBytes = 40;
  std::string excerpt = "'";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_continuation_byte = (byte & 0xC0) == 0x80;
    // Allow 3 extra bytes so that a UTF-8 sequence is not split.
    if (excerpt.size() > kMaxExcerptBytes + (is_continuation_byte ? 3 : 0)) return excerpt + "...'";
    excerpt += byte < ' ' || byte == 0x7F ? '?' : c;
  }
  return excerpt + "'";
}

std::size_t parse_enum(std::string_view description, std::string_view text,
                       std::span<const std::string_view> names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (equals_ignore_case(text, names[i])) return i;
  }
  std::string choices;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) choices += i + 1 == names.size() ? " or " : ", ";
    choices += names[i];
  }
  throw_bad_input("the ", description, " must be ", choices, ", not ", quote_excerpt(text));
}

}  // namespace slidebase
