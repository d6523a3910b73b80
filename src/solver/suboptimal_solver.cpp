#include "solver/suboptimal_solver.hpp"

#include "cache/table_selection_policy.hpp"
#include "search/algorithms.hpp"
#include "suboptimal/beam_search.hpp"
#include "suboptimal/reduction.hpp"
#include "table/table_data.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// The effort after an optimal search has failed: milliseconds on a board of that size.
constexpr int kFallbackEffort = 3;

bool has_memory_for_beam(int effort, Tables& tables, const ExecutionContext& context) {
  return TableSelectionPolicy::estimate_beam_bytes(effort) <= tables.get_available_bytes(context);
}

}  // namespace

SolveResult run_node_limited_search(const Board& board, const Board& goal, Metric metric,
                                    const PatternDatabase* pdb, std::uint64_t node_limit,
                                    SearchBudget& budget) {
  SolveResult result;
  SearchBudget limited_budget = budget.clone_with_timeout(SearchBudget::kNoTimeout);
  limited_budget.set_node_limit(node_limit);
  make_search_backend(goal, pdb, {.context = {/*thread_count=*/1}, .metric = metric})
      ->solve(BoardSpan(board), {&result, 1}, limited_budget);
  budget.consume_nodes(limited_budget.get_node_count());
  return result;
}

MoveSequence find_fallback_solution(const Board& board, const Board& goal, Metric metric,
                                    int effort, const SearchBudget& budget) {
  SearchBudget fallback_budget = budget.clone_with_timeout(budget.get_fallback_seconds());
  return solve_by_reduction(board, goal, metric, /*pdb=*/nullptr, effort, fallback_budget);
}

void solve_with_fallback(const SolverBackend& backend, BoardSpan boards,
                         std::span<SuboptimalSolution> out, SearchBudget& budget) {
  std::vector<SolveResult> results(out.size());
  backend.solve(boards, results, budget);
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = to_suboptimal_solution(results[i], backend.get_metric());
    if (results[i].status != SearchStatus::unknown || budget.needs_restart()) continue;
    out[i].moves = find_fallback_solution(boards[i], backend.get_goal(), backend.get_metric(),
                                          kFallbackEffort, budget);
  }
}

SuboptimalSolver SuboptimalSolver::create(const Board& goal, const Options& options, Tables& tables,
                                          Deadline& deadline) {
  const Metric metric = options.get_metric();
  const std::vector<int> efforts =
      TableSelectionPolicy(goal, options, tables).list_efforts(deadline.get_remaining_seconds());
  if (options.table) {
    options.table->require_goal_support(goal, metric);
    const PatternDatabase& pdb = *options.table->get_pattern_database();
    if (pdb.get_info().encoding != Encoding::patterns ||
        goal.get_shape().get_cell_count() > kMaxResidualCells || !can_guide_beam_search(pdb)) {
      throw_bad_input("a quick solution cannot use ", pdb.get_info().name,
                      ": expected a complete table, or at most 9 additive patterns on at most ",
                      kMaxResidualCells, " cells");
    }
    pdb.get_impl().get_frame_cache().load_all(options.context);
  }
  for (const int effort : efforts) {
    if (!has_memory_for_beam(effort, tables, options.context)) continue;
    if (options.table) return {goal, metric, effort, options.table};
    if (const std::optional<SuboptimalSolver> solver =
            try_create(goal, metric, effort, tables, options.context, deadline))
      return *solver;
  }
  throw Error(ErrorCode::limit, str_cat("effort ", efforts.back(), " exceeds the memory limit"),
              "effort");
}

std::optional<SuboptimalSolver> SuboptimalSolver::try_create(const Board& goal, Metric metric,
                                                             int effort, Tables& tables,
                                                             const ExecutionContext& context,
                                                             Deadline& deadline) {
  // make_residual_key() requires a goal that specifies the blank.
  if (goal.get_blank_cell() < 0) return SuboptimalSolver(goal, metric, effort, /*table=*/{});
  deadline.start();
  const auto [table, is_timed_out] =
      tables.load_or_generate(TableSelectionPolicy::make_residual_key(goal, effort), context,
                              deadline.get_remaining_seconds());
  if ((!table && !is_timed_out) || !has_memory_for_beam(effort, tables, context)) return {};
  return SuboptimalSolver(goal, metric, effort, table);
}

SuboptimalSolution SuboptimalSolver::solve(const Board& board, SearchBudget& budget) const {
  SolveResult result =
      run_node_limited_search(board, goal_, metric_, /*pdb=*/nullptr, kShallowSearchNodes, budget);
  // An unreduced board can use the PDB in a second IDA*, whose node limit scales with the effort.
  if (result.status == SearchStatus::unknown &&
      goal_.get_shape().get_cell_count() <= kMaxResidualCells &&
      has_standard_rules(goal_, metric_)) {
    const int lower_bound = result.distance;
    result = run_node_limited_search(board, goal_, metric_, get_pdb(), 8 * get_beam_width(effort_),
                                     budget);
    result.distance = std::max(result.distance, lower_bound);
  }
  SuboptimalSolution solution = to_suboptimal_solution(result, metric_);
  if (result.status != SearchStatus::unknown) return solution;
  solution.moves = solve_by_reduction(board, goal_, metric_, get_pdb(), effort_, budget);
  // A beam that was cut short leaves much to the constructive solver, so a narrow beam does better.
  if (budget.get_deadline().is_expired() && board.get_shape().is_packed()) {
    const MoveSequence fallback =
        find_fallback_solution(board, goal_, metric_, /*effort=*/1, budget);
    if (fallback.count_moves(metric_) < solution.get_length()) solution.moves = fallback;
  }
  if (const std::optional<Board> end_board = apply_attempt(board, {.moves = solution.moves});
      !end_board || !end_board->matches_goal(goal_)) {
    throw_error(ErrorCode::damaged, "the solution found with ",
                table_ ? table_->get_info().name : "no table", " does not reach the goal");
  }
  return solution;
}

}  // namespace slidebase
