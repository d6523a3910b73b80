#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "parse/blank_detection.hpp"
#include "parse/parsed_line.hpp"

namespace slidebase {

/// Among compact rows (one character per cell), a number of at least this is a row and not a size.
inline constexpr int kMinCompactRowValue = 100;

/// The buffered lines, and what is known about the input after them.
struct LineWindow {
  std::span<const ParsedLine> lines;
  int gap_after = 0;      ///< The gap after the last line; see ParsedLine::gap_before.
  bool is_final = false;  ///< No more lines will be appended.

  LineWindow drop_front(std::size_t count) const {
    return {lines.subspan(count), gap_after, is_final};
  }
};

/// Returns true if `line` may start a board of `grid_size` that has one tile per line.
bool starts_tile_column(const ParsedLine& line, GridSize grid_size);

/// Incrementally determines whether a LineWindow starts with a valid grid.
class GridParser {
 public:
  enum class Status : std::uint8_t { incomplete, valid, invalid };

  explicit GridParser(bool allows_duplicates) : allows_duplicates_(allows_duplicates) {}

  /// Starts a new grid, which must have `expected_size` unless that is zero. `previous_size` is the
  /// size of the last valid grid.
  void reset(GridSize expected_size, GridSize previous_size = {});

  /// Resumes parsing. `window` must extend the window of the previous call since reset().
  Status parse(const LineWindow& window);

  /// These three accessors require that parse() has returned Status::valid.
  const CellTokens& get_cells() const { return cells_; }
  int get_row_gap() const { return row_gap_; }
  std::size_t get_line_count() const { return line_count_; }

 private:
  Status parse_rows(const LineWindow& window);
  Status parse_column(const LineWindow& window);
  std::optional<CellTokens> restore_blank(std::span<const ParsedLine> lines) const;
  bool is_size_among_rows(std::span<const ParsedLine> lines) const;
  bool add_row(std::span<const int> row);
  bool has_valid_tiles() const;
  bool is_complete() const;
  bool ends_at_gap(int gap) const;
  bool ends_before_line(const ParsedLine& line) const;

  bool allows_duplicates_;
  GridSize expected_size_;
  GridSize previous_size_;
  Status status_ = Status::invalid;
  bool is_column_ = false;  // One tile per line.
  int width_ = 0;
  int row_gap_ = 0;  // The gap before the most recent row.
  std::size_t line_count_ = 0;
  CellTokens cells_;
  CellSet seen_cells_;
};

}  // namespace slidebase
