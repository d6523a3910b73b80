#pragma once

#include <cstdint>
#include <string>
#include <string_view>

/// Classification of non-board text: headings, labels, comments and separator lines.
namespace slidebase {

/// The kind of a line that does not tokenize as cells. Callers rely on the order: kinds up to
/// `separator` have no content.
enum class LineKind : std::uint8_t {
  empty,         ///< Only whitespace, commas and semicolons.
  comment,       ///< # like this
  separator,     ///< ----- or +---+---+
  heading,       ///< Depth 12
  invalid_data,  ///< Invalid text in the position of a board: NaN, or alice,867254301.
};

/// Returns true if `line` repeats one ASCII symbol, or consists of table-border characters.
bool is_separator_line(std::string_view line);

LineKind classify_line(std::string_view line);

/// Returns true if `text` starts with "goal", "target" or "final state", in any case.
bool starts_with_goal_keyword(std::string_view text);
/// Returns true if `text` has only the words of a goal's title, as in "Goal state 2".
bool has_only_goal_keywords(std::string_view text);

/// Returns true if `label` has only the words of a board's title: "Board 2", "Initial state".
bool is_board_label_text(std::string_view label);
/// Returns the letters of `label` in lowercase, so that "Case 1:" and "Case 2:" have the same key.
std::string get_label_key(std::string_view label);

struct LabeledText {
  std::string_view label;  ///< Empty if there is none.
  std::string_view body;
};

/// Splits off a leading label that ends in : or =, as in "Start: 867254301" and "int a[9] = {...}".
LabeledText split_label(std::string_view text);

}  // namespace slidebase
