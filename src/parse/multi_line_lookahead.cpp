// Resolves the lines that MultiLineParser has buffered: as grids, size lines, counts or errors.

#include <algorithm>
#include <cstdlib>

#include "parse/characters.hpp"
#include "parse/multi_line_parser.hpp"
#include "util/string_format.hpp"

namespace slidebase {
namespace {

using Fallback = ParsedLine::Fallback;
using GridStatus = GridParser::Status;

/// Returns true if the # comment of `line` appears to contain more tiles, as in 86#254301.
bool has_tiles_in_comment(const ParsedLine& line) {
  if (!line.cells.has_comment) return false;
  const std::string_view comment =
      std::string_view(line.text).substr(std::min(line.text.find('#'), line.text.size()));
  const int digit_count = count_chars(comment, is_digit);
  const bool is_note = line.text.find(" # ") != kNotFound && digit_count <= 2;  // As in "3 # 1".
  return digit_count > 0 && !is_note && count_chars(comment, is_letter) == 0;
}

/// Returns true if `line` is two numbers that could be a size or a row of a grid of two columns.
bool is_size_or_row(const ParsedLine& line, GridSize size) {
  return size.cols == 2 && line.cells.size() == 2 && !line.cells.is_compact;
}

}  // namespace

void MultiLineParser::resolve_pending_lines(bool is_final) {
  while (begin_ < end_ && resolve_front({std::span(lines_).subspan(begin_, end_ - begin_),
                                         trailing_gap_, is_final})) {
  }
}

/// Initializes `front_` and both grid parsers for a new front line.
void MultiLineParser::analyze_front(const ParsedLine& first_line) {
  front_ = {.is_analyzed = true, .declared_size = first_line.parse_size()};
  // Among compact grids, a number such as 846 is a row and not a size.
  if (first_line.cells.size() == last_grid_size_.cols &&
      front_.declared_size.cols >= kMinCompactRowValue && !has_size_lines_) {
    front_.declared_size = {};
  }
  const bool expects_row =
      constraints_.allows_duplicates ||
      (constraints_.required_shape && front_.declared_size != required_size_) ||
      (last_grid_size_.cols == 2 && !has_size_lines_);
  if ((expects_row && is_size_or_row(first_line, front_.declared_size)) ||
      has_tiles_in_comment(first_line))
    front_.declared_size = {};
  if (front_.declared_size.rows > 0) sized_grid_.reset(front_.declared_size);
  if (!constraints_.required_shape) return front_grid_.reset(/*expected_size=*/{}, last_grid_size_);

  const int width = first_line.cells.size();
  const bool may_lack_blank =
      width < required_size_.cols &&
      (first_line.cells.has_comment || tokenize_with_implicit_blank(first_line.text) ||
       (width + 1 == required_size_.cols && may_have_space_blank(first_line.text)));
  const bool may_start_grid = width == required_size_.cols || may_lack_blank ||
                              starts_tile_column(first_line, required_size_);
  front_grid_.reset(may_start_grid ? required_size_ : GridSize{}, last_grid_size_);

  // The producer may be waiting for a reply, so emit the error now and find its extent later.
  const bool may_be_size = front_.declared_size == required_size_ ||
                           (front_.declared_size.rows > 0 && first_line.cells.size() < 3) ||
                           !first_line.cells.number;
  // A possible size line, count or end marker ("0 0") is not yet an error.
  const bool is_preamble = (front_.declared_size.rows > 0 && may_be_size) ||
                           may_be_count(first_line) || first_line.cells.find_max() == 0;
  if (!may_start_grid && !is_preamble && first_line.fallback == Fallback::error) {
    emit_board(first_line.cells, first_line, /*is_grid=*/false);
    front_.is_reported = true;
  }
}

/// Tests whether `rows` starts with a grid of `grid_size`, without changing the parser's state.
GridStatus MultiLineParser::probe_grid(const LineWindow& rows, GridSize grid_size) const {
  GridParser grid(constraints_.allows_duplicates);
  grid.reset(grid_size);
  return grid.parse(rows);
}

/// Parses `rows` with `grid`. Rejects a grid that spans an empty line if the rows after the empty
/// line start another valid grid.
GridStatus MultiLineParser::parse_grid(GridParser& grid, const LineWindow& rows) const {
  const GridStatus status = grid.parse(rows);
  if (status != GridStatus::valid) return status;
  const std::size_t line_count = grid.get_line_count();
  std::size_t split_index = 1;
  for (std::size_t i = 2; i < line_count; ++i) {
    if (rows.lines[i].gap_before > rows.lines[split_index].gap_before) split_index = i;
  }
  const int gap = rows.lines[split_index].gap_before;
  if (gap < kEmptyLineGap) return status;
  const int next_gap =
      line_count < rows.lines.size() ? rows.lines[line_count].gap_before : rows.gap_after;
  if (next_gap >= gap) return status;
  const CellTokens& cells = grid.get_cells();
  const GridStatus other_status =
      probe_grid(rows.drop_front(split_index), {cells.row_count, cells.size() / cells.row_count});
  return other_status == GridStatus::incomplete ? other_status
         : other_status == GridStatus::valid    ? GridStatus::invalid
                                                : status;
}

/// Parses the grid that follows a front size line. "3 2" is a row instead of a size if it starts a
/// valid grid that is followed by an empty line or another valid grid.
GridStatus MultiLineParser::parse_sized_grid(const LineWindow& window) {
  const GridStatus status = parse_grid(sized_grid_, window.drop_front(1));
  if (status != GridStatus::valid || !is_size_or_row(window.lines[0], front_.declared_size) ||
      probe_grid(window, front_.declared_size) != GridStatus::valid) {
    return status;
  }
  const LineWindow rest = window.drop_front(front_.declared_size.rows);
  if (rest.lines[0].gap_before > window.lines[1].gap_before) return GridStatus::invalid;
  const GridStatus second_status = probe_grid(rest, front_.declared_size);
  return second_status == GridStatus::incomplete ? second_status
         : second_status == GridStatus::valid    ? GridStatus::invalid
                                                 : status;
}

bool MultiLineParser::resolve_front(const LineWindow& window) {
  if (recovery_) return resolve_invalid_board(window);
  const ParsedLine& first = window.lines[0];
  if (!front_.is_analyzed) analyze_front(first);

  // "2 #" and "2," are tried as rows first, and as sizes second.
  const auto is_cell_terminator = [](char c) {
    return c == '#' || c == ',' || c == ';' || c == '\t';
  };
  const bool is_size =
      front_.declared_size.rows > 0 && (count_chars(first.text, is_cell_terminator) == 0 ||
                                        front_grid_.parse(window) == GridStatus::invalid);
  const GridStatus sized_status = is_size ? parse_sized_grid(window) : GridStatus::invalid;
  if (sized_status == GridStatus::valid) {
    has_size_lines_ = true;
    emit_board(sized_grid_.get_cells(), window.lines[1], /*is_grid=*/true);
    return consume_lines(1 + sized_grid_.get_line_count());
  }
  const GridStatus unsized_status = sized_status == GridStatus::incomplete
                                        ? GridStatus::incomplete
                                        : parse_grid(front_grid_, window);
  if (unsized_status == GridStatus::valid) {
    last_row_gap_ = front_grid_.get_row_gap();
    emit_board(front_grid_.get_cells(), first, /*is_grid=*/true);
    return consume_lines(front_grid_.get_line_count());
  }
  return unsized_status == GridStatus::invalid && resolve_non_grid(window);
}

/// Resolves a front line that starts no valid grid: as a single-line board, a heading, a comment,
/// an end marker ("0 0"), a count, the size of a single-line board, or the start of an invalid
/// board.
bool MultiLineParser::resolve_non_grid(const LineWindow& window) {
  const ParsedLine& first = window.lines[0];
  const ParsedLine* next = window.lines.size() > 1 ? &window.lines[1] : nullptr;
  if (next == nullptr && !window.is_final && may_be_count(first)) return false;

  if (const std::optional<CellTokens> cells = parse_single_line_board(window)) {
    emit_board(*cells, first, /*is_grid=*/false);
    return consume_lines(1);
  }
  if (first.fallback == Fallback::heading) listener_.on_heading(first.line_number);
  const bool is_end_marker =
      first.cells.find_max() == 0 && first.cells.error_message.empty() &&
      (first.cells.size() == 2 || (first.cells.size() == 1 && has_size_lines_));
  if (first.fallback != Fallback::error || is_end_marker) return consume_lines(1);

  bool is_compact_row = false;
  // A number above numbers of similar length is a count only if those form a valid grid.
  if (may_be_count(first) && next != nullptr && next->cells.is_compact && first.cells.size() > 1 &&
      std::abs(next->cells.size() - first.cells.size()) <= 1) {
    const GridStatus status = probe_grid(window.drop_front(1), required_size_);
    if (status == GridStatus::incomplete) return false;
    is_compact_row = status == GridStatus::invalid;
  }
  // If the first row under a size has another width, the second row decides.
  const bool needs_second_row = front_.declared_size.rows > 0 && !first.cells.number &&
                                !front_.is_reported && window.lines.size() == 2 &&
                                !next->is_standalone &&
                                next->cells.size() != front_.declared_size.cols &&
                                next->cells.size() != front_.declared_size.get_cell_count();
  if (needs_second_row && !window.is_final) return false;
  if (is_size_of_invalid_grid(window)) {
    front_.size_line_count = 1;
  } else if (may_be_count(first) && !is_compact_row) {
    has_data_ = true;
    declared_count_ = first.cells.number;
    listener_.on_count(*declared_count_, first.line_number);
    return consume_lines(1);
  } else if (next != nullptr && front_.declared_size.rows > 0 &&
             next->cells.size() == front_.declared_size.get_cell_count()) {
    // The front line is the size of a single-line board, so an equal earlier count was a size too.
    if (declared_count_ && declared_count_ == first.cells.number)
      listener_.on_count(/*count=*/{}, first.line_number);
    has_size_lines_ = true;
    constraints_.default_shape = Shape(front_.declared_size.rows, front_.declared_size.cols);
    return consume_lines(1);
  }
  const bool is_near_required = std::abs(first.cells.size() - required_size_.cols) <= 1 ||
                                starts_tile_column(first, required_size_);
  const GridSize expected_size = front_.size_line_count > 0 ? front_.declared_size
                                 : is_near_required         ? required_size_
                                                            : GridSize{};
  const int size_cells = front_.size_line_count > 0 ? first.cells.size() : 0;
  const bool size_may_be_row =
      size_cells == 2 && expected_size.cols > 2 && !has_size_lines_ && !constraints_.required_shape;
  recovery_.emplace(GridErrorRecovery::Context{
      .expected_size = expected_size,
      .previous_size = last_grid_size_,
      .previous_row_gap = last_row_gap_,
      .size_line_cell_count = size_cells,
      .size_may_be_row = size_may_be_row,
      .follows_single_line_board = last_was_single_line_ && front_.size_line_count == 0,
      .is_interactive = constraints_.required_shape.has_value(),
      .allows_duplicates = constraints_.allows_duplicates});
  return resolve_invalid_board(window);
}

bool MultiLineParser::resolve_invalid_board(const LineWindow& window) {
  const LineWindow rows = window.drop_front(front_.size_line_count);
  const std::optional<std::size_t> estimated_count = recovery_->estimate_line_count(rows);
  if (!estimated_count) return false;
  if (!front_.is_reported) {
    const bool is_grid = *estimated_count > 1 || front_.size_line_count > 0;
    CellTokens cells = is_grid ? recovery_->collect_cells(rows.lines.first(*estimated_count))
                               : rows.lines[0].cells;
    if (is_grid && is_valid_board(cells))
      cells.error_message = "expected an empty line after a grid that is not square";
    if (!is_grid && !rows.lines[0].is_standalone && is_valid_board(cells))
      cells.error_message =
          str_cat(quote_excerpt(rows.lines[0].text), " is one row of an incomplete grid");
    emit_board(cells, rows.lines[0], is_grid);
    front_.is_reported = true;
  }
  const std::optional<std::size_t> line_count = recovery_->resolve_line_count(rows);
  return line_count && consume_lines(front_.size_line_count + *line_count);
}

// A count precedes all data, and does not contain most of the tiles of the required size.
bool MultiLineParser::may_be_count(const ParsedLine& line) const {
  if (has_data_ || !line.is_number() || line.label_key || line.cells.has_brackets ||
      line.fallback != Fallback::error || has_tiles_in_comment(line))
    return false;
  const bool resembles_board =
      2 * count_distinct_cells(line.cells) > required_size_.get_cell_count() &&
      line.cells.size() != required_size_.cols;
  return !constraints_.required_shape ||
         (!resembles_board && line.cells.size() != required_size_.get_cell_count());
}

/// Returns the front line's cells if the line is standalone, or if it is a valid board and the next
/// line does not resemble a second row.
std::optional<CellTokens> MultiLineParser::parse_single_line_board(const LineWindow& window) const {
  const ParsedLine& first = window.lines[0];
  if (first.is_standalone && !may_be_count(first)) return first.cells;
  CellTokens cells = tokenize_board(first.text);
  if (!is_valid_board(cells) ||
      (constraints_.required_shape && cells.size() == required_size_.cols))
    return {};
  const std::optional<CellTokens> next =
      window.lines.size() > 1 ? std::optional(tokenize_board(window.lines[1].text)) : std::nullopt;
  const bool has_similar_width = next && std::abs(next->size() - cells.size()) <= 1;
  const bool next_is_board = has_similar_width && has_majority_overlap(*next, cells);

  // A count, a comment or a heading may coincidentally be a valid small board.
  if (first.fallback != Fallback::error || may_be_count(first)) {
    const bool is_only_line = !next && !has_data_ && has_explicit_blank(cells.values);
    if (!next_is_board && !is_only_line && cells.size() != last_cell_count_) return {};
  }
  const bool may_be_row = next && std::abs(next->size() - first.cells.size()) <= 1 &&
                          !next_is_board && !window.lines[1].is_standalone &&
                          window.lines[1].gap_before < kEmptyLineGap;
  if (may_be_row && !(last_was_single_line_ && cells.size() == last_cell_count_)) return {};
  return cells;
}

/// Returns true if the front line is the size line of the invalid grid that follows.
bool MultiLineParser::is_size_of_invalid_grid(const LineWindow& window) const {
  const GridSize size = front_.declared_size;
  if (size.rows == 0 || window.lines.size() < 2 ||
      (constraints_.required_shape && size != required_size_)) {
    return false;
  }
  const std::span<const ParsedLine> rows = window.lines.subspan(1);
  const bool second_row_fits =
      rows.size() > 1 && !rows[1].is_standalone && rows[1].cells.size() == size.cols;
  if (starts_tile_column(rows[0], size) && !second_row_fits) {
    // After "26", numbers such as 410 are more likely compact rows than tiles of a 26x26 board.
    const bool is_likely = has_size_lines_ || size.get_cell_count() <= kMaxPackedCells;
    return is_likely && rows.size() > 2 && rows[1].get_single_cell() && rows[2].get_single_cell();
  }
  // The count 9 followed by boards of nine cells is not a 9x9 grid.
  const bool are_boards = size.cols >= kMinBoardCells && rows.size() > 1 &&
                          rows[1].cells.size() >= kMinBoardCells &&
                          has_majority_overlap(rows[1].cells, rows[0].cells);
  const CellTokens& size_cells = window.lines[0].cells;
  // The front line could also be a count or a row.
  const bool is_ambiguous = size_cells.number ? !has_data_ : !size_cells.is_compact;
  if (is_ambiguous && has_data_ && !has_size_lines_) return false;
  // "04" above compact rows, or "8 3" above rows of three, is more likely a row with a missing
  // tile.
  const bool is_short_row =
      size_cells.size() == 2 && !has_size_lines_ &&
      (size_cells.number ? rows[0].cells.is_compact : size.rows > size.cols + 1);
  if (is_short_row) return false;
  // A width may be off by one only under a definite size: "2x3", or any in input with size lines.
  const int tolerance = (is_ambiguous || size_cells.number) && !has_size_lines_ ? 0 : 1;
  const bool is_first_number = size_cells.number && !has_data_;
  const bool has_width = std::abs(rows[0].cells.size() - size.cols) <= tolerance ||
                         (second_row_fits && !is_first_number);
  return !rows[0].is_standalone && !are_boards && has_width;
}

/// Removes `line_count` lines from the front of the buffer. Always returns true.
bool MultiLineParser::consume_lines(std::size_t line_count) {
  constexpr std::size_t kCompactionThreshold = 24;
  begin_ += line_count;
  if (begin_ == end_) begin_ = end_ = 0;
  // Move the lines only if the source and destination are disjoint, as swap_ranges() requires.
  if (begin_ >= std::max(kCompactionThreshold, end_ - begin_)) {
    std::swap_ranges(lines_.data() + begin_, lines_.data() + end_, lines_.data());
    end_ -= std::exchange(begin_, 0);
  }
  front_ = {};
  recovery_.reset();
  return true;
}

}  // namespace slidebase
