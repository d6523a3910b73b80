#include "puzzle/symmetry.hpp"

#include <algorithm>
#include <numeric>

namespace slidebase {
namespace {

constexpr auto kSymmetries = [] {
  std::array<Symmetry, 8> symmetries;
  for (std::size_t i = 0; i < symmetries.size(); ++i)
    symmetries[i] = {(i & 1) != 0, (i & 2) != 0, (i & 4) != 0};
  return symmetries;
}();

}  // namespace

std::vector<Symmetry> find_symmetries(const Board& from, const Board& to) {
  std::vector<Symmetry> matches;
  for (const Symmetry& symmetry : kSymmetries) {
    if (symmetry.get_image(from.get_shape()) == to.get_shape() &&
        symmetry.get_image(from.get_shape(), from.get_blank_cell()) == to.get_blank_cell()) {
      matches.push_back(symmetry);
    }
  }
  return matches;
}

Board make_ordered_goal(Shape shape, int blank_cell) {
  std::vector<int> tiles(shape.get_cell_count());
  std::iota(tiles.begin(), tiles.begin() + blank_cell, 1);
  std::iota(tiles.begin() + blank_cell + 1, tiles.end(), blank_cell + 1);
  return {shape, tiles};
}

Board make_canonical_goal(const Board& goal) {
  const Shape shape = goal.get_shape();
  const Shape tall_shape(std::max(shape.get_row_count(), shape.get_column_count()),
                         std::min(shape.get_row_count(), shape.get_column_count()));
  int blank_cell = 0;
  for (const Symmetry& symmetry : kSymmetries) {
    if (symmetry.get_image(shape) == tall_shape)
      blank_cell = std::max(blank_cell, symmetry.get_image(shape, goal.get_blank_cell()));
  }
  return make_ordered_goal(tall_shape, blank_cell);
}

}  // namespace slidebase
