#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "parse/multi_line_parser.hpp"
#include "slidebase/reader.hpp"
#include "stream/fixed_format_parser.hpp"

namespace slidebase {

/// Assigns a goal to each board, and groups consecutive boards with the same goal and shape into
/// batches for a BoardReader::Listener. Flushes before each error, to preserve input order. If
/// `config.has_goal_pairs`, boards form "pairs": a start board, then its goal.
class BatchBuilder final : public MultiLineParser::Listener {
 public:
  BatchBuilder(const BoardReader::Config& config, BoardReader::Listener& listener);

  const BoardReader::Config& get_config() const { return config_; }

  void on_board(const Board& board, std::uint64_t line_number) override {
    accept_board(board, line_number, /*goal=*/nullptr, /*metadata=*/nullptr);
  }
  void on_invalid_board(const Error& error, std::uint64_t line_number) override {
    accept_error(error, line_number, /*metadata=*/{});
  }
  void on_heading(std::uint64_t line_number) override;
  void on_goal_marker(std::uint64_t line_number, bool is_label) override;
  void on_count(std::optional<std::uint64_t> count, std::uint64_t line_number) override {
    declared_count_ = count ? CountAtLine{*count, line_number} : CountAtLine{};
  }
  /// Parses the board and goal of `record`. May move from `record.metadata`.
  void on_record(Record& record, std::uint64_t line_number);
  void on_stream_error(const Error& error, std::uint64_t line_number);

  /// Fast path: parses the leading lines of `text` that have the format of `sample_line`, and
  /// returns their count. `sample_line` includes its terminator, and must hold only the board that
  /// was added last. `line_number` is that of the first line of `text`.
  std::size_t parse_matching_lines(std::string_view sample_line, std::string_view text,
                                   std::uint64_t line_number);

  void flush();
  /// Ends the input: flushes, and reports an incomplete pair, a wrong count and skipped headings.
  void finish();

 private:
  static constexpr std::size_t kMaxBatchBoards = 1 << 13;
  /// Bounds the memory used by large boards and long attempts.
  static constexpr std::size_t kMaxBatchBytes = 1 << 22;

  /// The first half of a (start, goal) pair. Exactly one of `board` and `error` is set.
  struct PairStart {
    std::optional<Board> board;
    std::optional<Error> error;
    std::uint64_t line_number;
    RecordMetadata metadata;
  };

  struct CountAtLine {
    std::uint64_t count = 0;
    std::uint64_t line_number = 0;  ///< 0 if unset.
  };

  void accept_board(const Board& board, std::uint64_t line_number, const GoalSpec* goal,
                    RecordMetadata* metadata);
  void accept_error(const Error& error, std::uint64_t line_number, const RecordMetadata& metadata);
  void close_pair();
  void warn_once(const Error& warning, std::uint64_t line_number);
  void check_encoding(std::string_view text, std::uint64_t line_number);
  void add_to_batch(const Board& board, std::uint64_t line_number, const GoalSpec& goal,
                    RecordMetadata* metadata);
  void emit_error(const Error& error, std::uint64_t line_number, const RecordMetadata& metadata);

  BoardReader::Config config_;
  BoardReader::Listener& listener_;

  std::optional<PairStart> pair_start_;
  bool next_is_goal_ = false;     // A label marked the next board as a goal.
  std::string record_goal_text_;  // The cache key for record_goal_.
  GoalSpec record_goal_;

  GoalSpec batch_goal_;
  std::optional<Board> goal_board_;  // batch_goal_ for the batch's shape.
  BoardList batch_;
  std::vector<std::uint64_t> line_numbers_;
  std::vector<RecordMetadata> metadata_;
  std::size_t batch_bytes_ = 0;
  FixedFormatParser fast_parser_;
  unsigned fast_path_backoff_ = 0;  // Lines to skip before retrying the fast path.

  std::uint64_t board_count_ = 0;  // Includes invalid boards. A pair counts once.
  CountAtLine declared_count_;
  CountAtLine headings_;
  std::set<std::string> warnings_;
};

}  // namespace slidebase
