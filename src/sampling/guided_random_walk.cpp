#include "sampling/guided_random_walk.hpp"

#include <algorithm>

#include "puzzle/manhattan_distance.hpp"
#include "sampling/goal_blank.hpp"

namespace slidebase {
namespace {

/// failure_score_ rises by 1 per rejected walk and falls by 2 per accepted walk, so the acceptance
/// rate converges to 1/3.
constexpr int kSuccessDecrement = 2;
/// Each effort level doubles the beam width, and reduces the Manhattan slack by 1.
constexpr int kScorePerEffort = 16;
constexpr int kMaxWalkEffort = 8;
/// The maximum planned excess of a walk's length over its Manhattan distance. A larger excess would
/// make the distance expensive to prove.
constexpr int kMaxManhattanSlack = 10;

/// Returns a solved board whose blank is beside a tile that `goal` specifies. From anywhere else,
/// the first move would lead to another goal state, and so no walk would be a shortest path.
Board make_walk_start(const Board& goal) {
  const Shape shape = goal.get_shape();
  const auto has_specified_neighbor = [&](int cell) {
    return std::any_of(kMoves.begin(), kMoves.end(), [&](Move move) {
      const int neighbor = shape.get_neighbor(cell / shape.get_column_count(),
                                              cell % shape.get_column_count(), move);
      return neighbor >= 0 && goal[neighbor] != goal.get_wildcard_tile();
    });
  };
  const TileClasses classes(pin_goal_blank(goal, has_specified_neighbor));
  return TileClasses(goal).fix_parity(classes.to_board(classes.enumerate_goal_states().back()));
}

}  // namespace

GuidedRandomWalk::GuidedRandomWalk(const Board& goal, Metric metric)
    : classes_(goal), metric_(metric), start_(make_walk_start(goal)) {
  const ManhattanDistance manhattan(classes_, metric);
  const int cell_count = goal.get_shape().get_cell_count();
  for (int tile = 0; tile < cell_count; ++tile) {
    for (int cell = 0; cell < cell_count; ++cell)
      tile_distances_.push_back(static_cast<int>(
          manhattan.get_tile_distances(classes_.get_tile_class(tile), cell).total));
  }
}

void GuidedRandomWalk::record_result(bool was_accepted) {
  failure_score_ = std::clamp(failure_score_ + (was_accepted ? -kSuccessDecrement : 1), 0,
                              kMaxWalkEffort * kScorePerEffort);
}

void GuidedRandomWalk::generate_candidates(bool is_first_move, int target_manhattan,
                                           Random& random) {
  const Shape shape = start_.get_shape();
  candidates_.clear();
  for (std::size_t i = 0; i < beam_.size(); ++i) {
    const BeamNode& node = beam_[i];
    for (const Move direction : kMoves) {
      if (!is_first_move && !can_follow_move(node.last_move, direction, metric_)) continue;
      int manhattan = node.manhattan;
      int to_cell = node.board.get_blank_cell();
      // get_moved_tile() returns 0 once `move` would cross the edge of the board.
      for (MultiTileMove move(direction); const int tile = node.board.get_moved_tile(move);
           ++move.tile_count) {
        const int from_cell = to_cell + shape.get_stride(direction);
        manhattan += tile_distances_[tile * shape.get_cell_count() + to_cell] -
                     tile_distances_[tile * shape.get_cell_count() + from_cell];
        const auto score = static_cast<std::uint64_t>(std::min(manhattan, target_manhattan));
        candidates_.push_back(
            {score << 48 | random.next_u64() >> 40 << 24 | candidates_.size(), i, move, manhattan});
        if (metric_ == Metric::single) break;
        to_cell = from_cell;
      }
    }
  }
}

// Survivors keep their generation order, so the result is independent of the library's nth_element.
void GuidedRandomWalk::select_best_candidates(std::size_t beam_width) {
  sort_keys_.clear();
  for (const Candidate& candidate : candidates_) sort_keys_.push_back(candidate.sort_key);
  const auto cutoff = sort_keys_.end() - std::min(beam_width, sort_keys_.size());
  std::nth_element(sort_keys_.begin(), cutoff, sort_keys_.end());
  next_beam_.clear();
  for (const Candidate& candidate : candidates_) {
    if (candidate.sort_key < *cutoff) continue;
    next_beam_.emplace_back(beam_[candidate.parent_index]).board.slide_tiles(candidate.move);
    next_beam_.back().last_move = candidate.move.direction;
    next_beam_.back().manhattan = candidate.manhattan;
  }
  std::swap(beam_, next_beam_);
}

Board GuidedRandomWalk::sample_board(int move_count, Random& random) {
  const int effort = failure_score_ / kScorePerEffort;
  const std::size_t beam_width = std::size_t{2} << effort;
  const int slack = std::max(std::min(move_count / 4, kMaxManhattanSlack) - effort, 0);
  const int tiles_per_move = metric_ == Metric::single ? 1 : 2;  // An estimated average.
  beam_.assign(1, {start_, /*last_move=*/Move::up, /*manhattan=*/0});
  for (int depth = 1; depth <= move_count; ++depth) {
    // Near the goal, nearly every move adds Manhattan distance, so the slack grows quadratically.
    generate_candidates(
        /*is_first_move=*/depth == 1,
        tiles_per_move * (depth - slack * depth * depth / (move_count * move_count)), random);
    select_best_candidates(depth < move_count ? beam_width : 1);
  }
  return beam_[0].board;
}

}  // namespace slidebase
