#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "parse/cell_tokenizer.hpp"

/// Decides whether text is a board, a mistyped board or not a board.
namespace slidebase {

/// A valid board of at least this many cells is never a row or a number, unless a size requires it.
inline constexpr int kMinUnambiguousCells = 8;

/// How closely text matches a board.
enum class BoardMatch : std::uint8_t {
  none,
  repeated_tiles,  ///< Valid only if duplicate tiles or wildcards are allowed: 111222330.
  short_number,    ///< A valid board that is also a plausible number: 1230.
  mistyped,        ///< One cell is wrong: 867254331.
  valid,
};

BoardMatch classify_cells(const CellTokens& cells);
/// Classifies a field of a record. A date, a decimal or a phrase is not a mistyped board.
BoardMatch classify_field(std::string_view text);

/// Returns true if `cells` contains each tile once, after any row number. Ignores the shape.
bool is_valid_board(const CellTokens& cells);
/// Like is_valid_board(), but excludes "1 2 3 4", which may be the first row of a larger board.
bool is_valid_with_explicit_blank(const CellTokens& cells);
/// Detects Korf's format: a row number followed by a square board of at least 16 cells. Returns
/// false if the text could also be a board followed by its distance.
bool starts_with_row_number(const CellTokens& cells);

/// Returns true if part of `text` is a board, or is too similar to a board to be a date or a name.
/// A false positive causes an error and a false negative loses a board, so this test is inclusive.
bool contains_board(std::string_view text);
/// Returns true if `cells.max_large_number` is a compact board, and not two adjacent tiles.
bool contains_compact_board(const CellTokens& cells);
/// Returns true if `text` has a valid board among other fields, as in CSV without a header.
bool contains_board_field(std::string_view text);

/// A set of cell values, for detecting duplicates.
class CellSet {
 public:
  /// Inserts `cells`, and returns how many were new. Ignores a value that no board can contain.
  int insert_all(std::span<const int> cells);
  /// Returns true if more than half of `cells` are in the set.
  bool contains_majority(std::span<const int> cells) const;
  void clear() {
    inline_bits_ = 0;
    overflow_flags_.clear();
  }

 private:
  static constexpr std::size_t kInlineCount = 64;

  // Both are indexed by `cell - kInvalidCell`. Indices below kInlineCount use `inline_bits_`.
  std::uint64_t inline_bits_ = 0;
  std::vector<std::uint8_t> overflow_flags_;
};

int count_distinct_cells(const CellTokens& cells);

/// Returns true if more than half of `cells` occur in `others`, which indicates two boards and not
/// two rows of one grid.
bool has_majority_overlap(const CellTokens& cells, const CellTokens& others);

}  // namespace slidebase
