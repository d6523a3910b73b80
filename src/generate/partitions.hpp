#pragma once

#include <string_view>
#include <vector>

#include "ranking/scan_order.hpp"

/// Partitions of a goal's tiles into the disjoint patterns of an additive pattern database (PDB). A
/// pattern is the mask of its tiles' goal cells, by scan index.
namespace slidebase {

inline constexpr int kMinPdbCells = 8;  ///< The smallest board with two 3-tile patterns.

/// For a PDB that generates in milliseconds, or in a fraction of a second above 16 cells.
std::vector<CellMask> make_small_partition(const Board& goal);
/// Returns patterns of at most `max_tiles` tiles each.
std::vector<CellMask> make_partition(const Board& goal, int max_tiles);
/// For a PDB that generates in about a second.
std::vector<CellMask> make_large_partition(const Board& goal);
/// Returns the large partition, followed by alternatives if has_multiple_partitions() is true.
std::vector<CellMask> make_multiple_partitions(const Board& goal);
bool has_multiple_partitions(Shape shape);

/// Adapts `preset`, a partition of a tall board with the blank in the last cell, to `goal`.
std::vector<CellMask> make_preset_partition(const Board& goal, std::string_view preset);

/// Parses text such as ". A B/A A B/C C C": a pattern letter for each tile, and any symbol for the
/// blank. Semicolons separate partitions. Throws ErrorCode::bad_input if `text` is invalid.
std::vector<CellMask> parse_partitions(const Board& goal, std::string_view text);

}  // namespace slidebase
