#include "puzzle/tile_classes.hpp"

#include <algorithm>

namespace slidebase {

// Class 0 is the blank, of size 1. While the loop runs, class id 0 also marks an unseen tile.
TileClasses::TileClasses(const Board& goal)
    : goal_(goal), class_by_tile_(goal.get_shape().get_cell_count() + 1), class_sizes_{1} {
  for (int cell = 0; cell < goal.get_shape().get_cell_count(); ++cell) {
    if (goal[cell] == 0) continue;
    int& class_id = class_by_tile_[goal[cell]];
    if (class_id == 0) class_id = static_cast<int>(class_sizes_.size());
    class_sizes_.resize(std::max<std::size_t>(class_sizes_.size(), class_id + 1));
    ++class_sizes_[class_id];
  }
  // An unspecified blank occupies one of the wildcard cells.
  if (goal.get_blank_cell() < 0) --class_sizes_[get_wildcard_class()];
  // Tiles that the goal does not specify belong to the wildcard class.
  const int wildcard_class = get_wildcard_class();
  std::replace(class_by_tile_.begin() + 1, class_by_tile_.end(), 0, wildcard_class);
}

double TileClasses::count_arrangements() const {
  double arrangement_count = 1;
  int tile_count = 0;
  for (const int size : class_sizes_) {
    for (int i = 1; i <= size; ++i) arrangement_count = arrangement_count * ++tile_count / i;
  }
  return arrangement_count;
}

Board TileClasses::make_class_goal() const {
  std::vector<int> tiles(goal_.get_shape().get_cell_count());
  for (int cell = 0; cell < std::ssize(tiles); ++cell) {
    tiles[cell] = goal_.get_blank_cell() < 0 && get_cell_class(cell) == get_wildcard_class()
                      ? goal_.get_wildcard_tile()
                      : get_cell_class(cell);
  }
  return Board::make_goal(goal_.get_shape(), tiles);
}

std::vector<std::vector<int>> TileClasses::enumerate_goal_states() const {
  std::vector<int> class_by_cell(goal_.get_shape().get_cell_count());
  for (int cell = 0; cell < std::ssize(class_by_cell); ++cell)
    class_by_cell[cell] = get_cell_class(cell);
  if (goal_.get_blank_cell() >= 0) return {class_by_cell};
  std::vector<std::vector<int>> goal_states;
  for (int cell = 0; cell < std::ssize(class_by_cell); ++cell) {
    if (get_cell_class(cell) == get_wildcard_class())
      goal_states.emplace_back(class_by_cell)[cell] = 0;
  }
  return goal_states;
}

Board TileClasses::to_board(std::span<const int> class_by_cell) const {
  std::vector<int> tile_by_class(class_sizes_.size());
  for (int cell = 0; cell < goal_.get_shape().get_cell_count(); ++cell)
    tile_by_class[get_cell_class(cell)] = goal_[cell];
  std::vector<int> tiles;
  tiles.reserve(class_by_cell.size());
  int unspecified_tile = 0;
  for (const int class_id : class_by_cell) {
    if (class_id == 0 || class_id != get_wildcard_class()) {
      tiles.push_back(tile_by_class[class_id]);
      continue;
    }
    ++unspecified_tile;
    while (class_by_tile_[unspecified_tile] != get_wildcard_class()) ++unspecified_tile;
    tiles.push_back(unspecified_tile);
  }
  return Board::make_with_duplicates(goal_.get_shape(), tiles);
}

Board TileClasses::fix_parity(const Board& board) const {
  // Past this check, the interchangeable tiles are distinct, so at least two are wildcard-class.
  if (!board.has_distinct_tiles() || !has_interchangeable_tiles() ||
      board.is_solvable_to(to_board(enumerate_goal_states().back())))
    return board;
  std::vector<int> tiles(board.get_shape().get_cell_count());
  std::vector<int> wildcard_cells;
  for (int cell = 0; cell < std::ssize(tiles); ++cell) {
    tiles[cell] = board[cell];
    if (get_tile_class(board[cell]) == get_wildcard_class()) wildcard_cells.push_back(cell);
  }
  std::swap(tiles[wildcard_cells[0]], tiles[wildcard_cells[1]]);
  return {board.get_shape(), tiles};
}

bool is_equivalent_goal(const Board& goal, const Board& other) {
  if (goal.get_shape() != other.get_shape() || goal.get_blank_cell() != other.get_blank_cell())
    return false;
  if (goal.has_distinct_tiles() || other.has_distinct_tiles())
    return goal.has_distinct_tiles() == other.has_distinct_tiles();
  return goal == other ||
         TileClasses(goal).make_class_goal() == TileClasses(other).make_class_goal();
}

}  // namespace slidebase
