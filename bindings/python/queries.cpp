#include "queries.hpp"

#include <map>
#include <numeric>

#include "api/board_groups.hpp"
#include "api/serialize.hpp"
#include "gil.hpp"
#include "solver/result_errors.hpp"

namespace slidebase::python {
namespace {

/// Error messages, keyed by board index.
using AttemptErrors = std::map<std::size_t, std::string>;

/// Checks only results[0]: the caller's request has one board.
template <class Result>
void throw_if_failed(std::span<const Result> results) {
  if (const DistanceResult* aborted = get_if_aborted(results[0])) throw SearchLimitError(*aborted);
  if (const std::optional<Error> error = get_result_error(results[0])) throw Error(*error);
}

/// Executes the request without the GIL, and calls visit(first_index, span of Result).
template <class Result, class Visitor>
void execute_as(SolverLease& lease, const std::optional<BoardSpan>& boards, const Visitor& visit) {
  const auto sink = [&visit](std::size_t first_index, const ResultSpan& results) {
    visit(first_index, get_results<Result>(results));
  };
  run_without_gil([&] { execute(lease.get_solver(), {lease.command, boards}, sink); });
}

template <class Result>
Result query_one(SolverLease& lease, const Board& board) {
  Result result;
  execute_as<Result>(lease, BoardSpan(board), [&](std::size_t, std::span<const Result> results) {
    throw_if_failed(results);
    result = results[0];
  });
  return result;
}

/// Executes `request` without the GIL, and writes its results to `out`.
void execute_into(SolverLease& lease, const Request& request, bool throws_on_failure,
                  DictWriter& out) {
  const auto sink = [&](std::size_t first_index, const ResultSpan& results) {
    if (throws_on_failure) std::visit([](auto span) { throw_if_failed(span); }, results);
    run_with_gil([&] { write_results(request, first_index, results, lease.get_options(), out); });
  };
  run_without_gil([&] { execute(lease.get_solver(), request, std::cref(sink)); });
}

/// `goals` and `moves` are None or have one item per board. If `attempt_errors` is not null, it
/// receives the message for each unparsable attempt, which is treated as empty.
BoardGroups to_board_groups(SolverLease& lease, nb::handle boards, nb::handle goals,
                            nb::handle moves, AttemptErrors* attempt_errors = nullptr) {
  if (!goals.is_none()) lease.disable_caching();
  const Options& options = lease.get_options();
  const GoalSpec default_goal = options.get_default_goal();
  // Omits the default goal's required shape and duplicates; each board's goal adds its own.
  const ShapeConstraints constraints{options.size, options.get_shape_constraints().default_shape};
  const auto read_attempt = [&](std::size_t i, const Board& board) -> std::optional<Attempt> {
    if (moves.is_none()) return {};
    try {
      return to_attempt(moves[i], board, options.move_format);
    } catch (const Error& error) {
      if (attempt_errors == nullptr || error.code() != ErrorCode::bad_input) throw;
      attempt_errors->emplace(i, error.what());
      return Attempt();
    }
  };

  BoardGroups groups;
  for (const nb::handle item : boards) {
    const std::size_t i = groups.get_board_count();
    try {
      const GoalSpec goal =
          goals.is_none() || goals[i].is_none() ? default_goal : to_goal_spec(goals[i]);
      const Board board = to_board(item, goal.refine_constraints(constraints));
      groups.add(board, goal, read_attempt(i, board));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::bad_input) throw;
      throw Error(error.code(), str_cat("the board at index ", i, ": ", error.what()),
                  error.get_option());
    }
  }
  return groups;
}

BoardSpan to_board_span(const TileArray& tiles, const ShapeConstraints& constraints) {
  const bool has_rows = tiles.ndim() == 3;
  // A dummy board reuses make_board()'s shape inference and its check of the shape constraints.
  std::vector<int> dummy_tiles(tiles.shape(1) * (has_rows ? tiles.shape(2) : 1));
  std::iota(dummy_tiles.begin(), dummy_tiles.end(), 0);
  const int row_count = has_rows ? static_cast<int>(tiles.shape(1)) : 0;
  return {make_board(dummy_tiles, row_count, constraints).get_shape(),
          {tiles.data(), tiles.size()},
          constraints.allows_duplicates};
}

std::string format_solution(const SolveResult& result, const Board& board, MoveFormat move_format) {
  if (result.status == SearchStatus::unknown) return str_cat("unknown: at least ", result.distance);
  return result.status == SearchStatus::solved ? format_moves(board, result.moves, move_format)
                                               : "unsolvable";
}

/// Calls visit(const Sample&) without the GIL for each sample, and then `publish` with the GIL,
/// even if sampling throws Error.
template <class Visitor, class Publish>
void generate_samples(SolverLease& lease, const Visitor& visit, const Publish& publish) {
  try {
    execute_as<Sample>(lease, /*boards=*/{}, [&](std::size_t, std::span<const Sample> samples) {
      for (const Sample& sample : samples) visit(sample);
    });
  } catch (const Error&) {
    publish();
    throw;
  }
  publish();
}

/// Returns (tiles, row count, column count). The tiles are a bytearray for a shape of up to
/// kMaxPackedCells cells, and otherwise a list.
nb::tuple to_tiles_and_shape(const BoardList& list) {
  const Shape shape = list.get_shape();
  if (shape.is_packed())
    return nb::make_tuple(
        nb::bytearray(list.view().get_tiles(), list.size() * shape.get_cell_count()),
        shape.get_row_count(), shape.get_column_count());
  nb::list tiles;
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Board board = list.view()[i];
    for (int cell = 0; cell < shape.get_cell_count(); ++cell) tiles.append(board[cell]);
  }
  return nb::make_tuple(tiles, shape.get_row_count(), shape.get_column_count());
}

}  // namespace

int query_distance(SolverLease& lease, nb::handle board) {
  const ShapeConstraints constraints = lease.get_options().get_shape_constraints();
  return query_one<DistanceResult>(lease, to_board(board, constraints)).distance;
}

nb::object query_solution(SolverLease& lease, nb::handle board) {
  const Options& options = lease.get_options();
  if (options.quick) {
    const nb::object route_type = nb::module_::import_("slidebase._types").attr("Route");
    return route_type.attr("of")(query_fields(lease, board, /*moves=*/nb::none()));
  }
  const Board start = to_board(board, options.get_shape_constraints());
  const auto result = query_one<SolveResult>(lease, start);
  if (result.status != SearchStatus::solved) return nb::none();
  return nb::cast(format_moves(start, result.moves, options.move_format));
}

nb::object query_fields(SolverLease& lease, nb::handle board, nb::handle moves) {
  const Options& options = lease.get_options();
  const Board start = to_board(board, options.get_shape_constraints());
  Request request{lease.command, BoardSpan(start)};
  Attempt attempt;
  if (requires_attempt(lease.command)) {
    attempt = to_attempt(moves, start, options.move_format);
    request.attempts = {&attempt, 1};
  }
  DictWriter out;
  execute_into(lease, request, /*throws_on_failure=*/true, out);
  return out.objects[0];
}

nb::list query_batch(SolverLease& lease, nb::handle boards, nb::handle goals, nb::handle moves) {
  DictWriter out;
  const auto run_request = [&](const Request& request) {
    execute_into(lease, request, /*throws_on_failure=*/false, out);
  };
  if (boards.is_none()) {
    run_request({lease.command});
    return out.objects;
  }
  AttemptErrors attempt_errors;
  to_board_groups(lease, boards, goals, moves, &attempt_errors)
      .for_each_request(lease.get_solver(), lease.command, run_request);
  for (const auto& [i, message] : attempt_errors)
    out.objects[i]["error"] =
        nb::bytes(message.data(), message.size()).attr("decode")("utf-8", "replace");
  return out.objects;
}

std::string draw(SolverLease& lease, nb::handle boards, nb::handle goals, nb::handle moves,
                 nb::handle titles) {
  std::vector<BoardDiagram> diagrams;
  const ResultSink sink = [&diagrams](std::size_t, const ResultSpan& results) {
    for (const BoardDiagram& diagram : get_results<BoardDiagram>(results))
      diagrams.push_back(diagram);
  };
  to_board_groups(lease, boards, goals, moves)
      .for_each_request(lease.get_solver(), lease.command, [&](const Request& request) {
        run_without_gil([&] { execute(lease.get_solver(), request, sink); });
      });
  // In a worksheet, a search that reached a limit only affects the board's caption.
  if (diagrams.size() == 1) throw_if_failed<BoardDiagram>(diagrams);
  for (std::size_t i = 0; i < diagrams.size() && !titles.is_none(); ++i)
    diagrams[i].title = to_string_view(titles[i]);
  const Options& options = lease.get_options();
  return run_without_gil([&] { return draw_svg(diagrams, options.move_format, options.animate); });
}

void scramble(SolverLease& lease, nb::list samples) {
  const MoveFormat move_format = lease.get_options().move_format;
  std::vector<std::string> texts;
  const auto add_text = [&](const Sample& sample) {
    texts.push_back(sample.moves_from_goal
                        ? format_moves(sample.goal, sample.moves_from_goal->moves, move_format)
                        : sample.board.str());
  };
  generate_samples(lease, add_text, [&] {
    for (const std::string& text : texts) samples.append(text);
  });
}

void scramble_tiles(SolverLease& lease, nb::list samples) {
  BoardList boards(lease.get_options().get_default_shape());
  generate_samples(
      lease, [&](const Sample& sample) { boards.push_back(sample.board); },
      [&] { samples.append(to_tiles_and_shape(boards)); });
}

// Solver::distances() writes into `out` directly, so this bypasses execute().
void fill_distances(SolverLease& lease, const TileArray& tiles, const DistanceArray& out) {
  const BoardSpan boards = to_board_span(tiles, lease.get_options().get_shape_constraints());
  run_without_gil([&] { lease.get_solver().distances(boards, {out.data(), out.size()}); });
}

nb::dict fill_solutions(SolverLease& lease, const TileArray& tiles, const TextArray& out) {
  const BoardSpan boards = to_board_span(tiles, lease.get_options().get_shape_constraints());
  const std::size_t width = out.shape(1);
  const MoveFormat move_format = lease.get_options().move_format;
  const bool is_default_format =
      move_format.notation == Notation::letters && move_format.direction == Direction::blank;
  std::map<std::size_t, std::string> long_texts;
  const auto on_results = [&](std::size_t i, std::span<const SolveResult> results) {
    for (const SolveResult& result : results) {
      char* row = reinterpret_cast<char*>(out.data()) + i * width;
      if (is_default_format && result.status == SearchStatus::solved &&
          result.moves.get_letter_buffer_size() <= width) {
        result.moves.write_letters(row);
      } else if (std::string text = format_solution(result, boards[i], move_format);
                 text.copy(row, width) < text.size()) {
        long_texts[i] = std::move(text);
      }
      ++i;
    }
  };
  execute_as<SolveResult>(lease, boards.slice(0, out.shape(0)), on_results);
  nb::dict texts;
  for (const auto& [i, text] : long_texts) texts[nb::int_(i)] = text;
  return texts;
}

}  // namespace slidebase::python
