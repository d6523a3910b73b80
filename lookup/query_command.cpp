#include "lookup/query_command.hpp"

#include "parse/notation.hpp"
#include "solver/result_errors.hpp"

namespace slidebase::cli {
namespace {

/// Bounds memory: buffered attempts are processed once they contain this many moves.
constexpr std::int64_t kMaxPendingMoves = 1 << 22;

}  // namespace

QueryCommand::QueryCommand(const CommandContext& context)
    : InputHandler(context),
      command_(context.arguments.get_command()),
      is_json_(context.is_json()),
      separates_entries_(!is_json_ && !context.is_csv() &&
                         (command_ == Command::all || context.arguments.has_option("show"))),
      text_writer_(out_, context.get_options(), context.arguments.has_option("show")) {
  if (requires_attempt(command_)) attempt_reader_.emplace(context);
  if (!context.is_csv()) return;
  std::vector<std::string_view> columns = get_csv_columns(command_, context.get_options());
  columns.emplace_back("error");
  csv_.emplace(out_.text, std::move(columns));
  board_columns_ = RawRecord::share_names({"board", "goal"});
  attempt_columns_ = RawRecord::share_names({"board", "goal", "id", "moves"});
}

bool QueryCommand::has_attempt_stream() const {
  const Arguments& arguments = context_.arguments;
  if (!attempt_reader_ || !has_board_operands(arguments)) return false;
  if (arguments.has_option("moves") || arguments.has_option("moves_file") ||
      arguments.has_option("pairs"))
    return false;
  return arguments.has_option("file") || get_terminal_width(Stream::in) == 0;
}

void QueryCommand::run() {
  try {
    if (has_attempt_stream()) {
      read_attempts();
      if (board_count_ == 0)
        print_error(/*line_number=*/0, {ErrorCode::bad_input, "no moves were given", "moves"},
                    /*metadata=*/{});
    } else {
      read_boards();
    }
    finish();
  } catch (const Error&) {
    if (csv_ && board_count_ > 0) csv_->finish();
    throw;
  }
  if (csv_) csv_->finish();
}

void QueryCommand::on_boards(const BoardBatch& batch) {
  query_deferred_board();
  board_count_ += batch.boards.size();
  if (board_count_ == 1) {
    first_board_ = {batch.boards[0],
                    batch.goal,
                    batch.line_numbers[0],
                    {batch.metadata.begin(), batch.metadata.end()},
                    attempt_reader_ && attempt_reader_->may_be_multiline_attempt()};
    if (first_board_->is_deferred) return;
  }
  query_batch(batch);
}

void QueryCommand::query_deferred_board() {
  if (!first_board_ || !std::exchange(first_board_->is_deferred, false)) return;
  query_batch({BoardSpan(first_board_->board),
               first_board_->goal,
               {&first_board_->line_number, 1},
               first_board_->metadata});
}

void QueryCommand::query_batch(const BoardBatch& batch) {
  std::optional<Error> goal_error;
  try {
    if (const auto& table = context_.get_options().table) table->require_goal_support(batch.goal);
    require_unambiguous_notation(batch.goal, context_.get_options().move_format.notation);
  } catch (const Error& error) {
    goal_error = error;
  }
  context_.solver.set_goal(GoalSpec(batch.goal));
  if (is_json_ || csv_) goal_text_ = batch.goal.str();
  // Starts with the closing quote of "board". `shorten` ignores the goal, so it omits the field.
  if (is_json_)
    json_goal_field_ =
        command_ == Command::shorten ? "\"" : str_cat(R"(","goal":")", goal_text_, "\"");
  if (!attempt_reader_ && !goal_error)
    return query_range(batch, /*first_index=*/0, batch.boards.size());

  std::size_t first_index = 0;
  std::int64_t move_count = 0;
  for (std::size_t i = 0; i < batch.boards.size(); ++i) {
    std::optional<Error> board_error = goal_error;
    try {
      if (attempt_reader_)
        move_count += pending_attempts_
                          .emplace_back(attempt_reader_->read_attempt(batch.boards[i],
                                                                      get_metadata(batch, i)))
                          .count_moves();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::bad_input) throw;
      board_error = error;
    }
    // The pending range ends at an invalid board, at kMaxPendingMoves, or with the batch.
    if (!board_error && move_count < kMaxPendingMoves && i + 1 < batch.boards.size()) continue;
    query_range(batch, first_index, i - first_index + (board_error ? 0 : 1));
    if (board_error) print_error(batch.line_numbers[i], *board_error, get_metadata(batch, i));
    pending_attempts_.clear();
    first_index = i + 1;
    move_count = 0;
  }
}

void QueryCommand::query_range(const BoardBatch& batch, std::size_t first_index,
                               std::size_t count) {
  if (count == 0) return;
  const Request request{command_, batch.boards.slice(first_index, count),
                        std::span(pending_attempts_).first(attempt_reader_ ? count : 0)};
  const auto sink = [&](std::size_t offset, const ResultSpan& result_span) {
    const auto print = [&]<class Result>(std::span<const Result> results) {
      if constexpr (BoardResult<Result>)
        print_results(batch, first_index + offset, offset, results);
    };
    std::visit(print, result_span);
  };
  execute(context_.solver, request, std::cref(sink));
}

template <class Result>
void QueryCommand::print_results(const BoardBatch& batch, std::size_t first_index,
                                 std::size_t attempt_index, std::span<const Result> results) {
  if (!is_json_ && !csv_ && text_writer_.try_print_batch(results)) return out_.flush_if_full();
  for (std::size_t i = 0; i < results.size(); ++i) {
    print_result(batch, first_index + i, results[i]);
    if constexpr (std::is_same_v<Result, Grade>)
      record_grade(batch, first_index + i, results[i], pending_attempts_[attempt_index + i]);
  }
  // Searches are slow, so flush their results immediately.
  if constexpr (std::is_base_of_v<DistanceResult, Result>) {
    if (results[0].nodes > 0) out_.flush();
  } else if (std::is_same_v<Result, SuboptimalSolution> && results.size() == 1) {
    out_.flush();
  }
  out_.flush_if_full();
}

template <class Result>
void QueryCommand::print_result(const BoardBatch& batch, std::size_t index, const Result& result) {
  const RecordMetadata& metadata = get_metadata(batch, index);
  if (const std::optional<Error> error = get_illegal_move_error(result))
    return print_error(batch.line_numbers[index], *error, metadata);
  begin_entry(metadata);
  const DistanceResult* aborted = get_if_aborted(result);
  if (is_json_) {
    const Board board = batch.boards[index];
    board.append_to(out_.json.begin_field("board") += '"');
    out_.text += json_goal_field_;
    serialize(result, board, context_.get_options(), out_.json);
  } else if (csv_) {
    serialize(result, batch.boards[index], context_.get_options(), *csv_);
  } else if (aborted != nullptr) {
    out_.text += "unknown";
  } else {
    text_writer_.print(result, batch.boards, index);
  }
  if (csv_) {
    end_csv_row(metadata, batch.boards[index].str());
  } else {
    end_entry(metadata);
  }
  if (aborted != nullptr) log_search_limit(batch, index, *aborted);
  if constexpr (std::is_same_v<Result, Grade>) {
    if (!is_json_ && !csv_ && !result.steps.empty())
      text_writer_.print_steps(result, batch.boards[index]);
  } else if constexpr (std::is_same_v<Result, SuboptimalSolution>) {
    if (!is_json_ && !csv_) log_lower_bound(batch.line_numbers[index], result);
  }
}

void QueryCommand::begin_entry(const RecordMetadata& metadata) {
  if (separates_entries_ && std::exchange(has_printed_, true)) out_.text += '\n';
  if (!is_json_ || !metadata.id) return;
  if (metadata.is_id_numeric) return str_append(out_.json.begin_field("id"), *metadata.id);
  out_.write_escaped_string("id", *metadata.id);
}

// `check` appends the record's id. Control characters become spaces, so that an id cannot break the
// line or inject terminal escape sequences.
void QueryCommand::end_entry(const RecordMetadata& metadata) {
  if (is_json_) return out_.json.end_object();
  if (command_ == Command::check && metadata.id && !metadata.id->empty()) {
    out_.text += " [";
    for (const char c : *metadata.id) out_.text += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    out_.text += ']';
  }
  out_.text += '\n';
}

void QueryCommand::end_csv_row(const RecordMetadata& metadata, const std::string& board) {
  const std::string_view goal = board.empty() ? std::string_view() : goal_text_;
  if (metadata.raw_record) return csv_->end_row(*metadata.raw_record, board, goal);
  RawRecord row{/*names=*/{}, /*values=*/{board, std::string(goal)}};
  if (metadata.moves)
    row.values.insert(row.values.end(), {metadata.id.value_or(""), *metadata.moves});
  row.names = metadata.moves ? attempt_columns_ : board_columns_;
  csv_->end_row(row);
}

void QueryCommand::record_grade(const BoardBatch& batch, std::size_t index, const Grade& grade,
                                const Attempt& attempt) {
  // Step distances are computed from the last move backward, so a limit leaves steps[0] unknown.
  if (!grade.steps.empty() && !grade.steps[0].distance) {
    out_.raise_exit_status(ExitStatus::limit_reached);
    on_warning(batch.line_numbers[index],
               {ErrorCode::limit,
                "the search reached a limit, so the distances after the first moves are unknown",
                "timeout"});
  }
  if (grade.is_passing(context_.get_options().any_length)) return;
  // Verdict::solved: the attempt reaches the goal, but a limit left its optimality unknown.
  if (grade.verdict == Verdict::solved) return log_search_limit(batch, index, grade);
  out_.raise_exit_status(ExitStatus::failed_check);
  if (grade.verdict != Verdict::longer)
    direction_hint_.add_attempt(batch.boards[index], batch.goal, attempt,
                                batch.line_numbers[index]);
}

void QueryCommand::on_bad_board(std::uint64_t line_number, const Error& error,
                                const RecordMetadata& metadata) {
  query_deferred_board();
  ++board_count_;
  if (attempt_reader_) attempt_reader_->skip_line();
  print_error(line_number, error, metadata);
}

void QueryCommand::print_error(std::uint64_t line_number, const Error& error,
                               const RecordMetadata& metadata) {
  begin_entry(metadata);
  if (is_json_ && line_number > 0)
    out_.json.write_integer("line", static_cast<std::int64_t>(line_number));
  if (is_json_) out_.write_escaped_string("error", format_error_with_hint(error));
  if (csv_) {
    csv_->write_string("error", format_error_with_hint(error));
    end_csv_row(metadata, /*board=*/"");
  } else {
    if (!is_json_) out_.text += "error";
    end_entry(metadata);
  }
  InputHandler::on_bad_board(line_number, error, metadata);
}

void QueryCommand::log_search_limit(const BoardBatch& batch, std::size_t index,
                                    const DistanceResult& result) {
  out_.raise_exit_status(ExitStatus::limit_reached);
  on_warning(batch.line_numbers[index], make_limit_error(result));
}

void QueryCommand::log_lower_bound(std::uint64_t line_number, const SuboptimalSolution& solution) {
  if (!solution.is_solvable || solution.is_optimal()) return;
  on_warning(line_number,
             {ErrorCode::limit,
              str_cat(solution.get_length(), " moves, not proven shortest; it takes at least ",
                      solution.lower_bound)});
}

void QueryCommand::finish() {
  if (first_board_ && first_board_->is_deferred) attempt_reader_->join_attempt_lines();
  query_deferred_board();
  if (const auto hint = direction_hint_.format(context_.get_options().move_format.direction))
    out_.log_message(*hint);
  if (const std::optional<Error> error =
          attempt_reader_ ? attempt_reader_->check_extra_lines() : std::nullopt)
    on_stream_error(/*line_number=*/0, *error);
  if (attempt_reader_ && board_count_ == 0 && context_.arguments.has_option("moves"))
    on_stream_error(/*line_number=*/0,
                    {ErrorCode::bad_input, "--moves needs a board, and the input has none"});
  // No hint for `solvable`, which reports solvability itself, or for `apply` and `shorten`.
  const bool needs_solvable_board =
      command_ == Command::check || (command_ != Command::solvable && !requires_attempt(command_));
  if (board_count_ == 1 && first_board_ && needs_solvable_board &&
      !first_board_->board.is_solvable_to(first_board_->goal)) {
    out_.log_message(format_unsolvable_hint(first_board_->board, first_board_->goal));
  }
}

void run_query_command(const CommandContext& context) { QueryCommand(context).run(); }

}  // namespace slidebase::cli
