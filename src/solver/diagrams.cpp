#include "solver/derived_queries.hpp"
#include "solver/result_errors.hpp"
#include "solver/suboptimal_solver.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

void fill_diagram(BoardDiagram& diagram, const SuboptimalSolution& solution) {
  diagram.caption = "unsolvable";
  if (!solution.is_solvable) return;
  diagram.moves = solution.moves;
  diagram.caption = format_plural(solution.get_length(), "move");
  diagram.caption += solution.is_optimal() ? ", the fewest"
                                           : str_cat(", not proven shortest; it takes at least ",
                                                     solution.lower_bound);
}

void fill_diagram(BoardDiagram& diagram, const SolveResult& result, Metric metric) {
  if (result.status != SearchStatus::unknown)
    return fill_diagram(diagram, to_suboptimal_solution(result, metric));
  diagram.caption = str_cat("unknown; it takes at least ", format_plural(result.distance, "move"));
  diagram.search_error = make_limit_error(result);
}

void fill_diagram(BoardDiagram& diagram, const Attempt& attempt, Metric metric) {
  require_moves(attempt);
  Board end_board = diagram.board;
  const ReplayResult replay = replay_attempt(end_board, attempt, metric);
  if (replay.get_move_count() < attempt.count_moves(metric))
    throw make_illegal_move_error(replay.get_move_count() + 1);
  diagram.moves = replay.steps;
  diagram.caption = format_plural(replay.steps.count_moves(metric), "move");
  if (end_board.matches_goal(diagram.goal)) diagram.caption += ", to the goal";
}

}  // namespace

std::vector<BoardDiagram> Solver::make_diagrams(BoardSpan boards,
                                                std::span<const Attempt> attempts) {
  const Board goal = get_goal(boards.get_shape());
  const Metric metric = get_options().move_format.metric;
  std::vector<BoardDiagram> diagrams;
  for (std::size_t i = 0; i < boards.size(); ++i) {
    diagrams.push_back({boards[i], goal});
    diagrams.back().board.require_goal_tiles(goal);
  }
  if (!attempts.empty()) {
    if (get_options().solution)
      throw_bad_input("a diagram shows either a solution or the given moves, not both");
    require_attempt_per_board(boards, attempts);
    for (std::size_t i = 0; i < diagrams.size(); ++i)
      fill_diagram(diagrams[i], attempts[i], metric);
  } else if (get_options().quick && (get_options().solution || get_options().animate)) {
    quick(boards, [&](std::size_t i, std::span<const SuboptimalSolution> solutions) {
      for (const SuboptimalSolution& solution : solutions) fill_diagram(diagrams[i++], solution);
    });
  } else if (get_options().solution || get_options().animate) {
    solve(boards, [&](std::size_t i, std::span<const SolveResult> results) {
      for (const SolveResult& result : results) fill_diagram(diagrams[i++], result, metric);
    });
  }
  return diagrams;
}

}  // namespace slidebase
