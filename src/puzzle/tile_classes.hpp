#pragma once

#include <vector>

#include "slidebase/board.hpp"

namespace slidebase {

/// Partitions tiles into equivalence classes for a goal. A *class* is all tiles with one number, or
/// all tiles that match the goal's wildcards. Class ids start at 1, in row-major order of first
/// occurrence in the goal; 0 is the blank.
class TileClasses {
 public:
  explicit TileClasses(const Board& goal);

  const Board& get_goal() const { return goal_; }
  /// Excludes the blank.
  int get_class_count() const { return static_cast<int>(class_sizes_.size()) - 1; }
  int get_class_size(int class_id) const { return class_sizes_[class_id]; }
  int get_tile_class(int tile) const { return class_by_tile_[tile]; }
  /// Returns the class that the goal requires on `cell`. If the goal does not specify the blank,
  /// the blank occupies one of the wildcard cells.
  int get_cell_class(int cell) const { return class_by_tile_[goal_[cell]]; }
  /// Returns 0 if the goal has no wildcards.
  int get_wildcard_class() const { return class_by_tile_.back(); }

  /// Returns true if some class has two or more tiles, which makes every board solvable.
  bool has_interchangeable_tiles() const {
    return get_class_count() < goal_.get_shape().get_cell_count() - 1;
  }
  /// Returns the number of distinct arrangements of the classes and the blank (a multinomial).
  double count_arrangements() const;

  /// Returns the goal with class ids as its tiles. Goals with equal results share tables. If the
  /// goal does not specify the blank, its wildcards remain, to mark the blank's possible cells.
  Board make_class_goal() const;
  /// Returns every state that satisfies the goal, as the class id on each cell.
  std::vector<std::vector<int>> enumerate_goal_states() const;
  /// Returns a board with these classes. Wildcard-class tiles are assigned in ascending order.
  Board to_board(std::span<const int> class_by_cell) const;
  /// Returns `board`, with two wildcard-class tiles swapped if parity would otherwise prevent it
  /// from reaching to_board() of the last goal state. The distance to the goal is unchanged.
  Board fix_parity(const Board& board) const;

 private:
  Board goal_;
  std::vector<int> class_by_tile_;  // The last element is the wildcard class.
  std::vector<int> class_sizes_;
};

/// Returns true for the single-tile metric with distinct tiles, which the fastest code requires.
inline bool has_standard_rules(const Board& goal, Metric metric) {
  return metric == Metric::single && goal.has_distinct_tiles();
}

/// Returns true if the tables for `goal` also apply to `other`, with no reflection or rotation.
bool is_equivalent_goal(const Board& goal, const Board& other);

}  // namespace slidebase
