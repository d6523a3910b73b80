#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "puzzle/tile_classes.hpp"

namespace slidebase {

/// The Manhattan-distance lower bound, for any goal and metric. A tile's distance is measured to
/// the bounding box of its class's goal cells.
class ManhattanDistance {
 public:
  /// The minimum single-tile steps of one tile, or their sums over several tiles.
  struct AxisDistances {
    std::int64_t vertical = 0;
    std::int64_t horizontal = 0;
    std::int64_t total = 0;  ///< At least 1 for each tile that is not on a goal cell of its class.

    AxisDistances& operator+=(const AxisDistances& other) {
      return *this = {vertical + other.vertical, horizontal + other.horizontal,
                      total + other.total};
    }
    AxisDistances operator-(const AxisDistances& other) const {
      return {vertical - other.vertical, horizontal - other.horizontal, total - other.total};
    }
  };

  /// `classes` must outlive this object.
  ManhattanDistance(const TileClasses& classes, Metric metric)
      : classes_(classes),
        shape_(classes.get_goal().get_shape()),
        metric_(metric),
        boxes_(classes.get_class_count() + 1,
               {shape_.get_row_count(), 0, shape_.get_column_count(), 0}) {
    // Each box starts inverted (empty). Rows ascend, so the current `row` is always the bottom.
    for (int cell = 0; cell < shape_.get_cell_count(); ++cell) {
      BoundingBox& box = boxes_[classes.get_cell_class(cell)];
      const int row = cell / shape_.get_column_count();
      const int column = cell % shape_.get_column_count();
      box = {std::min(box.top, row), row, std::min(box.left, column), std::max(box.right, column)};
    }
  }

  /// Returns the distances of a tile of `class_id` on `cell`. The blank's are 0.
  AxisDistances get_tile_distances(int class_id, int cell) const {
    if (class_id == 0 || class_id == classes_.get_cell_class(cell)) return {};
    const BoundingBox& box = boxes_[class_id];
    const int row = cell / shape_.get_column_count();
    const int column = cell % shape_.get_column_count();
    const int vertical = std::max({box.top - row, row - box.bottom, 0});
    const int horizontal = std::max({box.left - column, column - box.right, 0});
    return {vertical, horizontal, std::max(vertical + horizontal, 1)};
  }

  /// Converts `sums` to moves: a multi-tile move slides at most a column's or a row's tiles by one
  /// step. The bound is 0 only at the goal, and consistent: a move changes it by at most 1.
  std::int64_t compute_lower_bound(const AxisDistances& sums) const {
    if (metric_ == Metric::single) return sums.total;
    const int max_vertical = shape_.get_row_count() - 1;
    const int max_horizontal = shape_.get_column_count() - 1;
    return std::max<std::int64_t>((sums.vertical + max_vertical - 1) / max_vertical +
                                      (sums.horizontal + max_horizontal - 1) / max_horizontal,
                                  sums.total > 0 ? 1 : 0);
  }

 private:
  struct BoundingBox {
    int top;
    int bottom;
    int left;
    int right;
  };

  const TileClasses& classes_;
  Shape shape_;
  Metric metric_;
  std::vector<BoundingBox> boxes_;
};

}  // namespace slidebase
