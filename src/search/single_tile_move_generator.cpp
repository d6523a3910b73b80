#include "search/single_tile_move_generator.hpp"

namespace slidebase {

SingleTileMoveGenerator::SingleTileMoveGenerator(Shape shape, MoveOrder order)
    : legal_moves_(shape.get_cell_count()) {
  for (std::size_t operator_index = 0; operator_index < kMoves.size(); ++operator_index) {
    const Move move = moves_[operator_index] = order[kMoves.size() - 1 - operator_index];
    strides_[operator_index] = shape.get_stride(move);
    for (unsigned move_mask = 0; move_mask < operator_masks_.size(); ++move_mask) {
      operator_masks_[move_mask] |=
          static_cast<std::uint8_t>((move_mask >> to_index(move) & 1) << operator_index);
    }
  }
  for (int row = 0; row < shape.get_row_count(); ++row) {
    for (int column = 0; column < shape.get_column_count(); ++column) {
      for (const Move move : kMoves) {
        if (shape.get_neighbor(row, column, move) < 0) continue;
        legal_moves_[row * shape.get_column_count() + column] |=
            static_cast<std::uint8_t>(1U << to_index(move));
      }
    }
  }
}

}  // namespace slidebase
