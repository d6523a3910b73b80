#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slidebase/text.hpp"

namespace slidebase {

/// Codes for cells that are not nonnegative numbers. Identifying the blank requires the whole
/// board: see blank_detection.hpp.
inline constexpr int kMinusOne = -1;
inline constexpr int kBlankSymbol = -2;  ///< x, _, None and similar.
inline constexpr int kLetterB = -3;      ///< Hexadecimal 11, or the blank.
inline constexpr int kInvalidCell = -4;

inline bool is_explicit_blank(int cell) { return cell <= 0 && cell >= kBlankSymbol; }

/// The cell values of tokenized text, which may later prove to be a board, a row or a number. Text
/// is "compact" if each character is a cell, as in "867254301".
struct CellTokens {
  enum class WordMode : std::uint8_t {
    automatic,  ///< "867 254 301" is three rows.
    numbers,    ///< "867 254 301" is three tiles.
  };

  CellTokens() = default;
  explicit CellTokens(std::string_view text) { tokenize(text); }

  /// Replaces the contents with the cells of `text`, skipping # comments. Reports invalid text in
  /// `error_message` instead of throwing.
  void tokenize(std::string_view text, WordMode word_mode = WordMode::automatic);

  int size() const { return static_cast<int>(values.size()); }
  int count(int cell) const {
    return static_cast<int>(std::count(values.begin(), values.end(), cell));
  }
  /// Returns the largest value, or kInvalidCell if there are no cells.
  int find_max() const {
    int max_cell = kInvalidCell;
    for (const int cell : values) max_cell = std::max(max_cell, cell);
    return max_cell;
  }

  std::vector<int> values;
  int row_count = 0;           ///< 0 unless the text delimits rows.
  bool is_compact = false;     ///< Each character is a cell.
  bool has_comment = false;    ///< The text contains a # comment.
  bool has_brackets = false;   ///< The text is a printed list.
  bool may_have_rows = false;  ///< As in "1,2;3,", which has rows if a blank is added.
  int max_large_number = 0;    ///< The largest word of at least 1000, or 0.
  std::optional<int> number;   ///< Set if the text is one number of up to seven digits.
  std::string error_message;   ///< Empty if the text is valid.
};

/// Converts `cells` to a board. Throws ErrorCode::bad_input if `cells` is invalid.
Board to_board(const CellTokens& cells, const ShapeConstraints& constraints);

/// Returns the integer square root of `cell_count`, or 0 if that is not a square of at least 4.
int get_square_side(int cell_count);

/// Returns the hexadecimal value of `c`, or kLetterB, kBlankSymbol or kInvalidCell.
int parse_cell_char(char c);

}  // namespace slidebase
