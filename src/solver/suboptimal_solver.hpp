#pragma once

#include <optional>

#include "slidebase/tables.hpp"
#include "solver/solver_backend.hpp"

namespace slidebase {

inline SuboptimalSolution to_suboptimal_solution(const SolveResult& result, Metric metric) {
  return {result.status != SearchStatus::unsolvable, result.moves, result.distance,
          /*illegal_move=*/0, metric};
}

/// Solves `boards` optimally with `backend`, except that a board whose search reaches a limit gets
/// a fallback solution and the lower bound that the search proved.
void solve_with_fallback(const SolverBackend& backend, BoardSpan boards,
                         std::span<SuboptimalSolution> out, SearchBudget& budget);
/// Solves a solvable `board` without a table, within budget.get_fallback_seconds().
MoveSequence find_fallback_solution(const Board& board, const Board& goal, Metric metric,
                                    int effort, const SearchBudget& budget);

/// The node limit of a search without a table: about a millisecond.
inline constexpr std::uint64_t kShallowSearchNodes = 40'000;
/// Runs IDA* with a node limit and no timeout, so the result is deterministic. `pdb` may be null.
SolveResult run_node_limited_search(const Board& board, const Board& goal, Metric metric,
                                    const PatternDatabase* pdb, std::uint64_t node_limit,
                                    SearchBudget& budget);

/// Finds short solutions for large boards. Thread-safe.
class SuboptimalSolver {
 public:
  /// Uses `options.table`, or fully loads the tables for the effort that TableSelectionPolicy
  /// selects. Uses no table if none can be ready by `deadline`. Throws ErrorCode::limit if memory
  /// is insufficient, and ErrorCode::bad_input if `options.table` cannot guide a beam search.
  static SuboptimalSolver create(const Board& goal, const Options& options, Tables& tables,
                                 Deadline& deadline);

  /// Fully loads the table for `effort`, or uses none if it cannot be ready by `deadline`. Returns
  /// nullopt if memory is insufficient.
  static std::optional<SuboptimalSolver> try_create(const Board& goal, Metric metric, int effort,
                                                    Tables& tables, const ExecutionContext& context,
                                                    Deadline& deadline);

  /// The solution is deterministic unless the deadline of `budget` expires, which makes it longer.
  /// `budget` must have no other limit.
  SuboptimalSolution solve(const Board& board, SearchBudget& budget) const;
  /// Returns null if the solver uses no table.
  const PatternDatabase* get_pdb() const {
    return table_ ? table_->get_pattern_database() : nullptr;
  }

 private:
  SuboptimalSolver(const Board& goal, Metric metric, int effort, std::optional<AnyTable> table)
      : goal_(goal), metric_(metric), effort_(effort), table_(std::move(table)) {}

  Board goal_;
  Metric metric_;
  int effort_;
  std::optional<AnyTable> table_;
};

}  // namespace slidebase
