#include "generate/abstraction.hpp"

#include <algorithm>
#include <climits>
#include <tuple>

#include "generate/partitions.hpp"
#include "puzzle/tile_classes.hpp"

namespace slidebase {
namespace {

/// Tomas Rokicki's abstraction for 4x4 in the multi-tile metric.
constexpr std::string_view kRokickiAbstraction = "AABB/CCBB/CCDD/CDD.";

/// Returns a goal with one tile class for each of `patterns`.
Board make_goal_from_partition(const Board& goal, const std::vector<CellMask>& patterns) {
  const ScanOrder scan_order(goal.get_shape());
  std::vector<int> tiles(scan_order.get_cell_count());
  for (int cell = 0; cell < scan_order.get_cell_count(); ++cell) {
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      if (contains_cell(patterns[i], scan_order.to_scan_index(cell)))
        tiles[cell] = static_cast<int>(i) + 1;
    }
  }
  return Board::make_goal(goal.get_shape(), tiles);
}

/// Returns the goal with the two classes of smallest total size merged. Ties go to the pair whose
/// farthest cells are closest. The wildcard class absorbs another class only as a last resort.
Board merge_two_classes(const TileClasses& classes) {
  const Shape shape = classes.get_goal().get_shape();
  std::vector<int> max_distances(static_cast<std::size_t>(shape.get_cell_count()) *
                                 shape.get_cell_count());
  const auto get_max_distance = [&](int class_a, int class_b) -> int& {
    return max_distances[class_a * shape.get_cell_count() + class_b];
  };
  for (int i = 0; i < shape.get_cell_count(); ++i) {
    for (int j = 0; j < shape.get_cell_count(); ++j) {
      int& max_distance = get_max_distance(classes.get_cell_class(i), classes.get_cell_class(j));
      max_distance = std::max(max_distance, shape.get_manhattan_distance(i, j));
    }
  }
  std::tuple best(INT_MAX, 0, 0, 0);  // Total size, maximum distance, target, source.
  for (int target = 1; target <= classes.get_class_count(); ++target) {
    for (int source = 1; source <= classes.get_class_count(); ++source) {
      if (source == target || source == classes.get_wildcard_class()) continue;
      const int size = target == classes.get_wildcard_class() ? shape.get_cell_count()
                                                              : classes.get_class_size(target);
      best = std::min(best, std::tuple(size + classes.get_class_size(source),
                                       get_max_distance(target, source), target, source));
    }
  }
  const auto [size, distance, target, source] = best;
  std::vector<int> tiles(shape.get_cell_count());
  for (int cell = 0; cell < shape.get_cell_count(); ++cell) {
    const int class_id =
        classes.get_cell_class(cell) == source ? target : classes.get_cell_class(cell);
    // Class 0 is the blank, and Board::make_goal() reads the cell count as a wildcard.
    tiles[cell] = class_id != 0 && class_id == classes.get_wildcard_class() ? shape.get_cell_count()
                                                                            : class_id;
  }
  return Board::make_goal(shape, tiles);
}

}  // namespace

std::optional<Board> make_abstract_goal(const Board& goal, double max_states) {
  if (goal.get_shape().get_cell_count() >
      (goal.has_distinct_tiles() ? kMaxSmallCells : kMaxIndexedCells))
    return {};
  const bool has_preset = goal.has_distinct_tiles() && goal.get_shape() == Shape(4, 4) &&
                          max_states == kMaxLargeAbstractionStates;
  TileClasses classes(
      has_preset ? make_goal_from_partition(goal, make_preset_partition(goal, kRokickiAbstraction))
                 : goal);
  // Merges at least until one class has two tiles, even if `max_states` already suffices.
  while (classes.get_class_count() > 1 &&
         (!classes.has_interchangeable_tiles() || classes.count_arrangements() > max_states))
    classes = TileClasses(merge_two_classes(classes));
  if (classes.get_class_count() < 2) return {};
  return classes.make_class_goal();
}

}  // namespace slidebase
