#pragma once

#include <functional>
#include <optional>
#include <span>
#include <variant>

#include "api/command.hpp"
#include "slidebase/solver.hpp"

/// The one path from a request to its results, under the command line, C, Python and JavaScript.
namespace slidebase {

/// A command and its input. The options are those of the Solver that executes the request.
struct Request {
  Command command;
  /// Unset for `scramble` and `stats`, and to make `compare` sample its boards.
  std::optional<BoardSpan> boards = {};
  /// One per board if requires_attempt(command). Optional for `draw`, and otherwise empty.
  std::span<const Attempt> attempts = {};
  /// For `scramble`: whether to solve the boards of a depth range, to report each distance.
  bool needs_sample_distances = false;
};

/// A board that `scramble` generated.
struct Sample {
  const Board& board;
  const Board& goal;
  std::optional<int> distance = {};
  std::optional<SuboptimalSolution> moves_from_goal = {};  ///< Set with Options::as_moves.
};

/// The result of `stats`.
struct Statistics {
  /// The figures that only a complete table gives.
  struct TableSummary {
    int radius;
    double mean_distance;
    BoardList hardest_boards;  ///< At most 256 of the boards at the radius.
  };

  DepthHistogram histogram;
  std::optional<TableSummary> table_summary = {};
};

/// Consecutive results of a request. The command determines the type: `solve` gives SolveResult or,
/// with Options::quick, SuboptimalSolution, which `shorten` gives too.
using ResultSpan = std::variant<
    std::span<const SolveResult>, std::span<const CountResult>, std::span<const AllSolutionsResult>,
    std::span<const DistanceResult>, std::span<const HintResult>,
    std::span<const SolvabilityResult>, std::span<const Grade>, std::span<const ApplyResult>,
    std::span<const SuboptimalSolution>, std::span<const BoardDiagram>,
    std::span<const BenchmarkResult>, std::span<const Sample>, std::span<const Statistics>>;

/// Throws std::bad_variant_access if `results` have another type than `Result`.
template <class Result>
std::span<const Result> get_results(const ResultSpan& results) {
  return std::get<std::span<const Result>>(results);
}

/// Receives the results in order, as they become ready, on the calling thread. `first_index` is the
/// index in Request::boards of the first result's board, and 0 for `compare`, `scramble` and
/// `stats`. `results` is valid only during the call.
using ResultSink = std::function<void(std::size_t first_index, const ResultSpan& results)>;

/// Runs `request`. Throws ErrorCode::bad_input if the command lacks its boards or attempts, or
/// takes none. If sampling reaches a limit, `sink` receives the boards found before
/// ErrorCode::limit is thrown. A search that reaches a limit is a result; see get_result_error().
void execute(Solver& solver, const Request& request, const ResultSink& sink);

}  // namespace slidebase
