#include "suboptimal/labeling.hpp"

#include <algorithm>

#include "puzzle/symmetry.hpp"
#include "puzzle/tile_classes.hpp"

namespace slidebase {
namespace {

/// An assignment for one tile class: the tile on cells[i] must reach goal_cells[i].
struct Matching {
  std::vector<int> cells;
  std::vector<int> goal_cells;
};

int get_squared_distance(Shape shape, int from, int to) {
  const int distance = shape.get_manhattan_distance(from, to);
  return distance * distance;
}

/// Returns the change in total squared distance if tiles `i` and `j` exchange goal cells.
int compute_swap_cost(Shape shape, const Matching& matching, std::size_t i, std::size_t j) {
  const auto& [cells, goal_cells] = matching;
  return get_squared_distance(shape, cells[i], goal_cells[j]) +
         get_squared_distance(shape, cells[j], goal_cells[i]) -
         get_squared_distance(shape, cells[i], goal_cells[i]) -
         get_squared_distance(shape, cells[j], goal_cells[j]);
}

/// 2-opt local search. The initial matching is in row-major order, so a tile's best swap is with a
/// tile in the next few rows.
void improve_matching(Shape shape, Matching& matching) {
  constexpr int kPassCount = 4;
  const std::size_t window_size = std::clamp(2 * shape.get_column_count(), 32, 256);
  for (int pass = 0; pass < kPassCount; ++pass) {
    for (std::size_t i = 0; i < matching.cells.size(); ++i) {
      for (std::size_t j = i + 1; j < std::min(matching.cells.size(), i + window_size); ++j) {
        if (compute_swap_cost(shape, matching, i, j) < 0)
          std::swap(matching.goal_cells[i], matching.goal_cells[j]);
      }
    }
  }
}

/// Flips the permutation parity by the cheapest swap of two consecutive tiles of one class.
void flip_parity(Shape shape, std::vector<Matching>& matchings) {
  int* best_pair = nullptr;
  int min_cost = 0;
  for (Matching& matching : matchings) {
    for (std::size_t i = 0; i + 1 < matching.cells.size(); ++i) {
      const int cost = compute_swap_cost(shape, matching, i, i + 1);
      if (best_pair != nullptr && cost >= min_cost) continue;
      best_pair = &matching.goal_cells[i];
      min_cost = cost;
    }
  }
  if (best_pair != nullptr) std::swap(best_pair[0], best_pair[1]);
}

/// Returns the goal's blank cell or, if it has none, its last wildcard cell after skipping
/// `skip_count` of them.
int choose_blank_cell(const Board& goal, int skip_count) {
  if (goal.get_blank_cell() >= 0) return goal.get_blank_cell();
  int cell = goal.get_shape().get_cell_count() - 1;
  while (goal[cell] != goal.get_wildcard_tile() || skip_count-- > 0) --cell;
  return cell;
}

LabeledPuzzle assign_labels_with_blank(const Board& start, const TileClasses& classes, int blank) {
  const Shape shape = start.get_shape();
  std::vector<Matching> matchings(classes.get_class_count() + 1);  // Class 0 is the blank.
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
    matchings[classes.get_tile_class(start[cell])].cells.push_back(cell);
    matchings[cell == blank ? 0 : classes.get_cell_class(cell)].goal_cells.push_back(cell);
  }
  for (Matching& matching : matchings) improve_matching(shape, matching);

  const Board goal = make_ordered_goal(shape, blank);
  const auto make_labeled_start = [&] {
    std::vector<int> tiles(shape.get_cell_count());
    for (const auto& [cells, goal_cells] : matchings) {
      for (std::size_t i = 0; i < cells.size(); ++i) tiles[cells[i]] = goal[goal_cells[i]];
    }
    return Board(shape, tiles);
  };
  if (!make_labeled_start().is_solvable_to(goal)) flip_parity(shape, matchings);
  std::vector<std::uint8_t> is_unconstrained(
      classes.get_goal().get_blank_cell() < 0 ? shape.get_cell_count() : 0);
  for (std::size_t cell = 0; cell < is_unconstrained.size(); ++cell)
    is_unconstrained[cell] =
        classes.get_cell_class(static_cast<int>(cell)) == classes.get_wildcard_class();
  return {make_labeled_start(), goal, is_unconstrained};
}

}  // namespace

LabeledPuzzle assign_tile_labels(const Board& start, const Board& goal) {
  if (goal.has_distinct_tiles()) return {start, goal, /*is_unconstrained=*/{}};
  const TileClasses classes(goal);
  const LabeledPuzzle puzzle =
      assign_labels_with_blank(start, classes, choose_blank_cell(goal, /*skip_count=*/0));
  // If no class has two tiles to swap, only a different blank cell can fix the parity.
  return puzzle.start.is_solvable_to(puzzle.goal)
             ? puzzle
             : assign_labels_with_blank(start, classes, choose_blank_cell(goal, /*skip_count=*/1));
}

}  // namespace slidebase
