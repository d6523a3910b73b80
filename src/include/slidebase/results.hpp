#pragma once

#include <array>
#include <climits>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "slidebase/attempt.hpp"
#include "slidebase/board.hpp"

namespace slidebase {

/// The distance of a board that cannot reach the goal.
inline constexpr int kUnsolvable = -1;

enum class SearchStatus : std::uint8_t {
  solved,
  unsolvable,
  unknown,  ///< A search reached a limit. Table lookups never return this.
};

/// The limit that stopped a search. `time` includes node limits, `length` is the maximum depth,
/// `solutions` the maximum solution count, and `size` the maximum cell count.
enum class StopReason : std::uint8_t { none, time, memory, length, solutions, size };

/// The fields common to all query results.
struct DistanceResult {
  SearchStatus status = SearchStatus::unsolvable;
  /// The optimal solution length, kUnsolvable, or a proven lower bound if `status` is unknown.
  int distance = kUnsolvable;
  /// The number of nodes that a search generated; 0 for a lookup in a complete table.
  std::uint64_t nodes = 0;
  StopReason stop_reason = StopReason::none;
  /// If `status` is unknown, the length of a known solution, or 0 if none is known.
  int upper_bound = 0;
};

struct SolveResult : DistanceResult {
  MoveSequence moves;
};

/// The distance after each legal move.
struct HintResult : DistanceResult {
  static constexpr int kIllegal = -1;

  /// The distance after each single-tile move, by to_index(move), or kIllegal. Set only if solved.
  std::array<int, 4> single_tile_distances{kIllegal, kIllegal, kIllegal, kIllegal};

  /// Multi-tile metric only: element i has the distances after the moves of i + 2 tiles.
  std::vector<std::array<int, 4>> multi_tile_distances = {};

  int get_distance_after(MultiTileMove move) const {
    if (move.tile_count == 1) return single_tile_distances[to_index(move.direction)];
    if (move.tile_count > std::ssize(multi_tile_distances) + 1) return kIllegal;
    return multi_tile_distances[move.tile_count - 2][to_index(move.direction)];
  }
  void set_distance_after(MultiTileMove move, int new_distance) {
    if (move.tile_count > std::ssize(multi_tile_distances) + 1)
      multi_tile_distances.resize(move.tile_count - 1, {kIllegal, kIllegal, kIllegal, kIllegal});
    (move.tile_count == 1 ? single_tile_distances
                          : multi_tile_distances[move.tile_count - 2])[to_index(move.direction)] =
        new_distance;
  }

  /// Returns true if a shortest solution starts with `move`.
  bool is_optimal_move(MultiTileMove move) const {
    return distance > 0 && get_distance_after(move) == distance - 1;
  }

  /// Calls visit(MultiTileMove) for each legal move, sorted by `order` and then by tile count.
  template <class Visitor>
  void for_each_move(MoveOrder order, const Visitor& visit) const {
    for (const Move direction : order) {
      if (single_tile_distances[to_index(direction)] != kIllegal) visit(MultiTileMove(direction));
      if (multi_tile_distances.empty()) continue;
      for (MultiTileMove move(direction, 2); get_distance_after(move) != kIllegal;
           ++move.tile_count)
        visit(move);
    }
  }
};

/// The number of shortest solutions. A solved board has one, the empty sequence.
struct CountResult : DistanceResult {
  std::uint64_t solution_count = 0;
};

/// The first Options::limit shortest solutions, sorted by the MoveOrder.
struct AllSolutionsResult : DistanceResult {
  std::vector<MoveSequence> solutions;
};

/// A solution that is not necessarily optimal.
struct SuboptimalSolution {
  bool is_solvable = false;
  MoveSequence moves = {};
  int lower_bound = kUnsolvable;  ///< A proven lower bound on the optimal length.
  int illegal_move = 0;           ///< For Solver::shorten(): the 1-based illegal move, or 0.
  Metric metric = Metric::single;

  int get_length() const { return moves.count_moves(metric); }
  bool is_optimal() const { return is_solvable && get_length() == lower_bound; }
};

struct SolvabilityResult {
  bool is_solvable = false;
};

/// The board after applying an Attempt.
struct ApplyResult {
  std::optional<Board> board;  ///< Unset if a move is illegal.
  int illegal_move = 0;        ///< The 1-based number of the illegal move, or 0.
};

/// The closed interval of distances from `min` to `max`.
struct DepthRange {
  int min = 0;
  int max = INT_MAX;

  bool contains(int depth) const { return min <= depth && depth <= max; }
};

/// The number of states at each distance from `goal`, from 0 up to a maximum depth.
struct DepthHistogram {
  Board goal;
  Metric metric;
  std::vector<std::uint64_t> state_counts;

  std::uint64_t count_total_states() const {
    return std::accumulate(state_counts.begin(), state_counts.end(), std::uint64_t{0});
  }
};

enum class Verdict : std::uint8_t {
  optimal,
  longer,      ///< The attempt reaches the goal, but is not optimal.
  unfinished,  ///< The attempt misses the goal, or wrongly claims "unsolvable".
  illegal,     ///< The attempt contains an illegal move.
  unsolvable,  ///< The attempt correctly claims "unsolvable".
  solved,      ///< The attempt reaches the goal; its optimality is unknown.
};

std::string_view to_name(Verdict verdict);

/// The result of checking an Attempt. Move numbers are 1-based, and 0 means none. Fields that
/// depend on the board's distance are set only if `status` is SearchStatus::solved.
struct Grade : DistanceResult {
  struct GradedMove {
    MultiTileMove move;
    std::optional<int> distance;  ///< After `move`; unset if the search reached a limit.
    bool is_wasted;               ///< `move` is proven not to reduce the distance.
  };

  Verdict verdict = Verdict::solved;
  Attempt::Kind attempt_kind = Attempt::Kind::moves;
  Metric metric = Metric::single;
  int length = 0;        ///< The number of moves in the attempt.
  int first_wasted = 0;  ///< The first move that did not reduce the distance.
  int illegal_move = 0;  ///< The move that stopped the replay.
  /// The distance of the board after the replayed moves, or kUnsolvable.
  std::optional<int> remaining = {};
  /// The replayed moves, if Options::steps is set and the board is solvable.
  std::vector<GradedMove> steps = {};

  bool is_passing(bool any_length = false) const {
    return verdict == Verdict::optimal || verdict == Verdict::unsolvable ||
           (any_length && (verdict == Verdict::longer || verdict == Verdict::solved));
  }

  /// Formats the verdict and details: "longer: 4 moves, 2 too many; move 1 is the first wasted".
  std::string str() const;
  void append_to(std::string& text) const;
};

}  // namespace slidebase
