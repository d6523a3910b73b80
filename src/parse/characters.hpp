#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace slidebase {

inline constexpr std::size_t kNotFound = std::string_view::npos;
inline constexpr std::string_view kDigits = "0123456789";

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool is_ascii(char c) { return (c & 0x80) == 0; }
constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
/// Returns true for an ASCII letter, and for any byte of a non-ASCII character.
constexpr bool is_word_char(char c) { return is_letter(c) || !is_ascii(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_open_bracket(char c) { return c == '[' || c == '(' || c == '{'; }
constexpr bool is_close_bracket(char c) { return c == ']' || c == ')' || c == '}'; }

/// Returns the number of characters in `text` that satisfy `is_match`.
constexpr int count_chars(std::string_view text, bool (*is_match)(char)) {
  int count = 0;
  for (const char c : text) count += is_match(c) ? 1 : 0;
  return count;
}

/// Returns the longest prefix of `text` whose characters satisfy `is_match`.
constexpr std::string_view get_prefix(std::string_view text, bool (*is_match)(char)) {
  std::size_t size = 0;
  while (size < text.size() && is_match(text[size])) ++size;
  return text.substr(0, size);
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Returns true if `text` starts with a bracket, or with a call on a list such as "np.array([".
constexpr bool starts_with_list(std::string_view text) {
  std::size_t name_end = 0;
  while (name_end < text.size() &&
         (is_letter(text[name_end]) || (name_end > 0 && text[name_end] == '.')))
    ++name_end;
  if (name_end == 0) return !text.empty() && is_open_bracket(text[0]);
  return name_end + 1 < text.size() && text[name_end] == '(' && is_open_bracket(text[name_end + 1]);
}

inline constexpr int kSaturatedNumber = 100'000'000;

/// Removes the leading digits of `text` and returns their value, saturated at kSaturatedNumber.
constexpr int consume_number(std::string_view& text) {
  int number = 0;
  for (; !text.empty() && is_digit(text[0]); text.remove_prefix(1)) {
    if (number < kSaturatedNumber) number = number * 10 + (text[0] - '0');
  }
  return std::min(number, kSaturatedNumber);
}

using Dimensions = std::pair<int, int>;

/// Parses "3x4" or "3 x 4". Both numbers must be positive.
std::optional<Dimensions> parse_dimensions(std::string_view text);

/// Replaces Unicode spaces, punctuation and box-drawing characters with ASCII equivalents, and
/// other Unicode symbols except arrows with _.
std::string normalize_punctuation(std::string_view text);

}  // namespace slidebase
