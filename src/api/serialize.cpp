#include "api/serialize.hpp"

#include "solver/result_errors.hpp"

namespace slidebase {
namespace {

using GroupKind = ResultWriter::GroupKind;

void write_moves(std::string_view name, const MoveSequence& moves, const Board& board,
                 const Options& options, ResultWriter& out) {
  std::string& text = out.get_scratch_buffer();
  append_moves(text, board, moves, options.move_format);
  out.write_string(name, text);
}

/// The result is valid until the next use of the scratch buffer of `out`.
std::string_view format_move_name(MultiTileMove move, const Board& board, const Options& options,
                                  ResultWriter& out) {
  std::string& text = out.get_scratch_buffer();
  append_move(text, board, move, options.move_format);
  return text;
}

void write_graded_moves(std::span<const Grade::GradedMove> steps, Board board,
                        const Options& options, ResultWriter& out) {
  out.begin_group("played", GroupKind::list);
  for (const Grade::GradedMove& step : steps) {
    out.write_string(/*name=*/{}, format_move_name(step.move, board, options, out));
    board.slide_tiles(step.move);
  }
  out.end_group();
  out.begin_group("steps", GroupKind::list);
  for (const Grade::GradedMove& step : steps) {
    if (step.distance) {
      out.write_integer(/*name=*/{}, *step.distance);
    } else {
      out.write_null(/*name=*/{});
    }
  }
  out.end_group();
  out.begin_group("wasted", GroupKind::list);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i].is_wasted) out.write_integer(/*name=*/{}, static_cast<std::int64_t>(i) + 1);
  }
  out.end_group();
}

}  // namespace

void serialize(const DistanceResult& result, const Board&, const Options& options,
               ResultWriter& out) {
  out.write_bool("solvable", result.status != SearchStatus::unsolvable);
  if (result.status == SearchStatus::unknown) out.write_null("distance");
  out.write_integer(result.status == SearchStatus::unknown ? "lower_bound" : "distance",
                    result.distance);
  if (result.upper_bound > 0) out.write_integer("upper_bound", result.upper_bound);
  // With automatic method selection, the node count depends on which tables are loaded.
  if (options.has_explicit_search())
    out.write_integer("nodes", static_cast<std::int64_t>(result.nodes));
}

void serialize(const SolveResult& result, const Board& board, const Options& options,
               ResultWriter& out) {
  serialize(DistanceResult(result), board, options, out);
  if (result.status == SearchStatus::unsolvable) out.write_null("moves");
  if (result.status == SearchStatus::solved)
    write_moves("moves", result.moves, board, options, out);
}

void serialize_best_moves(const HintResult& hint, const Board& board, const Options& options,
                          ResultWriter& out) {
  out.begin_group("best", GroupKind::list);
  hint.for_each_move(options.get_move_order(), [&](MultiTileMove move) {
    if (hint.is_optimal_move(move))
      out.write_string(/*name=*/{}, format_move_name(move, board, options, out));
  });
  out.end_group();
}

void serialize(const HintResult& hint, const Board& board, const Options& options,
               ResultWriter& out) {
  serialize(DistanceResult(hint), board, options, out);
  if (hint.status == SearchStatus::unknown) return;
  serialize_best_moves(hint, board, options, out);
  out.begin_group("after", GroupKind::map);
  hint.for_each_move(options.get_move_order(), [&](MultiTileMove move) {
    out.write_integer(format_move_name(move, board, options, out), hint.get_distance_after(move));
  });
  out.end_group();
}

void serialize(const CountResult& result, const Board& board, const Options& options,
               ResultWriter& out) {
  serialize(DistanceResult(result), board, options, out);
  if (result.status != SearchStatus::unknown)
    out.write_integer("count", static_cast<std::int64_t>(result.solution_count));
}

void serialize(const AllSolutionsResult& result, const Board& board, const Options& options,
               ResultWriter& out) {
  serialize(DistanceResult(result), board, options, out);
  if (result.status == SearchStatus::unknown) return;
  out.begin_group("solutions", GroupKind::list);
  for (const MoveSequence& solution : result.solutions)
    write_moves(/*name=*/{}, solution, board, options, out);
  out.end_group();
}

void serialize(const Grade& grade, const Board& board, const Options& options, ResultWriter& out) {
  serialize(DistanceResult(grade), board, options, out);
  out.write_string("verdict", to_name(grade.verdict));
  out.write_bool("passed", grade.is_passing(options.any_length));
  out.write_integer("length", grade.length);
  if (grade.verdict == Verdict::longer) out.write_integer("excess", grade.length - grade.distance);
  if (grade.first_wasted > 0) out.write_integer("first_wasted", grade.first_wasted);
  if (grade.illegal_move > 0) out.write_integer("illegal_move", grade.illegal_move);
  // False if `remaining` is unset or kUnsolvable.
  if (grade.remaining >= 0) out.write_integer("remaining", *grade.remaining);
  std::string& text = out.get_scratch_buffer();
  grade.append_to(text);
  out.write_string("text", text);
  if (options.steps) write_graded_moves(grade.steps, board, options, out);
}

void serialize(const SuboptimalSolution& solution, const Board& board, const Options& options,
               ResultWriter& out) {
  if (solution.illegal_move > 0) {
    out.write_null("moves");
    return out.write_integer("illegal_move", solution.illegal_move);
  }
  out.write_bool("solvable", solution.is_solvable);
  // In both cases `lower_bound` is the exact distance: kUnsolvable or the optimal length.
  if (!solution.is_solvable || solution.is_optimal())
    out.write_integer("distance", solution.lower_bound);
  if (!solution.is_solvable) return out.write_null("moves");
  write_moves("moves", solution.moves, board, options, out);
  out.write_integer("length", solution.get_length());
  out.write_integer("lower_bound", solution.lower_bound);
  out.write_bool("optimal", solution.is_optimal());
}

void serialize(SolvabilityResult result, const Board&, const Options&, ResultWriter& out) {
  out.write_bool("solvable", result.is_solvable);
}

void serialize(const ApplyResult& result, const Board&, const Options&, ResultWriter& out) {
  if (result.board) return out.write_string("result", result.board->str());
  out.write_null("result");
  out.write_integer("illegal_move", result.illegal_move);
}

void serialize(const BoardDiagram& diagram, const Options& options, ResultWriter& out) {
  if (diagram.search_error) return out.write_null("svg");
  out.write_string("svg", draw_svg({&diagram, 1}, options.move_format, options.animate));
}

void serialize(const BenchmarkResult& result, const Options&, ResultWriter& out) {
  out.write_integer("distance", result.distance);
  out.write_integer("boards", static_cast<std::int64_t>(result.board_count));
  out.write_string("method", to_name(result.method));
  if (result.heuristic) {
    out.write_string("heuristic", to_name(*result.heuristic));
  } else {
    out.write_null("heuristic");
  }
  if (!result.means) {
    for (const std::string_view name : {"nodes", "branching", "seconds"}) out.write_null(name);
    return;
  }
  out.write_decimal("nodes", Decimal::round(result.means->nodes, /*fraction_digits=*/1));
  out.write_decimal("branching",
                    Decimal::round(result.means->branching_factor, /*fraction_digits=*/3));
  out.write_decimal("seconds", Decimal::round(result.means->seconds, /*fraction_digits=*/9));
}

void serialize(const Sample& sample, const Options& options, ResultWriter& out) {
  out.write_string("board", sample.board.str());
  out.write_string("goal", sample.goal.str());
  out.write_bool("solvable", options.scramble.population != SampleRequest::Population::unsolvable);
  if (sample.distance) out.write_integer("distance", *sample.distance);
  if (!sample.moves_from_goal) return;
  write_moves("moves", sample.moves_from_goal->moves, sample.goal, options, out);
  out.write_bool("optimal", sample.moves_from_goal->is_optimal());
}

void serialize(const Statistics& statistics, const Options&, ResultWriter& out) {
  const auto& [histogram, summary] = statistics;
  out.write_string("size", histogram.goal.get_shape().str());
  out.write_string("goal", histogram.goal.str());
  if (histogram.metric != Metric::single) out.write_string("metric", to_name(histogram.metric));
  out.write_integer("states", static_cast<std::int64_t>(histogram.count_total_states()));
  if (summary) out.write_integer("radius", summary->radius);
  out.begin_group("counts", GroupKind::list);
  for (const std::uint64_t count : histogram.state_counts)
    out.write_integer(/*name=*/{}, static_cast<std::int64_t>(count));
  out.end_group();
  if (!summary) return;
  out.begin_group("hardest", GroupKind::list);
  for (std::size_t i = 0; i < summary->hardest_boards.size(); ++i)
    out.write_string(/*name=*/{}, summary->hardest_boards.view()[i].str());
  out.end_group();
  out.write_decimal("mean", Decimal::round(summary->mean_distance, /*fraction_digits=*/4));
}

std::optional<Error> write_results(const Request& request, std::size_t first_index,
                                   const ResultSpan& results, const Options& options,
                                   ResultWriter& out) {
  std::optional<Error> last_error;
  const auto write_span = [&]<class Result>(std::span<const Result> span) {
    for (const Result& result : span) {
      if constexpr (BoardResult<Result>) {
        serialize(result, (*request.boards)[first_index++], options, out);
      } else {
        serialize(result, options, out);
      }
      out.end_object();
      if (std::optional<Error> error = get_result_error(result)) last_error = std::move(error);
    }
  };
  std::visit(write_span, results);
  return last_error;
}

std::vector<std::string_view> get_csv_columns(Command command, const Options& options) {
  std::vector<std::string_view> names;
  // `solve --quick` has the result type of `shorten`, and therefore its columns.
  switch (command == Command::solve && options.quick ? Command::shorten : command) {
    case Command::solvable: return {"solvable"};
    case Command::apply: return {"result"};
    case Command::shorten: return {"moves", "length", "lower_bound", "optimal", "distance"};
    case Command::check:
      names = {"verdict",      "passed",       "length",    "distance", "excess",
               "first_wasted", "illegal_move", "remaining", "text"};
      if (options.steps) names.insert(names.end(), {"steps", "wasted"});
      return names;
    case Command::compare:
      return {"distance", "boards", "method", "heuristic", "nodes", "branching", "seconds"};
    case Command::scramble:
      names = {"board", "goal"};
      if (options.scramble.has_depth()) names.emplace_back("distance");
      if (options.as_moves) names.insert(names.end(), {"moves", "optimal"});
      return names;
    case Command::stats:
      names = {"size", "goal", "states", "radius", "mean", "counts", "hardest"};
      if (options.get_metric() != Metric::single) names.emplace_back("metric");
      return names;
    case Command::solve: names = {"distance", "moves"}; break;
    case Command::hint: names = {"distance", "best"}; break;
    case Command::count: names = {"distance", "count"}; break;
    case Command::all: names = {"distance", "solutions"}; break;
    default: names = {"distance"}; break;
  }
  if (options.has_explicit_search()) names.emplace_back("nodes");
  names.insert(names.end(), {"lower_bound", "upper_bound"});
  if (command == Command::hint) names.emplace_back("after");
  return names;
}

}  // namespace slidebase
