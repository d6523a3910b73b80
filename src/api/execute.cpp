#include "api/execute.hpp"

#include "sampling/scramble.hpp"
#include "util/errors.hpp"

namespace slidebase {
namespace {

template <class Result>
void emit_result(const ResultSink& sink, std::size_t index, const Result& result) {
  sink(index, std::span(&result, 1));
}

void validate_input(const Request& request) {
  const Command command = request.command;
  const auto require = [command](bool is_valid, std::string_view message) {
    if (!is_valid) throw_bad_input(to_name(command), message);
  };
  if (command == Command::scramble || command == Command::stats) {
    require(!request.boards, " takes no board");
  } else {
    require(request.boards || command == Command::compare, " needs a board");
  }
  if (requires_attempt(command)) {
    require(request.attempts.size() == request.boards->size(), " needs the moves for each board");
  } else {
    require(request.attempts.empty() || command == Command::draw, " takes no moves");
  }
}

/// Solves the sampled `boards`, optimally if they were sampled by depth, and emits each Sample.
void emit_solved_samples(Solver& solver, BoardSpan boards, const Board& goal,
                         const ResultSink& sink) {
  const Options& options = solver.get_options();
  const auto emit_sample = [&](std::size_t index, std::optional<int> distance,
                               const MoveSequence& solution, int lower_bound) {
    const Board board = boards[index];
    Sample sample{board, goal, distance};
    if (options.as_moves)
      sample.moves_from_goal = {/*is_solvable=*/true, solution.get_inverse(), lower_bound,
                                /*illegal_move=*/0, options.get_metric()};
    emit_result(sink, /*index=*/0, sample);
  };
  if (!options.scramble.has_depth()) {
    return solver.quick(boards, [&](std::size_t i, std::span<const SuboptimalSolution> solutions) {
      for (const SuboptimalSolution& solution : solutions)
        emit_sample(i++, /*distance=*/{}, solution.moves, solution.lower_bound);
    });
  }
  solver.solve(boards, [&](std::size_t i, std::span<const SolveResult> results) {
    for (const SolveResult& result : results) {
      if (result.status == SearchStatus::unknown) throw make_limit_error(result);
      emit_sample(i++, result.distance, result.moves, result.distance);
    }
  });
}

void run_scramble(Solver& solver, bool needs_distances, const ResultSink& sink) {
  const Options& options = solver.get_options();
  const SampleRequest& request = options.scramble;
  const Board goal = solver.get_goal();
  if (options.as_moves && request.population == SampleRequest::Population::unsolvable)
    throw_bad_input("no moves lead from the goal to an unsolvable board");
  if (options.as_moves && goal.is_partial())
    throw_bad_input("moves cannot start from a goal that contains ?");
  // The sampler reports each board's distance if it samples one depth at a time.
  const bool knows_distances =
      request.population == SampleRequest::Population::depth_range &&
      (request.is_per_depth || request.depth_range.min == request.depth_range.max);
  const bool needs_solving =
      options.as_moves || (needs_distances && request.has_depth() && !knows_distances);

  BoardList unsolved_boards(goal.get_shape());
  std::optional<Error> limit_error;  // Thrown after the boards found so far are emitted.
  try {
    solver.scramble(request, [&](const Board& board, std::optional<int> distance) {
      if (needs_solving) return unsolved_boards.push_back(board);
      emit_result(sink, /*index=*/0, Sample{board, goal, distance});
    });
  } catch (const Error& error) {
    if (error.code() != ErrorCode::limit) throw;
    limit_error = error;
  }
  if (unsolved_boards.size() > 0) emit_solved_samples(solver, unsolved_boards.view(), goal, sink);
  if (limit_error) throw Error(*limit_error);
}

Statistics compute_statistics(Solver& solver) {
  const Options& options = solver.get_options();
  if (options.scramble.population == SampleRequest::Population::depth_range)
    return {solver.count_states_by_depth(options.scramble.depth_range.max)};
  const Table table = solver.get_table();
  const TableInfo& info = table.get_info();
  return {{table.get_goal(), info.metric, info.state_counts},
          Statistics::TableSummary{info.radius, info.compute_mean_distance(),
                                   find_hardest_boards(table, options.context)}};
}

void run_compare(Solver& solver, const std::optional<BoardSpan>& boards, const ResultSink& sink) {
  const std::function<void(const BenchmarkResult&)> emit = [&sink](const BenchmarkResult& result) {
    emit_result(sink, /*index=*/0, result);
  };
  return boards ? compare(solver, *boards, emit) : compare(solver, emit);
}

}  // namespace

void execute(Solver& solver, const Request& request, const ResultSink& sink) {
  validate_input(request);
  const auto emit = [&sink](std::size_t first_index, auto results) { sink(first_index, results); };
  const auto run_per_board = [&](const auto& compute_result) {
    for (std::size_t i = 0; i < request.boards->size(); ++i)
      emit_result(sink, i, compute_result((*request.boards)[i], i));
  };
  switch (request.command) {
    case Command::solve:
      if (solver.get_options().quick) return solver.quick(*request.boards, emit);
      return solver.solve(*request.boards, emit);
    case Command::count: return solver.count(*request.boards, emit);
    case Command::all: return solver.solve_all(*request.boards, emit);
    case Command::distance: return solver.distance(*request.boards, emit);
    case Command::hint: return solver.hint(*request.boards, emit);
    case Command::check: return solver.check(*request.boards, request.attempts, emit);
    case Command::solvable:
      return run_per_board([&](const Board& board, std::size_t) { return solver.solvable(board); });
    case Command::apply:
      return run_per_board([&](const Board& board, std::size_t i) {
        return solver.apply(board, request.attempts[i]);
      });
    case Command::shorten:
      return run_per_board([&](const Board& board, std::size_t i) {
        return solver.shorten(board, request.attempts[i]);
      });
    case Command::draw:
      return sink(/*first_index=*/0, std::span<const BoardDiagram>(
                                         solver.make_diagrams(*request.boards, request.attempts)));
    case Command::compare: return run_compare(solver, request.boards, sink);
    case Command::scramble: return run_scramble(solver, request.needs_sample_distances, sink);
    case Command::stats: return emit_result(sink, /*index=*/0, compute_statistics(solver));
    default: throw_bad_input("only the command line has ", to_name(request.command));
  }
}

}  // namespace slidebase
