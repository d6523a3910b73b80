#include "solver/derived_queries.hpp"

#include "search/inline_path.hpp"
#include "slidebase/solver.hpp"
#include "solver/suboptimal_solver.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

/// This many solutions take about 300 MB. With more, the result is `unknown`.
constexpr std::size_t kMaxSolutions = 1 << 22;
/// The time that the constructive solver takes per unit of Manhattan distance.
constexpr double kConstructionSecondsPerStep = 1e-7;

}  // namespace

AllSolutionsResult collect_solutions(const SolverBackend& backend, const Board& board,
                                     std::uint64_t limit, SearchBudget& budget) {
  std::vector<MoveSequence> paths;
  paths.reserve(8);  // Most boards have fewer optimal solutions.
  const DistanceResult result =
      backend.for_each_solution(board, budget, [&](const MoveSequence& path) {
        if (limit > 0) paths.push_back(path);
        return paths.size() < limit && paths.size() <= kMaxSolutions;
      });
  if (paths.size() > kMaxSolutions)
    return {make_incomplete_result(result.distance, StopReason::solutions), {}};
  if (result.status == SearchStatus::unknown) paths.clear();
  return {result, std::move(paths)};
}

std::optional<bool> is_distance_in_range(DepthRange depth_range, const Board& board,
                                         const SolverBackend& backend, SearchBudget& budget) {
  // With no upper limit, it suffices to rule out the distances below the minimum.
  const int search_limit = depth_range.max == INT_MAX ? depth_range.min - 1 : depth_range.max;
  const DistanceResult result = backend.distance(board, {0, search_limit}, budget);
  if (is_undecided(result, search_limit)) return {};
  return depth_range.contains(result.distance);
}

void add_upper_bound(DistanceResult& result, BoardSpan boards, std::size_t index,
                     const SolverBackend& backend, const SearchBudget& budget) {
  if (result.upper_bound > 0 || budget.needs_restart() ||
      boards.get_shape().get_cell_count() > kMaxQuickCells)
    return;
  const Board board = boards[index];
  const auto step_count = static_cast<double>(board.compute_manhattan_bound(backend.get_goal()));
  if (step_count * kConstructionSecondsPerStep > budget.get_fallback_seconds()) return;
  result.upper_bound =
      find_fallback_solution(board, backend.get_goal(), backend.get_metric(), /*effort=*/1, budget)
          .count_moves(backend.get_metric());
}

void require_attempt_per_board(BoardSpan boards, std::span<const Attempt> attempts) {
  if (attempts.size() != boards.size())
    throw_bad_input("expected ", format_plural(boards.size(), "attempt"), ", one per board, found ",
                    attempts.size());
}

void require_moves(const Attempt& attempt) {
  if (attempt.kind == Attempt::Kind::unsolvable)
    throw_bad_input("expected moves, found the claim 'unsolvable'");
}

Error make_limit_error(const DistanceResult& result) {
  if (result.stop_reason == StopReason::solutions) {
    return {
        ErrorCode::limit,
        str_cat("the board has more than ", format_thousands(kMaxSolutions), " shortest solutions"),
        "limit"};
  }
  std::string message = "the search reached the timeout";
  if (result.stop_reason == StopReason::memory) message = "the search reached the memory limit";
  if (result.stop_reason == StopReason::length)
    message = str_cat("an optimal search supports at most ", kMaxSearchDepth, " moves");
  if (result.stop_reason == StopReason::size)
    message = str_cat("an optimal search for this goal and metric supports at most ",
                      kMaxPackedCells, " cells");
  message += str_cat("; the board needs at least ", result.distance, " moves");
  if (result.upper_bound > 0) message += str_cat(" and at most ", result.upper_bound);
  if (result.stop_reason == StopReason::memory) return {ErrorCode::limit, message, "memory"};
  return {ErrorCode::limit, message,
          result.stop_reason == StopReason::time ? "search_timeout" : "quick"};
}

}  // namespace slidebase
