#pragma once

#include <vector>

#include "suboptimal/padded_board.hpp"

namespace slidebase {

/// Solves a board line by line, one tile at a time (Parberry, 1995). Far from optimal, but it never
/// fails on a solvable board.
class ConstructiveSolver {
 public:
  explicit ConstructiveSolver(PaddedBoard& board) : board_(board), bfs_parents_(board.size()) {}

  /// Solves the tiles at offsets [first, end) of `line`, and closes their cells. The cells before
  /// `first` must be closed, and `end` must not be line.length - 1.
  void solve_line_segment(const BorderLine& line, int first, int end);
  /// Requires that the open cells form a 2x2 square.
  void solve_final_square();

 private:
  /// Moves the blank to `target` by a shortest path that moves neither `tile` nor `other_tile`.
  void move_blank_to(int target, int tile, int other_tile = PaddedBoard::kBlank);
  /// Fills queue_ with the path that the BFS of move_blank_to() would find, from `target` to the
  /// blank, provided that no step of that path leads away from the blank. Otherwise returns false.
  bool find_direct_path(int target, int tile, int other_tile);
  bool can_enter(int index, int tile, int other_tile) const;
  void move_tile_toward(int tile, int target);
  void solve_last_two_tiles(const BorderLine& line);

  PaddedBoard& board_;
  std::vector<PaddedBoard::Index> bfs_parents_;  // 0 if unvisited. All zero between calls.
  std::vector<PaddedBoard::Index> queue_;
};

}  // namespace slidebase
