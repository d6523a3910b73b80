#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

/// String formatting for messages and output.
namespace slidebase {

/// Formats with thousands separators: "181,440".
std::string format_thousands(std::uint64_t number);
/// Formats a count and a noun: "1 move", "2 moves".
std::string format_plural(std::uint64_t number, std::string_view noun);
/// Formats with decimal units: "5.4 GB".
std::string format_byte_size(double bytes);
/// Quotes untrusted `text`, truncated to about 40 bytes, with `?` for each control character.
std::string quote_excerpt(std::string_view text);

inline void str_append(std::string& text, std::string_view part) { text += part; }
void str_append(std::string& text, std::int64_t number);

/// A non-negative fixed-point number: {1250, 3} is printed as 1.250.
struct Decimal {
  std::int64_t scaled_value;
  int fraction_digits;

  /// Returns `value` rounded to `fraction_digits` decimals.
  static Decimal round(double value, int fraction_digits) {
    for (int i = 0; i < fraction_digits; ++i) value *= 10;
    return {static_cast<std::int64_t>(2 * value + 1) / 2, fraction_digits};
  }

  std::string str() const;
};

/// Concatenates strings and integers.
template <class... Parts>
std::string str_cat(const Parts&... parts) {
  std::string text;
  const auto append_part = [&text]<class Part>(const Part& part) {
    if constexpr (std::integral<Part>) {
      str_append(text, static_cast<std::int64_t>(part));
    } else {
      str_append(text, std::string_view(part));
    }
  };
  (append_part(parts), ...);
  return text;
}

}  // namespace slidebase
