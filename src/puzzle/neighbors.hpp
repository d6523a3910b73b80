#pragma once

#include "slidebase/board.hpp"

namespace slidebase {

/// Applies each legal move to `board`, sorted by `order` and then by tile count, and calls
/// visit(MultiTileMove). If `visit` returns false, returns false and leaves that move applied.
/// Otherwise restores `board` and returns true.
template <class Visitor>
bool for_each_neighbor(Board& board, Metric metric, MoveOrder order, const Visitor& visit) {
  for (const Move direction : order) {
    MultiTileMove move{direction, /*count=*/0};
    while ((move.tile_count == 0 || metric == Metric::multi) && board.apply_move(direction)) {
      ++move.tile_count;
      if (!visit(move)) return false;
    }
    board.slide_tiles(move.get_inverse());
  }
  return true;
}

}  // namespace slidebase
