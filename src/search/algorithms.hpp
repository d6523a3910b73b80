#pragma once

#include <functional>

#include "search/heuristics/abstraction_heuristic.hpp"
#include "search/heuristics/large_board_manhattan.hpp"
#include "search/heuristics/manhattan_conflict_heuristic.hpp"
#include "search/heuristics/pdb_heuristic.hpp"
#include "search/search_budget.hpp"
#include "slidebase/results.hpp"

/// The optimal search algorithms. Each tests solvability first, unless documented otherwise; a
/// default-constructed result means unsolvable. A search that exhausts `budget` returns
/// SearchStatus::unknown with a proven lower bound.
namespace slidebase {

SolveResult run_bfs(const Board& start, const Board& goal, Metric metric, SearchBudget& budget);
SolveResult run_bidirectional_bfs(const Board& start, const Board& goal, Metric metric,
                                  SearchBudget& budget);

/// Instantiated for ManhattanConflictHeuristic and AbstractionHeuristic.
template <class HeuristicT>
SolveResult run_a_star(const Board& start, const HeuristicT& heuristic, Metric metric,
                       SearchBudget& budget);

/// The parameters of one IDA* search.
struct SearchRequest {
  MoveOrder move_order = {};
  /// `min` is a known lower bound on the distance. The search stops when its f-bound exceeds `max`.
  DepthRange depth_range = {};
  /// Whether to find all optimal solutions instead of only the first.
  bool find_all = false;
  /// Receives the optimal solutions in `move_order`, and returns false to stop the search.
  std::function<bool(const MoveSequence&)> on_solution;
  /// Optional. Called with the f-bound before each iteration. Returns true if the caller has a
  /// solution of that length, which ends the search without a call to `on_solution`.
  std::function<bool(int length)> has_known_solution = {};
  /// Optional. Returns the bytes available for a transposition table, and thereby enables the
  /// table. Node counts are then nondeterministic.
  std::function<std::uint64_t()> get_memory_limit = {};
  Metric metric = Metric::single;  ///< Must match the heuristic's metric.
};

/// A thread-safe IDA* search, bound to the heuristic class that fits the goal or the database.
using IdaStarFunction =
    std::function<DistanceResult(const Board&, const SearchRequest&, SearchBudget&)>;
IdaStarFunction make_ida_star(const Board& goal, Metric metric, Heuristic kind);
IdaStarFunction make_ida_star(const Board& goal, const PatternDatabase& pdb,
                              const ExecutionContext& context);

/// Returns true if the interchangeable tiles of `goal` have so few assignments to goal cells that
/// each can be searched with a distinct-tile PDB, as make_duplicate_tile_search() does.
bool has_few_tile_assignments(const Board& goal, Metric metric);
IdaStarFunction make_duplicate_tile_search(const Board& goal, const PatternDatabase& pdb,
                                           const ExecutionContext& context);

/// Returns true if all solutions of any one board have lengths of the same parity.
inline bool has_fixed_length_parity(const Board& goal, Metric metric) {
  return metric == Metric::single && goal.get_blank_cell() >= 0;
}

/// Returns the smallest length >= `lower_bound` with the parity of the solutions of `start`.
inline int round_up_to_parity(int lower_bound, const Board& start, const Board& goal,
                              Metric metric) {
  if (!has_fixed_length_parity(goal, metric)) return lower_bound;
  const int blank_distance =
      start.get_shape().get_manhattan_distance(start.get_blank_cell(), goal.get_blank_cell());
  return lower_bound + (lower_bound + blank_distance) % 2;
}

}  // namespace slidebase
