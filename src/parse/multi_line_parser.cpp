// Classifies each incoming line, and emits boards. multi_line_lookahead.cpp resolves buffered
// lines.

#include "parse/multi_line_parser.hpp"

#include <algorithm>
#include <cstdlib>

#include "parse/characters.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// The width of the widest grid whose first row is recognized with a stray slash in it.
constexpr int kMaxUnsizedRowCells = 5;

}  // namespace

MultiLineParser::MultiLineParser(const ShapeConstraints& constraints, Listener& listener)
    : constraints_(constraints), listener_(listener) {
  if (constraints.required_shape)
    required_size_ = {constraints.required_shape->get_row_count(),
                      constraints.required_shape->get_column_count()};
}

bool MultiLineParser::parse_line(std::string_view text, std::uint64_t line_number) {
  if (text.empty() || is_separator_line(text)) {
    handle_non_board_line(text.empty() ? LineKind::empty : LineKind::separator, text, line_number);
    return false;
  }
  if (end_ == lines_.size()) lines_.emplace_back();
  ParsedLine* line = &lines_[end_];
  const std::optional<LineKind> kind = line->parse(text, required_size_.get_cell_count(),
                                                   constraints_.allows_duplicates, last_label_key_);
  const bool is_non_board = kind && !is_malformed_row(*line);
  if (is_non_board && kind != LineKind::invalid_data) {
    handle_non_board_line(*kind, text, line_number);
    return false;
  }
  if (line->has_goal_label) {
    ParsedLine goal_line = std::move(*line);  // finish() resets `end_`.
    finish();
    listener_.on_goal_marker(line_number, /*is_label=*/true);
    line = &(lines_[end_] = std::move(goal_line));
  }

  CellTokens& cells = line->cells;
  if (cells.is_compact && cells.row_count > 0 && is_row_of_numbers(*line)) {
    cells.tokenize(line->text, CellTokens::WordMode::numbers);
  }
  line->line_number = line_number;
  line->gap_before = std::exchange(trailing_gap_, 0);
  line->is_standalone = (is_non_board && count_chars(text, is_digit) == 0) || is_standalone(*line);
  if (is_non_board && (cells.error_message.empty() || contains_board(text)) &&
      line->is_standalone) {
    cells.error_message = str_cat(quote_excerpt(text), " is not a board");
  }
  if (line->is_standalone && begin_ == end_ && !may_be_count(*line)) {
    return emit_board(cells, *line, /*is_grid=*/false) && line->has_only_cells;
  }
  ++end_;
  resolve_pending_lines(/*is_final=*/false);
  return false;
}

void MultiLineParser::handle_non_board_line(LineKind kind, std::string_view text,
                                            std::uint64_t line_number) {
  if (kind == LineKind::comment) return;
  if (kind != LineKind::heading) {
    trailing_gap_ += kind == LineKind::empty ? kEmptyLineGap : kSeparatorGap;
    return resolve_pending_lines(/*is_final=*/false);
  }
  if (starts_with_goal_keyword(text)) {
    finish();
    const bool is_label = has_only_goal_keywords(text);
    if (is_label) listener_.on_heading(line_number);
    return listener_.on_goal_marker(line_number, is_label);
  }
  // A count or a size line may precede a heading.
  if (end_ - begin_ != 1 || !lines_[begin_].cells.number) finish();
  listener_.on_heading(line_number);
}

/// Returns the expected width of the next row, from the size or the previous row; 0 if unknown.
int MultiLineParser::get_expected_width() const {
  if (constraints_.required_shape) return required_size_.cols;
  if (begin_ == end_) return 0;
  const ParsedLine& last = lines_[end_ - 1];
  const GridSize declared_size = last.parse_size();
  return declared_size.rows > 0 && (end_ - begin_ == 1 || last.cells.number) ? declared_size.cols
                                                                             : last.cells.size();
}

/// Returns true if words such as "10 23" are one row of a larger board, and not compact rows.
bool MultiLineParser::is_row_of_numbers(const ParsedLine& line) const {
  const CellTokens& cells = line.cells;
  const bool are_pairs_of_digits = cells.size() == 2 * cells.row_count;
  // The words may be a row with an implicit blank (a # or an empty field), or with a missing tile.
  if (((cells.row_count == 2 || are_pairs_of_digits) && tokenize_with_implicit_blank(line.text)) ||
      (cells.row_count == 2 && begin_ < end_ && get_expected_width() == 3)) {
    return required_size_.get_cell_count() != cells.size();
  }
  if (cells.row_count != get_expected_width()) return false;
  return constraints_.required_shape ? required_size_.get_cell_count() > cells.size()
                                     : cells.row_count == 2 || !is_valid_board(cells);
}

/// Returns true if the non-board text of `line` is where an incomplete grid needs a row or a tile.
bool MultiLineParser::is_malformed_row(const ParsedLine& line) const {
  if (begin_ == end_ || line.cells.values.empty()) return false;
  if (line.get_single_cell() && line.cells.error_message.empty())
    return lines_[end_ - 1].cells.number.has_value();
  const auto row_count = static_cast<int>(end_ - begin_) - (front_.declared_size.rows > 0 ? 1 : 0);
  return trailing_gap_ == 0 && row_count > 0 && row_count < line.cells.size() &&
         !line.cells.error_message.empty() && line.cells.size() == lines_[end_ - 1].cells.size() &&
         line.text.find_first_of("0123456789_") != kNotFound;
}

/// Returns true if `line` is a whole board, valid or invalid, and cannot be a row of a grid.
bool MultiLineParser::is_standalone(const ParsedLine& line) const {
  const CellTokens& cells = line.cells;
  const int cell_count = cells.size();
  // A stray slash or bracket does not turn a row into a board.
  const bool may_be_row = cells.row_count > 0 &&
                          cell_count <= std::max(get_expected_width(), kMaxUnsizedRowCells) + 1 &&
                          !cells.is_compact && !last_was_single_line_ &&
                          !constraints_.allows_duplicates && !is_valid_board(cells);
  const bool has_explicit_rows = cells.row_count > 0 && !may_be_row;
  if (constraints_.required_shape && cell_count == required_size_.cols) return has_explicit_rows;
  if (has_explicit_rows ||
      (constraints_.required_shape && cell_count == required_size_.get_cell_count()))
    return true;
  // A line of few cells may still contain a whole board, as "alice,867254301" and "7 867254301" do.
  if (cell_count < kMinUnambiguousCells && !cells.error_message.empty() && !may_be_row &&
      cell_count != get_expected_width() && cell_count != last_grid_size_.cols &&
      contains_board(line.text)) {
    return true;
  }
  if (cell_count < kMinUnambiguousCells && !cells.is_compact && cells.max_large_number > 0 &&
      contains_compact_board(cells)) {
    return begin_ == end_ || front_.declared_size.cols != cell_count;
  }
  if (cell_count < kMinBoardCells || line.fallback != ParsedLine::Fallback::error) return false;
  const bool has_default_size = constraints_.default_shape &&
                                cell_count == constraints_.default_shape->get_cell_count() &&
                                cell_count != kMinBoardCells;
  if (cell_count < kMinUnambiguousCells && !has_default_size) return false;

  const bool may_continue_grid =
      begin_ < end_ && std::abs(cell_count - get_expected_width()) <= 1 && !cells.is_compact;
  if (may_continue_grid && !has_majority_overlap(cells, lines_[end_ - 1].cells)) return false;
  if (has_default_size || cells.is_compact ||
      (last_was_single_line_ && cell_count == last_cell_count_))
    return true;
  // A repeated tile indicates a mistyped board, because the tiles of a valid row are distinct.
  return is_valid_with_explicit_blank(cells) || count_distinct_cells(cells) < cell_count;
}

/// Throws if a row number may be an extra tile: after a label, or after an unnumbered board.
void MultiLineParser::validate_row_number(const CellTokens& cells, const ParsedLine& line,
                                          const Board& board) {
  const int cell_count = board.get_shape().get_cell_count();
  const bool has_row_number = cells.size() > cell_count;
  const bool is_unexpected =
      !std::exchange(last_had_row_number_, has_row_number) && last_cell_count_ == cell_count;
  if (has_row_number && cells.values[0] < cell_count && (is_unexpected || line.label_key))
    throw_bad_input("expected ", cell_count, " numbers, found ", cells.size(),
                    "; the first could be a row number or an extra tile");
}

/// Reports `cells` to the listener as a board or an error. Returns true for a valid board.
bool MultiLineParser::emit_board(const CellTokens& cells, const ParsedLine& first_line,
                                 bool is_grid) {
  has_data_ = true;
  if (front_.is_reported) return false;
  bool is_parsed = false;
  try {
    const Board board = to_board(cells, constraints_);
    validate_row_number(cells, first_line, board);
    is_parsed = true;
    last_cell_count_ = board.get_shape().get_cell_count();
    last_was_single_line_ = !is_grid;
    if (first_line.label_key && !is_grid) last_label_key_ = *first_line.label_key;
    if (is_grid)
      last_grid_size_ = {board.get_shape().get_row_count(), board.get_shape().get_column_count()};
    listener_.on_board(board, first_line.line_number);
  } catch (const Error& error) {
    if (is_parsed) throw;  // Thrown by the listener.
    const bool is_record = !is_grid && contains_board_field(first_line.text);
    listener_.on_invalid_board(
        is_record ? make_input_error("expected only a board, found other fields too; remove those "
                                     "fields, or add a header with a column named board")
                  : error,
        first_line.line_number);
  }
  return is_parsed;
}

}  // namespace slidebase
