// The Board methods that involve goals, duplicate tiles and wildcards.

#include <algorithm>
#include <numeric>

#include "puzzle/manhattan_distance.hpp"
#include "puzzle/tile_classes.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// Returns the number of occurrences of each tile. The last element counts the wildcards.
std::vector<int> count_tiles(const Board& board) {
  std::vector<int> tile_counts(board.get_shape().get_cell_count() + 1);
  for (int cell = 0; cell < board.get_shape().get_cell_count(); ++cell) ++tile_counts[board[cell]];
  return tile_counts;
}

/// Returns the goal `last`, with a wildcard on each cell where is_specified(row, column) is false.
template <class Predicate>
Board make_partial_goal(Shape shape, const Predicate& is_specified) {
  std::vector<int> tiles(shape.get_cell_count());
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
    tiles[cell] = is_specified(cell / shape.get_column_count(), cell % shape.get_column_count())
                      ? cell + 1
                      : shape.get_cell_count();
  }
  return Board::make_goal(shape, tiles);
}

// Each move is one transposition and one step of the blank. So `goal` is reachable if and only if
// the permutation's parity equals the parity of the blank's Manhattan distance.
bool has_solvable_parity(const Board& board, const Board& goal) {
  const Shape shape = board.get_shape();
  std::vector<int> permutation(shape.get_cell_count());
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) permutation[goal[cell]] = board[cell];
  int swap_count = 0;
  for (int tile = 0; tile < shape.get_cell_count(); ++tile) {
    for (; permutation[tile] != tile; ++swap_count)
      std::swap(permutation[tile], permutation[permutation[tile]]);
  }
  const int blank_distance =
      shape.get_manhattan_distance(board.get_blank_cell(), goal.get_blank_cell());
  return swap_count % 2 == blank_distance % 2;
}

/// Describes the tiles whose counts in `board` conflict with `goal`; empty if there are none.
std::string format_tile_differences(const Board& board, const Board& goal) {
  constexpr int kMaxListed = 4;
  const std::vector<int> actual = count_tiles(board);
  const std::vector<int> expected = count_tiles(goal);
  const bool has_wildcards = expected.back() > 0;
  std::string text;
  int mismatch_count = 0;
  for (int tile = 1; tile < board.get_shape().get_cell_count(); ++tile) {
    // A tile that `goal` omits can fill a wildcard, but may repeat only if `goal` has duplicates.
    const bool matches_wildcard =
        has_wildcards && expected[tile] == 0 && (actual[tile] < 2 || goal.has_duplicates());
    if (actual[tile] == expected[tile] || matches_wildcard || ++mismatch_count > kMaxListed)
      continue;
    text += str_cat(mismatch_count > 1 ? "; " : "", "tile ", tile, ": expected ", expected[tile],
                    ", found ", actual[tile]);
  }
  return mismatch_count > kMaxListed ? str_cat(text, "; and ", mismatch_count - kMaxListed, " more")
                                     : text;
}

}  // namespace

Board::Board(Shape shape, std::span<const int> tiles, bool is_goal) : shape_(shape) {
  const int cell_count = shape.get_cell_count();
  require_cell_count(tiles.size());
  std::vector<int> tile_counts(cell_count + 1);  // The last element counts the wildcards.
  for (const int tile : tiles) {
    if (tile < 0 || tile >= cell_count + (is_goal ? 1 : 0)) {
      throw_bad_input("a ", shape.str(), " board has no tile ", tile, ": expected 1 to ",
                      cell_count - 1);
    }
    ++tile_counts[tile];
  }
  if (tile_counts[0] > 1) throw_bad_input("expected 1 blank, found ", tile_counts[0]);
  if (tile_counts[0] == 0 && tile_counts.back() == 0) throw_bad_input("the blank is missing");
  has_duplicates_ = *std::max_element(tile_counts.begin(), tile_counts.end() - 1) > 1;

  // Replace a single wildcard by the missing tile. With duplicates, only the blank can be inferred.
  std::vector<int> resolved_tiles(tiles.begin(), tiles.end());
  if (tile_counts.back() == 1 && (tile_counts[0] == 0 || !has_duplicates_)) {
    const auto missing_tile =
        std::find(tile_counts.begin(), tile_counts.end(), 0) - tile_counts.begin();
    std::replace(resolved_tiles.begin(), resolved_tiles.end(), cell_count,
                 static_cast<int>(missing_tile));
    tile_counts.back() = 0;
  }
  is_partial_ = tile_counts.back() > 0;
  store_tiles(std::span<const int>(resolved_tiles));
}

Board Board::make_with_duplicates(Shape shape, std::span<const int> tiles) {
  return {shape, tiles, /*is_goal=*/false};
}
Board Board::make_goal(Shape shape, std::span<const int> tiles) {
  return {shape, tiles, /*is_goal=*/true};
}

Board Board::row(Shape shape) {
  return make_partial_goal(shape, [](int row, int) { return row == 0; });
}
Board Board::fringe(Shape shape) {
  return make_partial_goal(shape, [](int row, int column) { return row == 0 || column == 0; });
}

bool Board::matches_goal(const Board& goal) const {
  if (!goal.is_partial_ || shape_ != goal.shape_) return *this == goal;
  for (int cell = 0; cell < shape_.get_cell_count(); ++cell) {
    if (goal[cell] != get_wildcard_tile() && goal[cell] != (*this)[cell]) return false;
  }
  return true;
}

void Board::require_goal_tiles(const Board& goal) const {
  if (has_distinct_tiles() && !goal.has_duplicates_) return;
  if (is_partial_) throw_bad_input("only a goal may have the wildcard '?'");
  const std::string text = format_tile_differences(*this, goal);
  if (!text.empty()) throw_bad_input("board and goal have different tile counts: ", text);
}

bool Board::is_solvable_to(const Board& goal) const {
  if (shape_ != goal.shape_) return false;
  if (has_distinct_tiles() && goal.has_distinct_tiles()) return has_solvable_parity(*this, goal);
  if (is_partial_ || !format_tile_differences(*this, goal).empty()) return false;
  const TileClasses classes(goal);
  if (classes.has_interchangeable_tiles()) return true;
  const std::vector<std::vector<int>> goal_states = classes.enumerate_goal_states();
  return std::any_of(goal_states.begin(), goal_states.end(), [&](const std::vector<int>& state) {
    return has_solvable_parity(*this, classes.to_board(state));
  });
}

std::int64_t Board::compute_manhattan_bound(const Board& goal, Metric metric) const {
  const TileClasses classes(goal);
  const ManhattanDistance manhattan(classes, metric);
  ManhattanDistance::AxisDistances distances;
  for (int cell = 0; cell < shape_.get_cell_count(); ++cell)
    distances += manhattan.get_tile_distances(classes.get_tile_class((*this)[cell]), cell);
  return manhattan.compute_lower_bound(distances);
}

}  // namespace slidebase
