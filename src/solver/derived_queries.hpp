#pragma once

#include "slidebase/results.hpp"
#include "solver/solver_backend.hpp"

/// Queries that are built on the primitives of SolverBackend.
namespace slidebase {

/// Returns the first `limit` optimal solutions, in move order.
AllSolutionsResult collect_solutions(const SolverBackend& backend, const Board& board,
                                     std::uint64_t limit, SearchBudget& budget);

/// Returns whether the distance of `board` is in `depth_range`, or nullopt if `budget` runs out.
std::optional<bool> is_distance_in_range(DepthRange depth_range, const Board& board,
                                         const SolverBackend& backend, SearchBudget& budget);

/// Sets a missing `result.upper_bound` from a fast solution of boards[index] that needs no table.
/// Does nothing above kMaxQuickCells, or if that solution is too long to construct in time.
void add_upper_bound(DistanceResult& result, BoardSpan boards, std::size_t index,
                     const SolverBackend& backend, const SearchBudget& budget);

/// Throws ErrorCode::bad_input unless there is one attempt per board.
void require_attempt_per_board(BoardSpan boards, std::span<const Attempt> attempts);
/// Throws ErrorCode::bad_input if `attempt` is the claim "unsolvable".
void require_moves(const Attempt& attempt);

/// Implements Solver::shorten().
SuboptimalSolution shorten_attempt(const Board& board, const Attempt& attempt,
                                   const Options& options, const std::shared_ptr<Tables>& tables);

/// Implements Solver::check() for one board.
Grade grade_attempt(const SolverBackend& backend, const Board& start, const Attempt& attempt,
                    const Options& options, SearchBudget& budget);

}  // namespace slidebase
