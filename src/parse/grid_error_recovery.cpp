#include "parse/grid_error_recovery.hpp"

#include <algorithm>
#include <cstdlib>

#include "util/string_format.hpp"

namespace slidebase {
namespace {

bool is_similar_width(int width, int reference_width) {
  return std::abs(width - reference_width) <= std::max(reference_width / 2, 1);
}

}  // namespace

std::optional<std::size_t> GridErrorRecovery::estimate_line_count(const LineWindow& window) {
  const std::span<const ParsedLine> lines = window.lines;
  if (lines[0].is_standalone) is_lookahead_done_ = true;
  if (lookahead_count_ == 1 && !is_lookahead_done_) {
    is_column_ = lines.size() > 1 && starts_tile_column(lines[0], context_.expected_size) &&
                 starts_tile_column(lines[1], context_.expected_size);
    if (is_column_) size_ = {context_.expected_size.get_cell_count(), 1};
    seen_cells_.insert_all(lines[0].cells.values);
  }
  extend_lookahead(window);
  const auto height = static_cast<std::size_t>(size_.rows);
  if (height > 0 && lookahead_count_ >= height) return height;
  if (!is_lookahead_done_) return {};
  // After a single-line board, treat each of a few short lines as a separate invalid board.
  if (context_.follows_single_line_board &&
      lookahead_count_ < static_cast<std::size_t>(std::max(size_.rows, size_.cols))) {
    lookahead_count_ = 1;
  }
  return lookahead_count_;
}

std::optional<std::size_t> GridErrorRecovery::resolve_line_count(const LineWindow& window) {
  extend_lookahead(window);
  const auto height = static_cast<std::size_t>(size_.rows);
  // Wait for this grid and the next, and for one more line to cover an extra row or a size line.
  const bool needs_extra_line = !context_.is_interactive || context_.size_line_cell_count > 0;
  if (!is_lookahead_done_ && lookahead_count_ < 2 * height + (needs_extra_line ? 1 : 0)) return {};
  // A grid under a size line ends at the size line of the next valid grid.
  for (std::size_t i = 1; i < std::min(height + 1, lookahead_count_); ++i) {
    if (is_size_line(window.lines[i]) && has_valid_grid_at(window, i + 1, size_)) return i;
  }
  // If a valid grid follows both with and without a missing row, the grid after that decides.
  if (!context_.is_interactive && height > 1 && has_valid_grid_at(window, height - 1, size_) &&
      has_valid_grid_at(window, height, size_)) {
    if (!is_lookahead_done_ && lookahead_count_ < 3 * height) return {};
    const bool has_all_rows =
        lookahead_count_ == 2 * height || has_valid_grid_at(window, 2 * height, size_);
    return has_all_rows ? height : height - 1;
  }
  // Try plausible line counts, and accept the first that is followed by a valid grid.
  const bool is_size_uncertain =
      (context_.expected_size.rows == 0 && size_ != context_.previous_size) ||
      context_.size_may_be_row;
  for (const GridSize grid_size :
       {is_size_uncertain ? GridSize{size_.cols, size_.cols} : size_, size_}) {
    for (const int line_count : {grid_size.rows, grid_size.rows - 1, 1, grid_size.rows + 1}) {
      if (grid_size.rows > 0 && line_count > 0 && has_valid_grid_at(window, line_count, grid_size))
        return line_count;
    }
  }
  if (height == 0 || lookahead_count_ <= height) return lookahead_count_;
  // An extra row is detectable only if gaps or size lines delimit the grids.
  const std::span<const ParsedLine> lines = window.lines;
  const int gap_after =
      lookahead_count_ < lines.size() ? lines[lookahead_count_].gap_before : window.gap_after;
  const bool is_delimited = context_.size_line_cell_count > 0 ||
                            std::max(lines[0].gap_before, gap_after) > lines[1].gap_before;
  return lookahead_count_ == height + 1 && is_delimited ? lookahead_count_ : height;
}

// Advances `lookahead_count_` over the lines that may be rows, and infers `size_` from them.
void GridErrorRecovery::extend_lookahead(const LineWindow& window) {
  const std::span<const ParsedLine> lines = window.lines;
  for (; !is_lookahead_done_ && lookahead_count_ < lines.size(); ++lookahead_count_) {
    const ParsedLine& line = lines[lookahead_count_];
    if (size_.cols == 0) {
      size_.cols = std::max(lines[0].cells.size(), line.cells.size());
      const bool resembles_previous = is_similar_width(size_.cols, context_.previous_size.cols) &&
                                      context_.previous_size.rows > 0;
      if (resembles_previous && (lines[0].cells.size() == context_.previous_size.cols ||
                                 line.cells.size() == context_.previous_size.cols)) {
        size_ = context_.previous_size;
      }
    }
    // The rows of one grid are evenly spaced.
    if (lookahead_count_ == 2 && line.gap_before < lines[1].gap_before) lookahead_count_ = 1;
    is_lookahead_done_ = line.gap_before != lines[1].gap_before ||
                         line.gap_before > context_.previous_row_gap ||
                         !may_be_row(lines, lookahead_count_);
    if (is_lookahead_done_) return;
    if (size_.rows == 0) infer_height(lines);
  }
  is_lookahead_done_ = is_lookahead_done_ || window.is_final ||
                       (lookahead_count_ > 1 && window.gap_after > lines[1].gap_before);
}

// Assumes that the grid is at least as tall as wide, and ends where its tiles start to repeat.
void GridErrorRecovery::infer_height(std::span<const ParsedLine> lines) {
  const auto row_count = static_cast<int>(lookahead_count_);
  const CellTokens& next = lines[lookahead_count_].cells;
  // If the third row matches the narrower of the first two, the wider one has extra cells.
  if (row_count == 2 && next.size() == std::min(lines[0].cells.size(), lines[1].cells.size())) {
    size_.cols = next.size();
  }
  const bool starts_new_grid =
      seen_cells_.contains_majority(next.values) || !next.error_message.empty();
  if ((starts_new_grid && row_count >= size_.cols) ||
      std::int64_t{row_count} * size_.cols > kMaxCells) {
    size_.rows = row_count;
  }
  seen_cells_.insert_all(next.values);
}

bool GridErrorRecovery::may_be_row(std::span<const ParsedLine> lines, std::size_t index) const {
  constexpr int kMinComparableCells = 4;
  const ParsedLine& line = lines[index];
  const CellTokens& first = lines[0].cells;
  if (line.is_standalone || line.fallback == ParsedLine::Fallback::heading) return false;
  if (is_column_) return line.get_single_cell().has_value();
  if (line.fallback == ParsedLine::Fallback::comment) return true;
  // Within the grid's height, a row may have any number of missing cells or two extra cells.
  const bool is_within_height =
      std::ssize(lines.first(index)) < (size_.rows > 0 ? size_.rows : size_.cols);
  const auto has_row_width = [&](int width) {
    return is_similar_width(width, size_.cols) || (is_within_height && width <= size_.cols + 2);
  };
  if (is_size_line(line)) return is_within_height || line.cells.size() == size_.cols;
  if (index > 1) return has_row_width(line.cells.size());
  // The second line is a separate board if it overlaps the first, or is valid with another width.
  if (std::min(first.size(), line.cells.size()) >= kMinComparableCells &&
      has_majority_overlap(line.cells, first))
    return false;
  if (line.cells.size() >= kMinUnambiguousCells &&
      !is_similar_width(first.size(), line.cells.size()) && is_valid_board(line.cells))
    return false;
  // Unless one of the first two lines has the expected width, they are two invalid boards.
  return (first.size() == size_.cols || line.cells.size() == size_.cols) &&
         has_row_width(first.size()) && has_row_width(line.cells.size());
}

bool GridErrorRecovery::is_size_line(const ParsedLine& line) const {
  return line.cells.size() == context_.size_line_cell_count &&
         line.parse_size() == context_.expected_size;
}

bool GridErrorRecovery::has_valid_grid_at(const LineWindow& window, std::size_t first_index,
                                          GridSize grid_size) const {
  if (first_index >= lookahead_count_) return false;
  GridParser grid(context_.allows_duplicates);
  grid.reset(is_column_ ? context_.expected_size : grid_size);
  return grid.parse({window.lines.first(lookahead_count_).subspan(first_index), /*gap_after=*/0,
                     /*is_final=*/true}) == GridParser::Status::valid;
}

CellTokens GridErrorRecovery::collect_cells(std::span<const ParsedLine> lines) const {
  CellTokens cells;
  cells.row_count = is_column_ ? 0 : static_cast<int>(lines.size());
  for (const ParsedLine& line : lines) {
    const std::optional<CellTokens> with_blank =
        line.cells.size() < size_.cols ? tokenize_with_implicit_blank(line.text) : std::nullopt;
    const CellTokens& row = with_blank ? *with_blank : line.cells;
    if (is_column_) {
      cells.values.push_back(line.get_single_cell().value_or(kInvalidCell));
    } else if (!row.error_message.empty()) {
      cells.error_message = str_cat("on line ", line.line_number, ", ", row.error_message);
    } else if (row.size() != size_.cols) {
      cells.error_message =
          str_cat("expected ", format_plural(size_.cols, "cell"), " in the row on line ",
                  line.line_number, ", found ", row.size(),
                  row.size() + 1 == size_.cols ? "; if the blank is missing, write 0" : "");
    } else {
      cells.values.insert(cells.values.end(), row.values.begin(), row.values.end());
    }
    if (!cells.error_message.empty()) return cells;
  }
  if (std::ssize(lines) < size_.rows) {
    cells.error_message =
        str_cat("expected a grid of ", format_plural(size_.rows, is_column_ ? "cell" : "row"),
                ", found ", lines.size());
  }
  return cells;
}

}  // namespace slidebase
