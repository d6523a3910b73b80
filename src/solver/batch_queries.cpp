// The queries about given boards, for a batch and for a single board.

#include "parse/notation.hpp"
#include "solver/solver_impl.hpp"
#include "solver/suboptimal_solver.hpp"
#include "util/errors.hpp"
#include "util/parallel.hpp"

namespace slidebase {
namespace {

template <class Result>
Solver::ResultCallback<Result> make_result_setter(Result& result) {
  return [&result](std::size_t, std::span<const Result> results) { result = results[0]; };
}

template <class Result>
Result run_single_query(Solver& solver,
                        void (Solver::*query)(BoardSpan, const Solver::ResultCallback<Result>&),
                        const Board& board) {
  Result result;
  (solver.*query)(BoardSpan(board), make_result_setter(result));
  return result;
}

}  // namespace

void Solver::distance(BoardSpan boards, const ResultCallback<DistanceResult>& on_results) {
  impl_->run_block_query(boards, on_results, &SolverBackend::distances);
}
void Solver::solve(BoardSpan boards, const ResultCallback<SolveResult>& on_results) {
  impl_->run_block_query(boards, on_results, &SolverBackend::solve);
}
void Solver::hint(BoardSpan boards, const ResultCallback<HintResult>& on_results) {
  impl_->run_block_query(boards, on_results, &SolverBackend::hints);
}

void Solver::count(BoardSpan boards, const ResultCallback<CountResult>& on_results) {
  impl_->run_per_board(boards, impl_->options.timeout, on_results,
                       [&](const SolverBackend& backend, std::size_t i, SearchBudget& budget) {
                         return backend.count(boards[i], budget);
                       });
}

void Solver::solve_all(BoardSpan boards, const ResultCallback<AllSolutionsResult>& on_results) {
  impl_->run_per_board(boards, impl_->options.timeout, on_results,
                       [&](const SolverBackend& backend, std::size_t i, SearchBudget& budget) {
                         return collect_solutions(backend, boards[i], get_options().limit, budget);
                       });
}

void Solver::check(BoardSpan boards, std::span<const Attempt> attempts,
                   const ResultCallback<Grade>& on_results) {
  require_attempt_per_board(boards, attempts);
  impl_->run_per_board(boards, impl_->options.timeout, on_results,
                       [&](const SolverBackend& backend, std::size_t i, SearchBudget& budget) {
                         return grade_attempt(backend, boards[i], attempts[i], get_options(),
                                              budget);
                       });
}

void Solver::distances(BoardSpan boards, std::span<int> out) {
  if (out.size() < boards.size())
    throw_bad_input("the output array is too small: expected ", boards.size(), " elements, found ",
                    out.size());
  const auto query_table = [&](const Table& table) {
    table.distances(boards, out, get_options().context);
  };
  const Shape shape = boards.get_shape();
  Deadline load_deadline(get_options().timeout * static_cast<double>(boards.size()));
  if (impl_->get_provider(shape).has_complete_table(load_deadline) &&
      impl_->run_with_table(shape, boards.size(), load_deadline, query_table))
    return;
  distance(boards, [out](std::size_t first, std::span<const DistanceResult> results) {
    for (const DistanceResult& result : results) {
      out[first++] = result.status == SearchStatus::unknown ? -result.distance : result.distance;
    }
  });
}

void Solver::Impl::solve_suboptimally(BoardSpan boards,
                                      const ResultCallback<SuboptimalSolution>& on_results) {
  const Board target = get_checked_goal(boards);
  const Metric metric = options.get_metric();
  std::size_t done_count = 0;
  for (; done_count < boards.size(); ++done_count) {
    report_progress(options.context, /*progress=*/{});
    SearchBudget budget({SearchBudget::kNoTimeout});
    const SolveResult result = run_node_limited_search(
        boards[done_count], target, metric, /*pdb=*/nullptr, kShallowSearchNodes, budget);
    if (result.status == SearchStatus::unknown) break;
    const SuboptimalSolution solution = to_suboptimal_solution(result, metric);
    on_results(done_count, {&solution, 1});
  }
  if (done_count == boards.size()) return;
  const BoardSpan remaining_boards = boards.slice(done_count, boards.size());
  const auto remaining_count = static_cast<double>(remaining_boards.size());
  Deadline load_deadline(options.timeout * remaining_count);
  const SuboptimalSolver solver = SuboptimalSolver::create(target, options, *tables, load_deadline);
  const double board_timeout =
      options.timeout - load_deadline.get_elapsed_seconds() / remaining_count;
  const ResultCallback<SuboptimalSolution> on_remaining =
      [&](std::size_t first, std::span<const SuboptimalSolution> solutions) {
        on_results(done_count + first, solutions);
      };
  run_per_board(remaining_boards, board_timeout, on_remaining,
                [&](const SolverBackend&, std::size_t i, const SearchBudget& budget) {
                  // SuboptimalSolver::solve() requires a budget with no limit except a timeout.
                  SearchBudget beam_budget =
                      budget.clone_with_timeout(budget.get_deadline().get_remaining_seconds());
                  return solver.solve(remaining_boards[i], beam_budget);
                });
}

void Solver::quick(BoardSpan boards, const ResultCallback<SuboptimalSolution>& on_results) {
  const int cell_count = boards.get_shape().get_cell_count();
  if (cell_count > kMaxQuickCells)
    throw_error(ErrorCode::limit, "a quick solution supports at most ",
                format_thousands(kMaxQuickCells), " cells, found ", format_thousands(cell_count));
  if (!impl_->make_policy(get_goal(boards.get_shape())).should_solve_exactly())
    return impl_->solve_suboptimally(boards, on_results);
  impl_->run(boards, impl_->options.timeout, on_results,
             [&](const SolverBackend& backend, std::size_t first, std::span<SuboptimalSolution> out,
                 SearchBudget& budget) {
               solve_with_fallback(backend, boards.slice(first, out.size()), out, budget);
             });
}

SuboptimalSolution Solver::shorten(const Board& board, const Attempt& attempt) {
  require_unambiguous_notation(board, get_options().move_format.notation);
  return shorten_attempt(board, attempt, get_options(), get_tables());
}

SuboptimalSolution Solver::quick(const Board& board) {
  return run_single_query<SuboptimalSolution>(*this, &Solver::quick, board);
}
DistanceResult Solver::distance(const Board& board) {
  return run_single_query<DistanceResult>(*this, &Solver::distance, board);
}
SolveResult Solver::solve(const Board& board) {
  return run_single_query<SolveResult>(*this, &Solver::solve, board);
}
HintResult Solver::hint(const Board& board) {
  return run_single_query<HintResult>(*this, &Solver::hint, board);
}
CountResult Solver::count(const Board& board) {
  return run_single_query<CountResult>(*this, &Solver::count, board);
}
AllSolutionsResult Solver::solve_all(const Board& board) {
  return run_single_query<AllSolutionsResult>(*this, &Solver::solve_all, board);
}

Grade Solver::check(const Board& board, const Attempt& attempt) {
  Grade grade;
  check(BoardSpan(board), {&attempt, 1}, make_result_setter(grade));
  return grade;
}

}  // namespace slidebase
