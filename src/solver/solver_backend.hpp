#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "search/search_budget.hpp"
#include "slidebase/options.hpp"
#include "slidebase/tables.hpp"

namespace slidebase {

/// Answers distance queries for one goal, from a table or by search. Thread-safe. A block of
/// `boards` shares one budget, and `out` has one element per board.
class SolverBackend {
 public:
  virtual ~SolverBackend() = default;

  /// Scheduling parameters, and the cost model for TableSelectionPolicy.
  struct Traits {
    std::size_t block_size;  ///< The preferred, and maximum, number of boards per call.
    bool is_parallel;        ///< Whether blocks are worth distributing across threads.
    double seconds_per_board;
    double seconds_per_node;
  };

  virtual const Board& get_goal() const = 0;
  virtual Metric get_metric() const = 0;
  virtual Traits get_traits() const = 0;
  /// Prepares for `board_count` queries, for example by preloading the table.
  virtual void prepare_batch(std::size_t board_count, const ExecutionContext& context) const = 0;

  virtual void distances(BoardSpan boards, std::span<DistanceResult> out,
                         SearchBudget& budget) const = 0;
  virtual void solve(BoardSpan boards, std::span<SolveResult> out, SearchBudget& budget) const = 0;
  virtual void hints(BoardSpan boards, std::span<HintResult> out, SearchBudget& budget) const = 0;

  /// `depth_range.min` is a known lower bound. For a distance above `depth_range.max`, the result
  /// may be only a lower bound.
  virtual DistanceResult distance(const Board& board, DepthRange depth_range,
                                  SearchBudget& budget) const = 0;
  virtual CountResult count(const Board& board, SearchBudget& budget) const = 0;
  /// Visits the optimal solutions in move order, until `visit` returns false.
  virtual DistanceResult for_each_solution(
      const Board& board, SearchBudget& budget,
      const std::function<bool(const MoveSequence&)>& visit) const = 0;
  /// Returns the 1-based number of the first suboptimal move of `replay`, which must contain one,
  /// or 0 if `budget` runs out. `distance` is the distance of `board`.
  virtual int find_first_wasted_move(const Board& board, int distance, const ReplayResult& replay,
                                     SearchBudget& budget) const;
};

/// Returns true if a search stopped before it could decide whether the distance is at most
/// `max_distance`.
inline bool is_undecided(const DistanceResult& result, int max_distance) {
  return result.status == SearchStatus::unknown && result.distance <= max_distance;
}

std::unique_ptr<SolverBackend> make_table_backend(const Table& table, MoveOrder order);
/// If `pdb` is null, uses `options.heuristic`. With `tables`, and unless `options` name a search,
/// the backend may use their free memory for transpositions and their PDBs for upper bounds.
std::unique_ptr<SolverBackend> make_search_backend(const Board& goal, const PatternDatabase* pdb,
                                                   const Options& options,
                                                   Tables* tables = nullptr);

}  // namespace slidebase
