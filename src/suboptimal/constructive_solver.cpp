#include "suboptimal/constructive_solver.hpp"

#include <algorithm>
#include <cstdlib>

namespace slidebase {
namespace {

using Window = std::array<int, 6>;  // The PaddedBoard indices of a 2x3 rectangle.

bool is_in_window(const Window& window, int index) {
  return std::count(window.begin(), window.end(), index) > 0;
}

/// Returns the blank's shortest path within `window` that solves `first_tile` and `second_tile`, by
/// BFS. The other three tiles are interchangeable, so parity never prevents a solution.
std::vector<PaddedBoard::Index> find_window_path(const Window& window, const PaddedBoard& board,
                                                 int first_tile, int second_tile) {
  using State = std::array<int, 3>;  // Positions of the blank and of the two tiles.
  const State start{board.get_blank(), board.get_position(first_tile),
                    board.get_position(second_tile)};
  // A window has at most 120 states, so a linear search finds duplicates.
  std::vector<State> queue{start};
  std::vector<int> parent_indices{0};
  int head = 0;
  for (; queue[head][1] != first_tile || queue[head][2] != second_tile; ++head) {
    for (const int offset : board.get_move_offsets()) {
      State next = queue[head];
      std::replace(next.begin() + 1, next.end(), queue[head][0] + offset, queue[head][0]);
      next[0] += offset;
      if (!is_in_window(window, next[0]) || std::count(queue.begin(), queue.end(), next) > 0)
        continue;
      queue.push_back(next);
      parent_indices.push_back(head);
    }
  }
  std::vector<PaddedBoard::Index> path;
  for (; head > 0; head = parent_indices[head])
    path.insert(path.begin(), static_cast<PaddedBoard::Index>(queue[head][0]));
  return path;
}

}  // namespace

bool ConstructiveSolver::can_enter(int index, int tile, int other_tile) const {
  const int occupant = board_.get_tiles()[index];
  return board_.is_open(index) &&
         (occupant == PaddedBoard::kBlank || (occupant != tile && occupant != other_tile));
}

// Among shortest paths, the BFS finds the first in move order, in which vertical steps come first.
bool ConstructiveSolver::find_direct_path(int target, int tile, int other_tile) {
  int row_delta = board_.get_row(board_.get_blank()) - board_.get_row(target);
  int column_delta = board_.get_column(board_.get_blank()) - board_.get_column(target);
  const int row_step = row_delta < 0 ? -1 : 1;
  const int column_step = column_delta < 0 ? -1 : 1;
  const int vertical_offset = row_step * board_.get_move_offsets()[to_index(Move::down)];
  queue_.clear();
  for (int index = target; index != board_.get_blank();) {
    queue_.push_back(static_cast<PaddedBoard::Index>(index));
    if (row_delta != 0 && can_enter(index + vertical_offset, tile, other_tile)) {
      index += vertical_offset;
      row_delta -= row_step;
    } else if (column_delta != 0 && can_enter(index + column_step, tile, other_tile)) {
      index += column_step;
      column_delta -= column_step;
    } else {
      return false;
    }
  }
  return true;
}

// The BFS starts at `target`, so that the parent links lead from the blank to `target`.
void ConstructiveSolver::move_blank_to(int target, int tile, int other_tile) {
  if (find_direct_path(target, tile, other_tile)) {
    for (; !queue_.empty(); queue_.pop_back()) board_.move_blank(queue_.back());
    return;
  }
  queue_.assign(1, static_cast<PaddedBoard::Index>(target));
  bfs_parents_[target] = queue_[0];
  for (std::size_t head = 0; bfs_parents_[board_.get_blank()] == 0; ++head) {
    const PaddedBoard::Index current = queue_.at(head);
    for (const int offset : board_.get_move_offsets()) {
      const int next = current + offset;
      if (bfs_parents_[next] != 0 || !can_enter(next, tile, other_tile)) continue;
      bfs_parents_[next] = current;
      queue_.push_back(static_cast<PaddedBoard::Index>(next));
    }
  }
  while (board_.get_blank() != target) board_.move_blank(bfs_parents_[board_.get_blank()]);
  for (const PaddedBoard::Index index : queue_) bfs_parents_[index] = 0;
}

// Moves `tile` one cell along the axis with the greater distance. A step that alternates axes takes
// three moves, and a straight step five.
void ConstructiveSolver::move_tile_toward(int tile, int target) {
  const int index = board_.get_position(tile);
  const int row_delta = board_.get_row(target) - board_.get_row(index);
  const int column_delta = board_.get_column(target) - board_.get_column(index);
  const int vertical_step =
      index + board_.get_move_offsets()[to_index(row_delta < 0 ? Move::up : Move::down)];
  const int horizontal_step =
      index + board_.get_move_offsets()[to_index(column_delta < 0 ? Move::left : Move::right)];
  const bool prefers_horizontal =
      std::abs(column_delta) > std::abs(row_delta) || !board_.is_open(vertical_step);
  move_blank_to(
      prefers_horizontal && board_.is_open(horizontal_step) ? horizontal_step : vertical_step,
      tile);
  board_.move_blank(index);
}

void ConstructiveSolver::solve_line_segment(const BorderLine& line, int first, int end) {
  for (int offset = first; offset < std::min(end, line.length - 2); ++offset) {
    const int tile = line.get_index(offset);
    while (!board_.is_at_goal(tile)) move_tile_toward(tile, /*target=*/tile);
    board_.set_open(tile, false);
  }
  if (end == line.length) solve_last_two_tiles(line);
}

// The last tile cannot be inserted alone, so both tiles first move into a 2x3 window at the corner.
void ConstructiveSolver::solve_last_two_tiles(const BorderLine& line) {
  const int first_tile = line.get_index(line.length - 2);
  const int corner = line.get_index(line.length - 1);
  const int inward = line.inward_stride;
  const Window window{first_tile + 2 * inward, corner + 2 * inward, first_tile + inward,
                      corner + inward,         first_tile,          corner};
  const auto is_inside = [&](int tile) { return is_in_window(window, board_.get_position(tile)); };
  if (!board_.is_at_goal(first_tile) || !board_.is_at_goal(corner)) {
    if (!is_inside(first_tile) || !is_inside(corner) || !is_in_window(window, board_.get_blank())) {
      while (board_.get_position(first_tile) != corner) move_tile_toward(first_tile, corner);
      board_.set_open(corner, false);
      while (!is_inside(corner)) move_tile_toward(corner, window[0]);
      board_.set_open(corner, true);
    }
    if (!is_in_window(window, board_.get_blank())) {
      // The blank enters at window[0] or, if tile `corner` is there, at another boundary cell.
      const int fallback = line.length > 2 ? window[2] : window[1];
      move_blank_to(board_.get_position(corner) == window[0] ? fallback : window[0], first_tile,
                    corner);
    }
    board_.move_blank(find_window_path(window, board_, first_tile, corner));
  }
  board_.set_open(first_tile, false);
  board_.set_open(corner, false);
}

// The 12 reachable states of a 2x2 square form a cycle, so rotating the blank reaches the goal.
void ConstructiveSolver::solve_final_square() {
  std::vector<int> indices;
  for (int index = 0; index < board_.size(); ++index) {
    if (board_.is_open(index)) indices.push_back(index);
  }
  const std::array<int, 4> cycle{indices[0], indices[1], indices[3], indices[2]};
  const auto is_solved = [this](int index) { return board_.get_tiles()[index] == index; };
  auto cycle_index = std::find(cycle.begin(), cycle.end(), board_.get_blank()) - cycle.begin();
  while (std::count_if(cycle.begin(), cycle.end(), is_solved) < 3)
    board_.move_blank(cycle[++cycle_index % 4]);
}

}  // namespace slidebase
