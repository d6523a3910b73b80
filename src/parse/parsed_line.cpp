#include "parse/parsed_line.hpp"

#include "parse/blank_detection.hpp"
#include "parse/characters.hpp"
#include "util/enum_names.hpp"

namespace slidebase {

std::optional<LineKind> ParsedLine::parse(std::string_view line, int expected_cell_count,
                                          bool allows_duplicates,
                                          std::string_view board_label_key) {
  text = line;
  label_key.reset();
  cells.tokenize(line);
  fallback = Fallback::error;
  has_goal_label = false;
  // Requires a nonnegative cell. Testing the first cell usually avoids the scan in find_max().
  const bool has_cells = cells.error_message.empty() && !cells.values.empty() &&
                         (cells.values[0] >= 0 || cells.find_max() >= 0);
  has_only_cells = has_cells && !cells.has_comment;

  // Each + 1 counts the implicit blank. That of a row is left to GridParser, which knows the width.
  const bool may_be_board = cells.size() + 1 >= kMinUnambiguousCells || cells.row_count > 0 ||
                            cells.may_have_rows || cells.size() + 1 == expected_cell_count;
  const bool may_lack_blank =
      may_be_board && !has_explicit_blank(cells.values) && cells.find_max() <= cells.size() + 1;
  if ((cells.has_comment || may_lack_blank) &&
      try_implicit_blank(expected_cell_count, allows_duplicates)) {
    has_only_cells = false;
    return {};
  }
  if (has_cells) return {};
  const LineKind kind = classify_line(line);
  if ((kind == LineKind::heading || kind == LineKind::invalid_data) &&
      try_strip_label(expected_cell_count, allows_duplicates, board_label_key))
    return {};
  // A word with a few small numbers, such as "Weeks 1, 2, 3", is a heading.
  constexpr int kMinMistypedCells = 6;
  const bool is_mistyped = kind == LineKind::heading && cells.size() >= kMinMistypedCells &&
                           classify_cells(cells) == BoardMatch::mistyped;
  return is_mistyped ? LineKind::invalid_data : kind;
}

/// Retokenizes the line with an implicit blank. Returns true if the result is a board, valid or
/// mistyped, or if the line is a comment that may be a row starting with the blank #.
bool ParsedLine::try_implicit_blank(int expected_cell_count, bool allows_duplicates) {
  std::optional<CellTokens> with_blank = tokenize_with_implicit_blank(text);
  if (!with_blank || with_blank->find_max() < 1) return false;
  const bool is_comment = cells.values.empty();  // No cell precedes the #.
  // The line is accepted as a whole board only if it is unlikely to be a row.
  const bool is_large = with_blank->size() >= kMinUnambiguousCells || with_blank->row_count > 0 ||
                        with_blank->size() == expected_cell_count;
  // A comment whose numbers are all in the tile range is a board, even if it is invalid.
  const bool has_typo = is_comment && with_blank->find_max() <= with_blank->size() + 1;
  if (is_large && (is_valid_board(*with_blank) || has_typo ||
                   (allows_duplicates && with_blank->size() == expected_cell_count))) {
    cells = std::move(*with_blank);
    return true;
  }
  if (is_comment) fallback = Fallback::comment;
  return is_comment;
}

/// Reparses the line without its label. Returns true if there is a label and the remainder may be a
/// board or a row.
bool ParsedLine::try_strip_label(int expected_cell_count, bool allows_duplicates,
                                 std::string_view board_label_key) {
  const std::string normalized = normalize_punctuation(text);
  const auto [label, body] = split_label(normalized);
  if (label.empty()) return false;
  // A board follows if the label has no letters, equals the previous board's label, or names a
  // board and precedes too many digits for a serial number such as "Puzzle: 12".
  const std::string key = get_label_key(label);
  const int digit_count = count_chars(body, is_digit);
  const bool is_board_label = digit_count > 0 && (key.empty() || key == board_label_key ||
                                                  (digit_count > 2 && is_board_label_text(label)));
  // If `body` has another label, leave the line unchanged. This limits the recursion to one level.
  if (!split_label(body).label.empty()) return is_board_label;
  ParsedLine unlabeled;
  const bool is_non_board =
      unlabeled.parse(body, expected_cell_count, allows_duplicates).has_value();
  const bool is_row =
      equals_ignore_case(trim(label).substr(0, 3), "row") && !unlabeled.cells.values.empty();
  const bool resembles_board = is_row || is_board_label || contains_board(body) ||
                               classify_cells(unlabeled.cells) == BoardMatch::mistyped;
  if (is_non_board && !resembles_board) return false;
  const int cell_count = unlabeled.cells.size();
  // `is_data` selects the fallback: an error for "Input: 8 6 7", but a heading for "Moves: 31".
  const bool is_data = resembles_board || (cell_count > 2 && !unlabeled.cells.is_compact) ||
                       cell_count == expected_cell_count;
  unlabeled.has_goal_label = starts_with_goal_keyword(label);
  // "Goal: 12" has too few cells to be a goal board, so the line keeps its kind.
  if (unlabeled.has_goal_label && !is_data && cell_count < 3) return false;
  unlabeled.fallback = is_data || unlabeled.has_goal_label ? Fallback::error : Fallback::heading;
  unlabeled.has_only_cells = false;
  unlabeled.label_key = key;
  *this = std::move(unlabeled);
  return true;
}

GridSize ParsedLine::parse_size() const {
  // A possible comment or heading is not a size, and neither is a nested list such as "[[2, 3]]".
  if (fallback != Fallback::error || (cells.has_brackets && text.starts_with("[["))) return {};
  Dimensions dimensions{};
  // A zero-padded size such as "04" may precede two-digit tiles.
  if (is_number() || (cells.number && cells.size() == 2)) {
    dimensions = {*cells.number, *cells.number};
  } else if (cells.size() == 2 && !cells.is_compact) {
    dimensions = {cells.values[0], cells.values[1]};
  } else if (cells.count(kBlankSymbol) == 1) {  // The x of "2x3" tokenizes as a blank symbol.
    dimensions = parse_dimensions(normalize_punctuation(text)).value_or(Dimensions{});
  }
  const auto [rows, cols] = dimensions;
  const bool is_size = rows >= 2 && cols >= 2 && std::int64_t{rows} * cols <= kMaxCells;
  return is_size ? GridSize{rows, cols} : GridSize{};
}

}  // namespace slidebase
