#pragma once

#include <optional>
#include <span>

#include "lookup/attempt_reader.hpp"
#include "lookup/csv_writer.hpp"
#include "lookup/diagnostics.hpp"
#include "lookup/input_handler.hpp"
#include "lookup/text_result_writer.hpp"

namespace slidebase::cli {

/// Runs one type of query on each input board, and prints one entry per board, in input order: the
/// result or an error, as text, JSON or CSV.
class QueryCommand final : public InputHandler {
 public:
  explicit QueryCommand(const CommandContext& context);

  void on_boards(const BoardBatch& batch) override;
  void on_bad_board(std::uint64_t line_number, const Error& error,
                    const RecordMetadata& metadata) override;
  /// Processes the whole input.
  void run();

 private:
  /// A copy of the first board. If it is the only board, it gets extra diagnostics, and its attempt
  /// may span several lines of --moves-file.
  struct FirstBoard {
    Board board;
    Board goal;
    std::uint64_t line_number;
    std::vector<RecordMetadata> metadata;
    bool is_deferred;  // Not queried until a second board or the end of the input arrives.
  };

  /// Returns true if the operands are one board, and --file or stdin contains attempts to solve it.
  bool has_attempt_stream() const;
  /// Queries a deferred first board, and logs the diagnostics that depend on the whole input.
  void finish();
  void query_deferred_board();
  /// Reads any attempts that the query needs, and calls query_range() on the valid boards.
  void query_batch(const BoardBatch& batch);
  void query_range(const BoardBatch& batch, std::size_t first_index, std::size_t count);
  /// Prints the `results` of the boards from `first_index` of `batch`, whose attempts start at
  /// pending_attempts_[attempt_index].
  template <class Result>
  void print_results(const BoardBatch& batch, std::size_t first_index, std::size_t attempt_index,
                     std::span<const Result> results);
  template <class Result>
  void print_result(const BoardBatch& batch, std::size_t index, const Result& result);
  void print_error(std::uint64_t line_number, const Error& error, const RecordMetadata& metadata);
  /// Prints the empty line between entries, or the JSON field "id", if either applies.
  void begin_entry(const RecordMetadata& metadata);
  void end_entry(const RecordMetadata& metadata);
  /// Ends the row with its input columns: metadata.raw_record or, without one, the board and goal,
  /// plus the id and moves if metadata.moves is set. `board` is empty for an error row.
  void end_csv_row(const RecordMetadata& metadata, const std::string& board);
  /// Raises the exit status to limit_reached if a search limit left `grade` incomplete, and to
  /// failed_check if `attempt` failed. Passes attempts that miss the goal to direction_hint_.
  void record_grade(const BoardBatch& batch, std::size_t index, const Grade& grade,
                    const Attempt& attempt);
  void log_search_limit(const BoardBatch& batch, std::size_t index, const DistanceResult& result);
  void log_lower_bound(std::uint64_t line_number, const SuboptimalSolution& solution);

  Command command_;
  bool is_json_;
  bool separates_entries_;  // Whether an empty line separates the entries.
  TextResultWriter text_writer_;
  std::optional<CsvWriter> csv_;
  /// The CSV input columns for a board that has no raw record, without and with an attempt.
  RawRecord::SharedNames board_columns_;
  RawRecord::SharedNames attempt_columns_;
  std::optional<AttemptReader> attempt_reader_;
  std::vector<Attempt> pending_attempts_;  // One per board of the range being queried.
  std::uint64_t board_count_ = 0;
  std::optional<FirstBoard> first_board_;
  std::string goal_text_;
  std::string json_goal_field_;  // The JSON text between a board's tiles and the result's fields.
  bool has_printed_ = false;
  DirectionHint direction_hint_;
};

}  // namespace slidebase::cli
