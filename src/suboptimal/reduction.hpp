#pragma once

#include "search/search_budget.hpp"
#include "slidebase/table.hpp"

/// Suboptimal solutions by problem reduction: solves the outer rows and columns first, then the
/// *residual* rectangle around the goal's blank with a pattern database (PDB).
namespace slidebase {

/// A board of at most this many cells is not reduced.
inline constexpr int kMaxResidualCells = 36;
/// From this effort upward, the residual is 6x6 instead of 5x5, and uses the larger PDB.
inline constexpr int kMinLargePdbEffort = 5;

/// Returns the beam width for the residual. `effort` is from 1 to 9.
std::size_t get_beam_width(int effort);

/// Returns the residual's goal as a separate board with distinct tiles. `goal` must have a blank.
Board make_residual_goal(const Board& goal, int effort);

/// Returns moves from `start`, which must be solvable, to `goal`. `pdb` must support
/// make_residual_goal(goal, effort). If it is null, the residual is also solved line by line.
/// When `budget` runs out, the constructive solver completes the solution.
MoveSequence solve_by_reduction(const Board& start, const Board& goal, Metric metric,
                                const PatternDatabase* pdb, int effort, SearchBudget& budget);

}  // namespace slidebase
