#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "parse/board_classifier.hpp"
#include "parse/line_classifier.hpp"

namespace slidebase {

/// The contributions of a separator line and an empty line to ParsedLine::gap_before.
inline constexpr int kSeparatorGap = 1;
inline constexpr int kEmptyLineGap = 2;

/// The dimensions of a grid; zero if unknown.
struct GridSize {
  int rows = 0;
  int cols = 0;

  int get_cell_count() const { return rows * cols; }
  bool operator==(const GridSize&) const = default;
};

/// One line of input, parsed without reference to its neighbors. A "label" is a prefix such as
/// "Start:". An "implicit blank" is written as a #, an empty string or an empty field.
struct ParsedLine {
  /// How to treat the line if it proves not to belong to a board.
  enum class Fallback : std::uint8_t { error, comment, heading };

  /// Parses `line`. Returns nullopt if the line has cells, and its kind otherwise. A small board
  /// with an implicit blank or a label is recognized more readily if it has `expected_cell_count`
  /// cells. A line whose `label_key` equals `board_label_key` is not a heading.
  std::optional<LineKind> parse(std::string_view line, int expected_cell_count,
                                bool allows_duplicates, std::string_view board_label_key = {});

  /// Returns the line's value as a single cell, for input with one tile per line.
  std::optional<int> get_single_cell() const {
    return cells.size() == 1 && !cells.number ? cells.values[0] : cells.number;
  }
  /// Returns true if the line is a single number, which could be a count or a size.
  /// Excludes a number with a leading zero, such as "013", for which `cells.values[0]` is 0.
  bool is_number() const { return cells.number && (cells.size() == 1 || cells.values[0] != 0); }
  /// Interprets the line as a size: "3", "2 3" or "2x3". Returns zeros on failure.
  GridSize parse_size() const;

  std::string text;                      ///< Excludes any label.
  std::optional<std::string> label_key;  ///< See get_label_key().
  CellTokens cells;
  Fallback fallback = Fallback::error;
  bool has_only_cells = false;  ///< No label, comment or implicit blank.
  bool has_goal_label = false;  ///< The label starts with a goal keyword.

  // Set by MultiLineParser.
  std::uint64_t line_number = 0;
  int gap_before = 0;          ///< Measures the separator lines and empty lines above.
  bool is_standalone = false;  ///< The line cannot be a row of a grid.

 private:
  bool try_implicit_blank(int expected_cell_count, bool allows_duplicates);
  bool try_strip_label(int expected_cell_count, bool allows_duplicates,
                       std::string_view board_label_key);
};

}  // namespace slidebase
