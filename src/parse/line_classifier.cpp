#include "parse/line_classifier.hpp"

#include <algorithm>

#include "parse/board_classifier.hpp"
#include "parse/characters.hpp"
#include "util/enum_names.hpp"

namespace slidebase {
namespace {

constexpr std::size_t kMaxLabelBytes = 100;

/// Returns true for the placeholders that programs and spreadsheets print for a missing value.
bool is_missing_value(std::string_view text) {
  constexpr std::array<std::string_view, 17> kPlaceholders{
      "nan",  "na",    "none",    "null", "nil",     "undefined", "error", "unknown", "unsolvable",
      "true", "false", "#div/0!", "#n/a", "#value!", "#ref!",     "#num!", "#name?"};
  return std::any_of(kPlaceholders.begin(), kPlaceholders.end(),
                     [&](auto word) { return equals_ignore_case(text, word); });
}

/// Returns true if a : or = between `before` and `after` is inside a compact board or row, as in
/// 8672:4301.
bool splits_compact_cells(std::string_view before, std::string_view after) {
  constexpr int kMinLabeledCells = 8;  // In "1:867254301", "1:" is a label.
  const auto is_cell = [](char c) { return is_digit(c) || parse_cell_char(c) == kBlankSymbol; };
  before = trim(before);
  return !after.empty() && is_cell(after[0]) &&
         std::all_of(before.begin(), before.end(), is_cell) &&
         CellTokens(after).size() < kMinLabeledCells;
}

/// Removes the whitespace and the empty spreadsheet fields around `line`.
inline std::string_view trim_fields(std::string_view line) {
  const auto is_padding = [](char c) { return is_space(c) || c == ',' || c == ';'; };
  line.remove_prefix(get_prefix(line, is_padding).size());
  while (!line.empty() && is_padding(line.back())) line.remove_suffix(1);
  return line;
}

/// Returns true if the letters of `text` are a subsequence of `words`.
bool has_only_words(std::string_view text, std::initializer_list<std::string_view> words) {
  const std::string key = get_label_key(text);
  std::string_view rest = key;
  for (const std::string_view word : words) {
    if (rest.starts_with(word)) rest.remove_prefix(word.size());
  }
  return rest.empty();
}

}  // namespace

bool is_separator_line(std::string_view line) {
  static constexpr auto kIsBorderChar = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view("-=+*_~`.:| \t,;"))
      table[static_cast<unsigned char>(c)] = true;
    return table;
  }();
  const auto is_border_char = [](char c) { return kIsBorderChar[static_cast<unsigned char>(c)]; };
  line = trim_fields(line);
  if (line.size() < 2 || is_digit(line[0]) || is_word_char(line[0])) return false;
  const auto is_first_symbol = [line](char c) { return c == line[0] || c == ' '; };
  return std::all_of(line.begin(), line.end(), is_border_char) ||
         (std::all_of(line.begin(), line.end(), is_first_symbol) && line != "\"\"" && line != "''");
}

LineKind classify_line(std::string_view line) {
  const std::string normalized = normalize_punctuation(line);
  line = trim_fields(normalized);
  if (line.empty()) return LineKind::empty;
  if (is_missing_value(line)) return LineKind::invalid_data;
  if (is_separator_line(line)) return LineKind::separator;
  const std::string_view before_comment = trim(line.substr(0, line.find('#')));
  if (before_comment.empty()) return LineKind::comment;
  if (is_separator_line(before_comment) && !is_open_bracket(line[0])) return LineKind::separator;

  // A heading starts with a word of at least two bytes, after any leading punctuation.
  const std::string_view words =
      line.substr(std::min(line.find_first_not_of("-=+*_~`|/<>[(\"' \t"), before_comment.size()));
  const std::string_view word = get_prefix(words, is_word_char);
  const bool is_only_word = words.find_first_not_of("\"'>])", word.size()) == kNotFound;
  if (word.size() < 2 || (is_only_word && is_missing_value(word))) return LineKind::invalid_data;
  // In "Case #1 867254301", the # does not start a comment.
  const std::string_view text = line.find("# ") == kNotFound ? line : before_comment;
  const bool is_data =
      text.find('\0') != kNotFound || text.find("[[") != kNotFound || contains_board(text);
  return is_data ? LineKind::invalid_data : LineKind::heading;
}

bool starts_with_goal_keyword(std::string_view text) {
  text.remove_prefix(std::find_if(text.begin(), text.end(), is_word_char) - text.begin());
  const auto starts_with = [text](std::string_view prefix) {
    return equals_ignore_case(text.substr(0, prefix.size()), prefix);
  };
  const std::string_view word = get_prefix(text, is_word_char);
  return equals_ignore_case(word, "goal") || equals_ignore_case(word, "target") ||
         starts_with("goalstate") || starts_with("final state") || starts_with("final_state") ||
         starts_with("finalstate");
}

std::string get_label_key(std::string_view label) {
  std::string key;
  for (const char c : label) {
    if (is_word_char(c)) key += to_lower(c);
  }
  return key;
}

bool has_only_goal_keywords(std::string_view text) {
  return has_only_words(text, {"goal", "target", "final", "state", "board", "grid"});
}

bool is_board_label_text(std::string_view label) {
  return has_only_words(label, {"initial", "start", "puzzle", "board", "state", "grid"});
}

LabeledText split_label(std::string_view text) {
  // Merges consecutive labels. Each has a letter, but the first may be a number, as in "1:".
  std::size_t label_end = 0;
  for (std::size_t offset = 0; offset < std::min(text.size(), kMaxLabelBytes); ++offset) {
    if (text[offset] != ':' && text[offset] != '=') continue;
    const std::string_view candidate = text.substr(label_end, offset - label_end);
    const bool is_name = count_chars(candidate, is_word_char) > 0 ||
                         (label_end == 0 && text[offset] == ':' && CellTokens(candidate).number);
    if (!is_name || parse_dimensions(candidate) || contains_board(candidate) ||
        candidate.starts_with('{'))
      break;
    if (splits_compact_cells(candidate, text.substr(offset + 1))) break;
    label_end = offset + 1;
    if (starts_with_list(trim(text.substr(label_end)))) break;
  }
  return {text.substr(0, label_end), text.substr(label_end)};
}

}  // namespace slidebase
