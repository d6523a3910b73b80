#pragma once

#include <vector>

#include "puzzle/tile_classes.hpp"
#include "sampling/random.hpp"

namespace slidebase {

/// Generates random walks from the goal that are likely to be shortest paths and cheap to prove so.
/// Each walk is the best of a beam search that keeps the Manhattan distance close to the walk's
/// length. The boards depend only on `random` and the recorded results. Requires a goal of at most
/// kMaxPackedCells cells.
class GuidedRandomWalk {
 public:
  GuidedRandomWalk(const Board& goal, Metric metric);

  /// Returns a board at most `move_count` moves from the goal.
  Board sample_board(int move_count, Random& random);
  /// Records whether a sampled board proved deep enough. Rejections widen the beam.
  void record_result(bool was_accepted);

 private:
  struct BeamNode {
    Board board;
    Move last_move;
    int manhattan;  // The sum of the tiles' distances from their goal cells.
  };
  struct Candidate {
    std::uint64_t sort_key;  // Score (16 bits), random tiebreak (24), list index (24).
    std::size_t parent_index;
    MultiTileMove move;
    int manhattan;
  };

  /// Fills candidates_ with the beam's successors, scored by min(manhattan, `target_manhattan`).
  void generate_candidates(bool is_first_move, int target_manhattan, Random& random);
  /// Replaces beam_ with the `beam_width` candidates that have the largest sort keys.
  void select_best_candidates(std::size_t beam_width);

  TileClasses classes_;
  Metric metric_;
  Board start_;
  std::vector<int> tile_distances_;  // [tile * cell count + cell]
  int failure_score_ = 0;

  std::vector<BeamNode> beam_;
  std::vector<BeamNode> next_beam_;
  std::vector<Candidate> candidates_;
  std::vector<std::uint64_t> sort_keys_;
};

}  // namespace slidebase
