#include "search/heuristics/manhattan_conflict_heuristic.hpp"

#include <cstdlib>

namespace slidebase {

ManhattanConflictHeuristic::ManhattanConflictHeuristic(const Board& goal, Heuristic kind)
    : goal_(goal), kind_(kind) {
  const Shape shape = goal.get_shape();
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
    goal_cell_by_tile_[goal[cell]] = static_cast<std::uint8_t>(cell);
    coordinates_[kRow][cell] = static_cast<std::uint8_t>(cell / shape.get_column_count());
    coordinates_[kColumn][cell] = static_cast<std::uint8_t>(cell % shape.get_column_count());
  }
  goal_cell_by_tile_[0] = coordinates_[kRow][kNoTile] = coordinates_[kColumn][kNoTile] = kNoTile;
}

int ManhattanConflictHeuristic::get_tile_cost(int goal_cell, int cell) const {
  if (kind_ == Heuristic::misplaced) return goal_cell != cell ? 1 : 0;
  return std::abs(coordinates_[kRow][goal_cell] - coordinates_[kRow][cell]) +
         std::abs(coordinates_[kColumn][goal_cell] - coordinates_[kColumn][cell]);
}

// Linear conflict: of the tiles in their goal line, all but a longest increasing subsequence must
// leave the line and return, at two moves each.
int ManhattanConflictHeuristic::compute_conflict_cost(const State& state, Axis axis, int line,
                                                      int changed_cell,
                                                      int changed_goal_cell) const {
  const Shape shape = goal_.get_shape();
  const int stride = axis == kRow ? 1 : shape.get_column_count();
  int cell = axis == kRow ? line * shape.get_column_count() : line;
  // The bit set of the smallest last element of an increasing subsequence of each length. Each tile
  // replaces the next larger element, or else extends the longest subsequence.
  std::uint64_t tails = 0;
  int conflict_count = 0;
  for (int remaining = axis == kRow ? shape.get_column_count() : shape.get_row_count();
       remaining > 0; --remaining, cell += stride) {
    const int goal_cell = cell == changed_cell ? changed_goal_cell : state.goal_cells[cell];
    const std::uint64_t is_in_goal_line = coordinates_[axis][goal_cell] == line ? 1 : 0;
    // `& 63` keeps the shift count valid for kNoTile, whose tail_bit is 0.
    const std::uint64_t tail_bit = is_in_goal_line << (coordinates_[1 - axis][goal_cell] & 63);
    const std::uint64_t larger_tails = tails & -tail_bit;
    tails ^= (larger_tails & -larger_tails) | tail_bit;
    conflict_count += larger_tails != 0 ? 1 : 0;
  }
  return 2 * conflict_count;
}

ManhattanConflictHeuristic::State ManhattanConflictHeuristic::make_state(const Board& board) const {
  const Shape shape = goal_.get_shape();
  State state{};
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
    state.goal_cells[cell] = goal_cell_by_tile_[board[cell]];
    if (board[cell] != 0) state.h_value += get_tile_cost(state.goal_cells[cell], cell);
  }
  if (kind_ != Heuristic::conflict) return state;
  for (int row = 0; row < shape.get_row_count(); ++row)
    state.h_value +=
        compute_conflict_cost(state, kRow, row, /*changed_cell=*/-1, /*changed_goal_cell=*/0);
  for (int column = 0; column < shape.get_column_count(); ++column)
    state.h_value +=
        compute_conflict_cost(state, kColumn, column, /*changed_cell=*/-1, /*changed_goal_cell=*/0);
  return state;
}

int ManhattanConflictHeuristic::compute_successor_h(const State& state, int from_cell,
                                                    int to_cell) const {
  const int goal_cell = state.goal_cells[from_cell];
  int h = state.h_value + get_tile_cost(goal_cell, to_cell) - get_tile_cost(goal_cell, from_cell);
  if (kind_ != Heuristic::conflict) return h;

  // A move preserves the tile order along its own axis, so the conflicts change only if the tile
  // enters or leaves its goal line.
  const Axis axis = coordinates_[kRow][from_cell] != coordinates_[kRow][to_cell] ? kRow : kColumn;
  const int line = coordinates_[axis][goal_cell];
  const bool enters_line = line == coordinates_[axis][to_cell];
  if (enters_line || line == coordinates_[axis][from_cell]) {
    h += compute_conflict_cost(state, axis, line, enters_line ? to_cell : from_cell,
                               enters_line ? goal_cell : kNoTile) -
         compute_conflict_cost(state, axis, line, /*changed_cell=*/-1, /*changed_goal_cell=*/0);
  }
  return h;
}

}  // namespace slidebase
