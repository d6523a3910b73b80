// The slidebase_solver functions of the C API.

#include <atomic>

#include "api/option_registry.hpp"
#include "api/serialize.hpp"
#include "error_handling.hpp"
#include "result_buffer.hpp"
#include "slidebase/store.hpp"
#include "util/errors.hpp"

using namespace slidebase;
using namespace slidebase::c;

struct slidebase_solver {
  explicit slidebase_solver(Options options) : solver(add_progress_callback(std::move(options))) {}

  /// Returns `options` with a callback that checks `is_cancelled` and forwards to `progress`.
  Options add_progress_callback(Options options) {
    options.context.on_progress = [this](const Progress& update) {
      // `depth` is a lower bound only during a search; 0 means that none is known.
      const int lower_bound = update.stage == Progress::Stage::searching ? update.depth : 0;
      return !is_cancelled &&
             (progress == nullptr || progress(context, update.fraction, lower_bound) != 0);
    };
    return options;
  }

  const ResultBuffer& get_result() const { return result_buffers[buffer_index]; }

  Solver solver;
  std::array<ResultBuffer, 2> result_buffers;  // Double buffering; see run_query().
  unsigned buffer_index = 0;
  slidebase_progress progress = nullptr;
  void* context = nullptr;  // The first argument of `progress`.
  std::atomic<bool> is_cancelled = false;
};

namespace {

/// `pairs` is null, or a null-terminated array of alternating names and values.
std::vector<OptionValue> to_option_values(const char* const* pairs) {
  std::vector<OptionValue> values;
  for (; pairs != nullptr && pairs[0] != nullptr; pairs += 2) {
    if (pairs[1] == nullptr)
      throw_bad_input("the option ", quote_excerpt(pairs[0]), " needs a value");
    values.push_back({pairs[0], pairs[1]});
  }
  return values;
}

/// Writes the results to `out`. If a result is an error, throws it after writing its fields.
void run_request(Solver& solver, const Request& request, ResultBuffer& out) {
  const auto sink = [&](std::size_t first_index, const ResultSpan& results) {
    if (const auto error = write_results(request, first_index, results, solver.get_options(), out))
      throw Error(*error);
  };
  execute(solver, request, std::cref(sink));
}

/// Runs a query, with `options` overriding the solver's for this call only.
/// read_board(constraints) returns the board, or nullopt for a query without a board.
template <class BoardReader>
slidebase_status run_query(slidebase_solver* handle, const char* question, const char* moves,
                           const char* const* options, const BoardReader& read_board) {
  const auto body = [&] {
    // The arguments may point into the previous result, so write to the other buffer.
    handle->buffer_index ^= 1;
    ResultBuffer& out = handle->result_buffers[handle->buffer_index];
    out.clear();
    handle->is_cancelled = false;
    Request request{parse_command(question)};
    std::optional<Solver> call_solver;
    if (const std::vector<OptionValue> values = to_option_values(options); !values.empty())
      call_solver.emplace(parse_options(values, request.command, handle->solver.get_options()),
                          handle->solver.get_tables());
    Solver& solver = call_solver ? *call_solver : handle->solver;
    const std::optional<Board> board = read_board(solver.get_options().get_shape_constraints());
    if (board) request.boards = BoardSpan(*board);
    Attempt attempt;
    if (board && moves != nullptr)
      attempt = parse_attempt(moves, *board, solver.get_options().move_format);
    if (moves != nullptr) request.attempts = {&attempt, 1};
    run_request(solver, request, out);
  };
  return translate_exceptions(body, handle, question);
}

}  // namespace

slidebase_status slidebase_solver_create(const char* const* options, const slidebase_table* table,
                                         slidebase_solver** solver) {
  return create_handle(solver, [&] {
    Options defaults{.context = {kOneThread}};
    if (table != nullptr) defaults.table = table->table;
    return parse_options(to_option_values(options), /*command=*/{}, std::move(defaults));
  });
}

void slidebase_solver_close(slidebase_solver* solver) { delete solver; }

slidebase_status slidebase_solver_use_folder(slidebase_solver* solver, const char* directory) {
  const auto body = [&] {
    const Folders directories = directory != nullptr
                                    ? Folders{/*installed_directory=*/{}, directory}
                                    : Folders::from_environment();
    solver->solver = Solver(solver->solver.get_options(), std::make_shared<Store>(directories));
  };
  return translate_exceptions(body, solver);
}

slidebase_status slidebase_solver_table(slidebase_solver* solver, slidebase_table** table) {
  const auto get_table = [&] {
    solver->is_cancelled = false;
    return solver->solver.get_table();
  };
  return create_handle(table, get_table, solver);
}

void slidebase_solver_watch(slidebase_solver* solver, slidebase_progress progress, void* context) {
  if (solver == nullptr) return;
  solver->progress = progress;
  solver->context = context;
}

void slidebase_solver_cancel(slidebase_solver* solver) {
  if (solver != nullptr) solver->is_cancelled = true;
}

slidebase_status slidebase_ask(slidebase_solver* solver, const char* question, const char* board,
                               const char* moves, const char* const* options) {
  return run_query(solver, question, moves, options, [board](const ShapeConstraints& constraints) {
    return board != nullptr ? std::optional(parse_board(board, constraints)) : std::nullopt;
  });
}

slidebase_status slidebase_ask_tiles(slidebase_solver* solver, const char* question,
                                     const int* tiles, size_t cells, const char* moves,
                                     const char* const* options) {
  return run_query(solver, question, moves, options, [=](const ShapeConstraints& constraints) {
    return make_board({tiles, tiles != nullptr ? cells : 0}, /*row_count=*/0, constraints);
  });
}

size_t slidebase_field_count(const slidebase_solver* solver, const char* name) {
  return solver != nullptr && name != nullptr ? solver->get_result().get_value_count(name) : 0;
}

const char* slidebase_field_text(const slidebase_solver* solver, const char* name, size_t index) {
  return solver != nullptr && name != nullptr ? solver->get_result().get_text(name, index)
                                              : nullptr;
}

int64_t slidebase_field_number(const slidebase_solver* solver, const char* name, size_t index) {
  return solver != nullptr && name != nullptr ? solver->get_result().get_number(name, index)
                                              : SLIDEBASE_NO_NUMBER;
}

const char* slidebase_json(const slidebase_solver* solver) {
  return solver != nullptr ? solver->get_result().get_json().c_str() : "";
}
