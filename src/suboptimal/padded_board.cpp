#include "suboptimal/padded_board.hpp"

#include <algorithm>

namespace slidebase {

PaddedBoard::PaddedBoard(const Board& start, const Board& goal)
    : shape_(start.get_shape()),
      stride_(2 * shape_.get_column_count()),
      move_offsets_{-stride_, stride_, -1, 1},
      tiles_(to_index(shape_.get_row_count() + 1, 0)),
      positions_(tiles_.size()),
      open_flags_(tiles_.size()) {
  const auto cell_to_index = [this](int cell) {
    return static_cast<Index>(
        to_index(cell / shape_.get_column_count(), cell % shape_.get_column_count()));
  };
  const std::vector<int> goal_cells = goal.compute_cells_by_tile();
  for (int cell = 0; cell < shape_.get_cell_count(); ++cell) {
    const Index tile = start[cell] == 0 ? kBlank : cell_to_index(goal_cells[start[cell]]);
    tiles_[cell_to_index(cell)] = tile;
    positions_[tile] = cell_to_index(cell);
    set_open(cell_to_index(cell), /*is_open=*/true);
  }
  blank_ = cell_to_index(start.get_blank_cell());
}

void PaddedBoard::move_blank(int index) {
  moves_.push_or_cancel(
      kMoves[std::find(move_offsets_.begin(), move_offsets_.end(), index - blank_) -
             move_offsets_.begin()]);
  const Index tile = std::exchange(tiles_[index], kBlank);
  tiles_[blank_] = tile;
  positions_[tile] = static_cast<Index>(std::exchange(blank_, index));
}

void PaddedBoard::move_blank(std::span<const Index> indices) {
  for (const Index index : indices) move_blank(index);
}

}  // namespace slidebase
