#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parse/cell_tokenizer.hpp"

/// Blank detection. In every notation, the blank is the cell that remains once all other cells have
/// been matched to tiles.
namespace slidebase {

inline constexpr int kMinBoardCells = 4;

/// Returns true if any cell is 0, -1 or a blank symbol.
inline bool has_explicit_blank(std::span<const int> cells) {
  // An early exit would be slower, because the branch is unpredictable.
  int blank_count = 0;
  for (const int cell : cells) blank_count += is_explicit_blank(cell) ? 1 : 0;
  return blank_count > 0;
}

/// Converts `cells` in place to tile numbers, with 0 for the blank. If `cells` is not a valid
/// board, the result holds the numbers that an error message should report.
void convert_to_tiles(std::span<int> cells);

/// Returns true if `cells` converts to a permutation of the tiles. Ignores the shape.
bool is_valid_tile_set(std::span<const int> cells);

/// Tokenizes `text` with an implicit blank: a #, an empty string or an empty field. Returns nullopt
/// if there is no implicit blank, if there is a second blank, or if a token is invalid.
std::optional<CellTokens> tokenize_with_implicit_blank(std::string_view text);

/// Tokenizes one board. Uses an implicit blank only if the result is then a valid board.
CellTokens tokenize_board(std::string_view text);

/// Returns true if `row` has a space that could be the blank, depending on the other rows.
bool may_have_space_blank(std::string_view row);

/// Tokenizes `row` if its cells are aligned with those of `full_row` except for one position filled
/// with spaces, which becomes the blank. Otherwise returns nullopt.
std::optional<CellTokens> tokenize_with_space_blank(std::string_view row,
                                                    std::string_view full_row);

std::string format_cell_limit_error();

}  // namespace slidebase
