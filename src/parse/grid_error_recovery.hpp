#pragma once

#include <optional>

#include "parse/grid_parser.hpp"

namespace slidebase {

/// Determines how many lines an invalid board spans, so that the board produces exactly one error
/// and parsing resumes at the next board. The methods that return an optional return nullopt until
/// `window` has enough lines; call them again with the extended window. A "size line" such as
/// "2 3" declares the size of the next grid. A "gap" measures empty lines and separator lines.
class GridErrorRecovery {
 public:
  struct Context {
    GridSize expected_size;          ///< Zero if unknown.
    GridSize previous_size;          ///< The size of the last valid grid.
    int previous_row_gap;            ///< The gap between the rows of the last valid grid.
    int size_line_cell_count;        ///< Cells on the size line above the grid, or 0.
    bool size_may_be_row;            ///< The size line may be a row with a missing tile.
    bool follows_single_line_board;  ///< The last valid board was on one line.
    bool is_interactive;             ///< The producer may await a reply: minimize lookahead.
    bool allows_duplicates;
  };

  explicit GridErrorRecovery(const Context& context)
      : context_(context), size_(context.expected_size) {}

  /// Returns a provisional line count, which is sufficient to report the error.
  std::optional<std::size_t> estimate_line_count(const LineWindow& window);
  /// Returns the final line count, using the next valid grid to detect a missing or extra row.
  /// Requires that estimate_line_count() has returned a value.
  std::optional<std::size_t> resolve_line_count(const LineWindow& window);

  /// Concatenates the cells of `lines`, and sets `error_message` for the first invalid row or a
  /// missing row.
  CellTokens collect_cells(std::span<const ParsedLine> lines) const;

 private:
  void extend_lookahead(const LineWindow& window);
  void infer_height(std::span<const ParsedLine> lines);
  bool may_be_row(std::span<const ParsedLine> lines, std::size_t index) const;
  bool is_size_line(const ParsedLine& line) const;
  bool has_valid_grid_at(const LineWindow& window, std::size_t first_index,
                         GridSize grid_size) const;

  Context context_;
  GridSize size_;           // A dimension is 0 until inferred.
  bool is_column_ = false;  // One tile per line.
  // The number of leading lines that may be rows of this grid or of directly following grids.
  std::size_t lookahead_count_ = 1;
  bool is_lookahead_done_ = false;
  CellSet seen_cells_;
};

}  // namespace slidebase
