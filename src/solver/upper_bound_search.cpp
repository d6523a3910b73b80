#include "solver/upper_bound_search.hpp"

#include <cmath>

#include "search/algorithms.hpp"
#include "solver/suboptimal_solver.hpp"
#include "suboptimal/reduction.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

/// The node limit of the trial IDA* whose iterations predict_node_counts() extrapolates.
constexpr std::uint64_t kPredictionNodeLimit = 100'000;

}  // namespace

UpperBoundSearch::UpperBoundSearch(const Board& board, const Board& goal, Tables& tables,
                                   const ExecutionContext& context, SearchBudget& budget)
    : board_(board),
      goal_(goal),
      tables_(tables),
      context_(context),
      budget_(budget),
      next_effort_(kMinLargePdbEffort) {}

bool UpperBoundSearch::try_find_solution(int length) {
  const auto has_solution = [&] { return best_solution_ && best_solution_->size() == length; };
  if (!has_solution() && TableSelectionPolicy::should_consider_upper_bound(board_, goal_, length)) {
    if (!prediction_) prediction_ = predict_node_counts();
    const int effort = TableSelectionPolicy::select_upper_bound_effort(*prediction_, length);
    if (effort >= next_effort_) run_efforts_up_to(effort);
  }
  if (best_solution_) budget_.report_progress();
  return has_solution();
}

UpperBoundSearch::NodeCountPrediction UpperBoundSearch::predict_node_counts() const {
  // Only the caller's thread may generate a table and report the progress.
  if (!tables_.find_loaded(TableKey::from_goal(goal_, TableKey::Kind::small_pdb)) &&
      !budget_.try_acquire_all_threads())
    return {};
  const std::optional<SuboptimalSolver> solver = SuboptimalSolver::try_create(
      goal_, Metric::single, /*effort=*/1, tables_, {/*thread_count=*/1, context_.max_memory_bytes},
      budget_.get_deadline());
  if (!solver || solver->get_pdb() == nullptr) return {};

  SearchBudget trial_budget = budget_.clone_with_timeout(SearchBudget::kNoTimeout);
  trial_budget.set_node_limit(kPredictionNodeLimit);
  std::vector<double> cumulative_nodes{0};  // The total before each iteration.
  NodeCountPrediction prediction{};
  const auto record_iteration = [&](int f_bound) {
    cumulative_nodes.push_back(static_cast<double>(trial_budget.get_node_count()));
    prediction.f_bound = f_bound - 2;  // Of the last completed iteration: f-bounds increase by 2.
    return false;
  };
  const SearchRequest request{.on_solution = [](const MoveSequence&) { return false; },
                              .has_known_solution = record_iteration};
  make_ida_star(goal_, *solver->get_pdb(), {/*thread_count=*/1})(board_, request, trial_budget);
  prediction.node_count = cumulative_nodes.back();
  // The growth factor is the geometric mean over two iterations; + 1 avoids a division by 0.
  const double earlier_nodes =
      cumulative_nodes.size() > 2 ? cumulative_nodes[cumulative_nodes.size() - 3] : 0;
  prediction.growth_factor = std::sqrt(prediction.node_count / (earlier_nodes + 1));
  return prediction;
}

void UpperBoundSearch::run_efforts_up_to(int effort) {
  if (!budget_.try_acquire_all_threads()) return;
  Deadline& deadline = budget_.get_deadline();
  std::vector<SuboptimalSolver> solvers;
  std::uint64_t total_bytes = 0;
  for (; next_effort_ <= effort; ++next_effort_) {
    std::optional<SuboptimalSolver> solver = SuboptimalSolver::try_create(
        goal_, Metric::single, next_effort_, tables_, context_, deadline);
    if (!solver || solver->get_pdb() == nullptr) continue;
    total_bytes += TableSelectionPolicy::estimate_beam_bytes(next_effort_);
    solvers.push_back(std::move(*solver));
  }

  std::vector<MoveSequence> paths(solvers.size());
  const auto run_solver = [&](std::size_t task_index, const Worker& worker) {
    const SearchBudget::PollCallback on_poll = [&](const Progress&) { worker.poll(); };
    if (deadline.is_expired()) return;
    SearchBudget solver_budget({deadline.get_remaining_seconds()}, &on_poll);
    // Start the highest effort first, because it takes the longest.
    const std::size_t solver_index = solvers.size() - 1 - task_index;
    paths[solver_index] = solvers[solver_index].solve(board_, solver_budget).moves;
  };
  const unsigned thread_count = total_bytes <= tables_.get_available_bytes(context_)
                                    ? choose_thread_count(context_, solvers.size())
                                    : 1;
  parallel_for(solvers.size(), thread_count, run_solver, [this] { budget_.report_progress(); });
  if (deadline.is_expired()) return;  // `paths` is incomplete. IDA* stops at its next check.
  for (const MoveSequence& path : paths) {
    if (!best_solution_ || path.size() < best_solution_->size()) best_solution_ = path;
  }
  if (best_solution_) budget_.set_upper_bound(best_solution_->size());
}

}  // namespace slidebase
