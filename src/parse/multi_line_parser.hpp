#pragma once

#include <climits>
#include <cstdint>
#include <optional>
#include <vector>

#include "parse/grid_error_recovery.hpp"

namespace slidebase {

/// Parses lines into boards, with lookahead. A line that can only be a board is emitted
/// immediately. Other lines are buffered until later lines disambiguate them. docs/input.md lists
/// the interpretations in order of priority. A "size line" declares the size of the next grid, a
/// "count" declares the number of boards, and the "front" is the first buffered line.
class MultiLineParser {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void on_board(const Board& board, std::uint64_t line_number) = 0;
    virtual void on_invalid_board(const Error& error, std::uint64_t line_number) = 0;
    virtual void on_heading(std::uint64_t line_number) = 0;
    /// Reports a line that mentions a goal. If `is_label`, the next board is that goal.
    virtual void on_goal_marker(std::uint64_t line_number, bool is_label) = 0;
    /// Reports the declared board count. nullopt retracts a count that proved to be a size.
    virtual void on_count(std::optional<std::uint64_t> count, std::uint64_t line_number) = 0;
  };

  MultiLineParser(const ShapeConstraints& constraints, Listener& listener);

  /// Returns true if `text` held only a valid board, and no earlier lines were buffered.
  bool parse_line(std::string_view text, std::uint64_t line_number);

  /// Resolves all buffered lines. Call at the end of the input, or when the input format changes.
  void finish() { resolve_pending_lines(/*is_final=*/true); }

 private:
  void handle_non_board_line(LineKind kind, std::string_view text, std::uint64_t line_number);
  int get_expected_width() const;
  bool is_row_of_numbers(const ParsedLine& line) const;
  bool is_malformed_row(const ParsedLine& line) const;
  bool is_standalone(const ParsedLine& line) const;

  void resolve_pending_lines(bool is_final);
  // These three return true if they consumed the front line, and false if they need more input.
  bool resolve_front(const LineWindow& window);
  bool resolve_non_grid(const LineWindow& window);
  bool resolve_invalid_board(const LineWindow& window);

  void analyze_front(const ParsedLine& first_line);
  GridParser::Status parse_sized_grid(const LineWindow& window);
  GridParser::Status parse_grid(GridParser& grid, const LineWindow& rows) const;
  GridParser::Status probe_grid(const LineWindow& rows, GridSize grid_size) const;
  bool may_be_count(const ParsedLine& line) const;
  std::optional<CellTokens> parse_single_line_board(const LineWindow& window) const;
  bool is_size_of_invalid_grid(const LineWindow& window) const;

  void validate_row_number(const CellTokens& cells, const ParsedLine& line, const Board& board);
  bool emit_board(const CellTokens& cells, const ParsedLine& first_line, bool is_grid);
  bool consume_lines(std::size_t line_count);

  ShapeConstraints constraints_;
  GridSize required_size_;
  Listener& listener_;

  // The buffered lines are [begin_, end_). The other elements are retained to reuse their memory.
  std::vector<ParsedLine> lines_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  int trailing_gap_ = 0;  // The gap after the last buffered line.

  /// The analysis of the front line.
  struct FrontState {
    bool is_analyzed = false;
    bool is_reported = false;         // The error has already been emitted.
    GridSize declared_size;           // Nonzero if the line may be a size line.
    std::size_t size_line_count = 0;  // 1 once accepted as the size line of an invalid grid.
  } front_;
  GridParser sized_grid_{constraints_.allows_duplicates};  // Starts after the front line.
  GridParser front_grid_{constraints_.allows_duplicates};  // Starts at the front line.
  std::optional<GridErrorRecovery> recovery_;

  // Context from earlier input.
  bool has_data_ = false;
  bool has_size_lines_ = false;
  std::optional<int> declared_count_;
  GridSize last_grid_size_;
  int last_row_gap_ = INT_MAX;  // INT_MAX until a grid without a size line is valid.
  int last_cell_count_ = 0;
  std::string last_label_key_;  // From the last valid single-line board.
  bool last_was_single_line_ = false;
  bool last_had_row_number_ = false;
};

}  // namespace slidebase
