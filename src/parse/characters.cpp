#include "parse/characters.hpp"

#include <bit>

namespace slidebase {
namespace {

/// Returns the ASCII replacement for code point `c`, or 0 if there is none.
char to_ascii(char32_t c) {
  if (c >= U'！' && c <= U'～') return static_cast<char>(c - U'！' + '!');  // Full-width forms.
  if (c >= 0x2000 && c <= 0x200B) return ' ';  // En quad to zero-width space.
  switch (c) {
    case 0x00A0:
    case 0x202F:
    case 0x3000:
    case 0xFEFF: return ' ';
    case U'、': return ',';
    case U'‘':
    case U'’':
    case U'“':
    case U'”': return '"';
    case U'–':
    case U'—':
    case U'−': return '-';
    case U'│':
    case U'┃':
    case U'║': return '|';
    case U'×': return 'x';
    default: break;
  }
  if (c >= U'─' && c <= U'╿') return '-';  // Box drawing.
  const bool is_symbol = (c >= U'¡' && c <= U'¿') || (c >= U'‐' && c < U'←') ||
                         (c >= U'∀' && c <= U'⯿') || (c >= 0x1F300 && c <= 0x1FAFF);
  return is_symbol ? '_' : '\0';
}

struct DecodedChar {
  char32_t code;
  std::size_t byte_count;
};

/// Decodes the first UTF-8 character of `text`. Invalid UTF-8 gives code 0 and a length of 1 byte.
DecodedChar decode_utf8(std::string_view text) {
  const auto lead_byte = static_cast<unsigned char>(text[0]);
  const auto byte_count = static_cast<std::size_t>(std::countl_one(lead_byte));
  if (byte_count < 2 || byte_count > 4 || byte_count > text.size())
    return {/*code=*/0, /*byte_count=*/1};
  char32_t code = lead_byte & (0x7FU >> byte_count);
  for (const char c : text.substr(1, byte_count - 1)) {
    if ((c & 0xC0) != 0x80) return {/*code=*/0, /*byte_count=*/1};
    code = code << 6 | (c & 0x3F);
  }
  return {code, byte_count};
}

}  // namespace

std::optional<Dimensions> parse_dimensions(std::string_view text) {
  text = trim(text);
  const int first = consume_number(text);
  text = trim(text);
  if (first == 0 || text.empty() || (text[0] != 'x' && text[0] != 'X')) return {};
  text = trim(text.substr(1));
  const int second = consume_number(text);
  if (second == 0 || !text.empty()) return {};
  return Dimensions{first, second};
}

std::string normalize_punctuation(std::string_view text) {
  std::string normalized(text.size(), ' ');
  std::size_t size = 0;
  while (!text.empty()) {
    const auto [code, byte_count] = decode_utf8(text);
    const char replacement = code == 0 ? '\0' : to_ascii(code);
    normalized[size++] = replacement != 0 ? replacement : text[0];
    text.remove_prefix(replacement != 0 ? byte_count : 1);
  }
  normalized.resize(size);
  return normalized;
}

}  // namespace slidebase
