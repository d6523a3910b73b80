#pragma once

#include <cstdint>
#include <vector>

#include "slidebase/board.hpp"

namespace slidebase {

/// A puzzle with distinct tiles, whose solutions also solve one with duplicate or wildcard tiles.
struct LabeledPuzzle {
  Board start;
  Board goal;
  /// For each goal cell, true if its tile may end anywhere. Empty if no tile may.
  std::vector<std::uint8_t> is_unconstrained;
};

/// Assigns each tile a nearby goal cell of its class. `start` must be solvable to `goal`. A *class*
/// is all tiles with one number, or all tiles that match the wildcards of `goal`.
LabeledPuzzle assign_tile_labels(const Board& start, const Board& goal);

}  // namespace slidebase
