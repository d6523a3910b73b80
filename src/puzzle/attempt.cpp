#include "slidebase/attempt.hpp"

#include <optional>

namespace slidebase {
namespace {

/// Returns the legal move whose farthest moved tile is `tile`, or nullopt.
std::optional<MultiTileMove> find_move_for_tile(const Board& board, int tile, Metric metric) {
  for (const Move direction : kMoves) {
    for (MultiTileMove move{direction}; board.get_moved_tile(move) != 0; ++move.tile_count) {
      if (board.get_moved_tile(move) == tile) return move;
      if (metric == Metric::single) break;
    }
  }
  return {};
}

}  // namespace

// Ignores `attempt.kind`: the one of `moves` and `tiles` that the kind does not use is empty.
ReplayResult replay_attempt(Board& board, const Attempt& attempt, Metric metric) {
  ReplayResult result;
  if (metric == Metric::single) {
    result.steps = attempt.moves;
    result.steps.truncate(board.apply_moves(attempt.moves));
  }
  const auto apply_and_record = [&](MultiTileMove move) {
    if (!board.slide_tiles(move)) return false;
    result.steps.append(move.direction, move.tile_count);
    if (metric == Metric::multi) result.move_ends.push_back(result.steps.size());
    return true;
  };
  if (metric == Metric::multi) attempt.moves.for_each_move(metric, apply_and_record);
  for (const int tile : attempt.tiles) {
    const std::optional<MultiTileMove> move = find_move_for_tile(board, tile, metric);
    if (!move) break;
    apply_and_record(*move);
  }
  return result;
}

std::optional<Board> apply_attempt(Board board, const Attempt& attempt, Metric metric) {
  if (replay_attempt(board, attempt, metric).get_move_count() < attempt.count_moves(metric))
    return {};
  return board;
}

Attempt invert_attempt(const Attempt& attempt) {
  return {
      attempt.kind, attempt.moves.get_inverse(), {attempt.tiles.rbegin(), attempt.tiles.rend()}};
}

}  // namespace slidebase
