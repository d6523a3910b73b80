#include "puzzle/symmetry.hpp"
#include "slidebase/solver.hpp"
#include "solver/derived_queries.hpp"
#include "solver/suboptimal_solver.hpp"
#include "suboptimal/reduction.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

/// The number of moves in each window of optimize_by_windows(). Windows overlap by half.
constexpr int kWindowSize = 24;

/// Returns the shortest sequence with the effect of `moves` within their bounding box, or `moves`
/// if a node-limited search finds no shorter sequence.
MoveSequence optimize_window(const MoveSequence& moves, SearchBudget& budget) {
  int row = 0;
  int col = 0;
  int top = 0;
  int left = 0;
  int bottom = 0;
  int right = 0;
  for (const Move move : moves) {
    row += get_row_delta(move);
    col += get_column_delta(move);
    top = std::min(top, row);
    bottom = std::max(bottom, row);
    left = std::min(left, col);
    right = std::max(right, col);
  }
  // A Shape is at least 2x2, and a straight path without inverse moves is already optimal.
  if (top == bottom || left == right) return moves;
  const Shape shape(bottom - top + 1, right - left + 1);
  const Board start =
      make_ordered_goal(shape, /*blank_cell=*/-top * shape.get_column_count() - left);
  const SolveResult result =
      run_node_limited_search(start, *apply_attempt(start, {.moves = moves}), Metric::single,
                              /*pdb=*/nullptr, kShallowSearchNodes / 2, budget);
  return result.status == SearchStatus::solved && result.distance < moves.size() ? result.moves
                                                                                 : moves;
}

MoveSequence cancel_inverse_moves(const MoveSequence& moves) {
  MoveSequence result;
  for (const Move move : moves) result.push_or_cancel(move);
  return result;
}

/// Peephole optimization over a sliding window, with a total node limit that depends on `effort`.
/// After that limit or the deadline, copies the remaining moves.
MoveSequence optimize_by_windows(const MoveSequence& moves, int effort, SearchBudget& budget) {
  // The beam width scales the node limit, so that the limit grows with `effort` as quick() does.
  const std::uint64_t node_limit = budget.get_node_count() + 500 * get_beam_width(effort);
  MoveSequence result;
  MoveSequence window;
  for (int step = 0; step < moves.size(); ++step) {
    window.push_or_cancel(moves[step]);
    if (window.size() < kWindowSize && step + 1 < moves.size()) continue;
    budget.consume_nodes(kWindowSize);  // Polls for cancellation even if no search runs.
    const bool can_search =
        budget.get_node_count() < node_limit && !budget.get_deadline().is_expired();
    const MoveSequence optimized = can_search ? optimize_window(window, budget) : window;
    window = {};
    const int commit_count = std::max(optimized.size() - kWindowSize / 2, 0);
    for (int i = 0; i < commit_count; ++i) result.push_or_cancel(optimized[i]);
    for (int i = commit_count; i < optimized.size(); ++i) window.push_or_cancel(optimized[i]);
  }
  for (const Move move : window) result.push_or_cancel(move);
  return result;
}

}  // namespace

SuboptimalSolution shorten_attempt(const Board& board, const Attempt& attempt,
                                   const Options& options, const std::shared_ptr<Tables>& tables) {
  require_moves(attempt);
  const Metric metric = options.get_metric();
  Board end_board = board;
  const ReplayResult replay = replay_attempt(end_board, attempt, metric);
  if (replay.get_move_count() < attempt.count_moves(metric))
    return {.illegal_move = replay.get_move_count() + 1};

  // Polls only for cancellation: a window's bounds say nothing about the whole sequence.
  const SearchBudget::PollCallback on_poll = [&](const Progress&) {
    report_progress(options.context, /*progress=*/{});
  };
  // The grace period leaves time for optimize_by_windows() if quick() uses the whole timeout.
  SearchBudget budget({options.timeout + Deadline::kGraceSeconds}, &on_poll);
  budget.get_deadline().start();
  SuboptimalSolution solution{/*is_solvable=*/true, cancel_inverse_moves(replay.steps),
                              static_cast<int>(board.compute_manhattan_bound(end_board, metric)),
                              /*illegal_move=*/0, metric};
  const auto keep_if_shorter = [&](const MoveSequence& moves) {
    if (moves.count_moves(metric) < solution.get_length()) solution.moves = moves;
  };
  if (!solution.is_optimal() && board.get_shape().get_cell_count() <= kMaxQuickCells) {
    Options solver_options{.timeout = options.timeout,
                           .context = options.context,
                           .metric = metric,
                           .effort = options.effort};
    const SuboptimalSolution resolved =
        Solver(end_board, tables, std::move(solver_options)).quick(board);
    solution.lower_bound = resolved.lower_bound;
    keep_if_shorter(resolved.moves);
  }
  if (!solution.is_optimal())
    keep_if_shorter(
        optimize_by_windows(solution.moves, options.effort.value_or(kDefaultEffort), budget));
  return solution;
}

}  // namespace slidebase
