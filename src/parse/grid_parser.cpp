#include "parse/grid_parser.hpp"

#include <algorithm>
#include <cstdlib>

namespace slidebase {

bool starts_tile_column(const ParsedLine& line, GridSize grid_size) {
  constexpr int kMaxSingleDigitCells = 10;
  const std::optional<int> cell = line.get_single_cell();
  // If every tile is a single digit, a number with `grid_size.cols` digits is a compact row.
  return grid_size.rows > 0 && grid_size.rows < kMinCompactRowValue && cell &&
         *cell <= grid_size.get_cell_count() && !line.is_standalone &&
         (line.cells.size() != grid_size.cols || grid_size.get_cell_count() > kMaxSingleDigitCells);
}

void GridParser::reset(GridSize expected_size, GridSize previous_size) {
  expected_size_ = expected_size;
  previous_size_ = previous_size;
  status_ = Status::incomplete;
  width_ = expected_size.cols;
  row_gap_ = 0;
  line_count_ = 0;
  cells_.values.clear();
  cells_.row_count = 0;
  seen_cells_.clear();
}

GridParser::Status GridParser::parse(const LineWindow& window) {
  if (status_ != Status::incomplete) return status_;
  if (window.lines.empty()) return status_ = window.is_final ? Status::invalid : Status::incomplete;
  if (line_count_ == 0)
    is_column_ = expected_size_.rows > 0 && starts_tile_column(window.lines[0], expected_size_);
  status_ = is_column_ ? parse_column(window) : parse_rows(window);
  if (status_ == Status::valid)
    std::replace(cells_.values.begin(), cells_.values.end(), kBlankSymbol, 0);
  return status_;
}

// Parses one row per line, resuming at `line_count_`. The grid ends after `expected_size_.rows`
// rows. If that is 0, it ends at a larger gap, an invalid row or the end of the input.
GridParser::Status GridParser::parse_rows(const LineWindow& window) {
  const std::span<const ParsedLine> lines = window.lines;
  const Status truncated_status =
      window.is_final || lines[0].is_standalone ? Status::invalid : Status::incomplete;
  if (width_ == 0) {
    // Only the row with the blank can appear short, so one of two rows has the full width.
    if (lines.size() < 2) return truncated_status;
    width_ = std::max(lines[0].cells.size(), lines[1].cells.size());
    if (width_ < 2) return Status::invalid;
  }

  for (; line_count_ < lines.size(); ++line_count_) {
    const ParsedLine& line = lines[line_count_];
    if (ends_at_gap(line.gap_before)) return Status::valid;
    const int cell_count = line.cells.size();
    // A two-cell row with an implicit blank is a single number, which tokenizes as a compact row.
    const bool may_be_short =
        line.cells.number ? cell_count + 1 == width_ || width_ == 2 || line.cells.has_comment
                          : cell_count < width_;
    std::optional<CellTokens> restored;
    if (may_be_short) restored = restore_blank(lines);
    if (!restored && cell_count < width_ && !line.is_standalone) {
      // Locating a space blank requires a second, full row as the alignment reference.
      if (lines.size() == 1 && may_have_space_blank(line.text)) return truncated_status;
      if (line_count_ > 0 && line.fallback == ParsedLine::Fallback::comment) continue;
    }
    const CellTokens& row = restored ? *restored : line.cells;
    const bool is_valid_row = !line.is_standalone && row.error_message.empty() &&
                              row.size() == width_ && !is_size_among_rows(lines) &&
                              add_row(row.values);
    if (!is_valid_row) return ends_before_line(line) ? Status::valid : Status::invalid;
    row_gap_ = line.gap_before;
    if (cells_.row_count != expected_size_.rows) continue;
    ++line_count_;
    return has_valid_tiles() ? Status::valid : Status::invalid;
  }
  if (window.is_final) return is_complete() ? Status::valid : Status::invalid;
  return ends_at_gap(window.gap_after) ? Status::valid : Status::incomplete;
}

GridParser::Status GridParser::parse_column(const LineWindow& window) {
  for (; line_count_ < window.lines.size() && cells_.size() < expected_size_.get_cell_count();
       ++line_count_) {
    const std::optional<int> cell = window.lines[line_count_].get_single_cell();
    if (!cell || *cell > expected_size_.get_cell_count() || !add_row({&*cell, 1}))
      return Status::invalid;
  }
  if (cells_.size() < expected_size_.get_cell_count())
    return window.is_final ? Status::invalid : Status::incomplete;
  cells_.row_count = expected_size_.rows;
  return has_valid_tiles() ? Status::valid : Status::invalid;
}

// Detects a size such as "2x3" among non-compact rows. That text is a row only in a compact grid.
bool GridParser::is_size_among_rows(std::span<const ParsedLine> lines) const {
  const ParsedLine& line = lines[line_count_];
  if (line.cells.is_compact == lines[0].cells.is_compact) return false;
  const ParsedLine& compact_line = line.cells.is_compact ? line : lines[0];
  return !compact_line.cells.number && compact_line.parse_size().rows > 0;
}

// Retokenizes the current line, which is too short, with an implicit blank (a # or an empty field)
// or a space as the blank. The result must be compact exactly if a full row, if any, is compact.
std::optional<CellTokens> GridParser::restore_blank(std::span<const ParsedLine> lines) const {
  const ParsedLine& line = lines[line_count_];
  const auto full_row = std::find_if(lines.begin(), lines.end(), [&](const ParsedLine& candidate) {
    return &candidate != &line && candidate.cells.size() == width_;
  });
  const ParsedLine& reference = full_row != lines.end() ? *full_row : line;
  const auto is_valid_row = [&](const std::optional<CellTokens>& row) {
    return row && row->size() == width_ && row->error_message.empty() &&
           (&reference == &line ? line.cells.size() < width_
                                : row->is_compact == reference.cells.is_compact);
  };
  if (std::optional<CellTokens> row = tokenize_with_implicit_blank(line.text); is_valid_row(row))
    return row;
  if (std::optional<CellTokens> row = tokenize_with_space_blank(line.text, reference.text);
      is_valid_row(row))
    return row;
  return {};
}

// Appends `row`. Returns false if `row` repeats a cell and `allows_duplicates_` is false.
bool GridParser::add_row(std::span<const int> row) {
  if (!allows_duplicates_ && seen_cells_.insert_all(row) < std::ssize(row)) return false;
  cells_.values.insert(cells_.values.end(), row.begin(), row.end());
  ++cells_.row_count;
  return true;
}

bool GridParser::has_valid_tiles() const {
  if (!allows_duplicates_) return is_valid_tile_set(cells_.values);
  return std::count_if(cells_.values.begin(), cells_.values.end(), is_explicit_blank) == 1;
}

// Returns true if the rows so far form a board, for a grid whose size is not known in advance.
bool GridParser::is_complete() const {
  if (expected_size_.rows > 0 || cells_.row_count < 2 || !has_valid_tiles()) return false;
  // After a 3x3 grid, 1 2 3/4 5 6 is a truncated 3x3, and not a 2x3 with 6 as the blank.
  return previous_size_.cols != width_ || previous_size_.rows <= cells_.row_count ||
         has_explicit_blank(cells_.values);
}

bool GridParser::ends_at_gap(int gap) const { return gap > row_gap_ && is_complete(); }

// A line of nearly the grid's width may be a mistyped last row, unless the grid is tall enough.
bool GridParser::ends_before_line(const ParsedLine& line) const {
  const bool is_non_row = line.is_standalone || line.fallback != ParsedLine::Fallback::error ||
                          std::abs(line.cells.size() - width_) > 1;
  const bool is_tall_enough =
      cells_.row_count >= width_ || previous_size_ == GridSize{cells_.row_count, width_};
  return (is_non_row || is_tall_enough) && is_complete();
}

}  // namespace slidebase
