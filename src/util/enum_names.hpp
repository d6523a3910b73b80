#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "slidebase/error.hpp"
#include "util/string_format.hpp"

/// Case-insensitive matching of user-supplied names.
namespace slidebase {

constexpr char to_lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 'a' - 'A') : c;
}

/// Compares ASCII case-insensitively. `name` must be lowercase.
inline bool equals_ignore_case(std::string_view text, std::string_view name) {
  return std::equal(text.begin(), text.end(), name.begin(), name.end(),
                    [](char actual, char expected) { return to_lower(actual) == expected; });
}

/// Returns the index of `text` in `names`. If there is no match, throws ErrorCode::bad_input with
/// `description` and the valid names in the message.
std::size_t parse_enum(std::string_view description, std::string_view text,
                       std::span<const std::string_view> names);

}  // namespace slidebase
