#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slidebase/text.hpp"

namespace slidebase {

/// The maximum nesting depth of brackets in the input.
inline constexpr int kMaxNestingDepth = 32;

/// Every field of an input record, unparsed.
struct RawRecord {
  /// Column names, shared by all rows of one CSV input.
  using SharedNames = std::shared_ptr<const std::vector<std::string>>;
  static SharedNames share_names(std::vector<std::string> names) {
    return std::make_shared<const std::vector<std::string>>(std::move(names));
  }

  SharedNames names;
  std::vector<std::string> values;  ///< The size may differ from that of `names`.
  /// Unset if the board or goal is absent or spans several columns.
  std::optional<std::size_t> board_column = {};
  std::optional<std::size_t> goal_column = {};
  bool is_json_object = false;       ///< If true, the next record may have different names.
  char separator = ',';              ///< The field separator of the CSV input.
  bool has_byte_order_mark = false;  ///< Whether the CSV input starts with a byte order mark.
};

/// The fields of a record other than its board and goal.
struct RecordMetadata {
  std::optional<std::string> id;
  bool is_id_numeric = false;  ///< True if `id` was a JSON number.
  std::optional<std::string> moves;
  std::shared_ptr<RawRecord> raw_record;  ///< Null unless ColumnOptions::retains_raw_records.
};

/// The user's choice of CSV columns or JSON keys. An empty name is detected as in docs/input.md.
struct ColumnOptions {
  /// Parses "board=A,goal=B,moves=C,id=D", or any subset. Throws ErrorCode::bad_input if malformed.
  static ColumnOptions parse(std::string_view text);

  std::string board_name = {};
  std::string goal_name = {};
  std::string moves_name = {};
  std::string id_name = {};

  bool retains_raw_records = false;
  bool detects_board = true;  ///< If false, the board column is found by name only.
};

/// Consecutive boards that share a goal. Valid only during Listener::on_boards().
struct BoardBatch {
  BoardSpan boards;
  const Board& goal;
  std::span<const std::uint64_t> line_numbers;  ///< The first line of each board, 1-based.
  std::span<const RecordMetadata> metadata;     ///< One per board; empty without records.
};

/// Parses a stream of boards in constant memory, in any format: lines, grids, printed lists, CSV,
/// TSV and JSON. docs/input.md gives the grammar.
class BoardReader {
 public:
  /// Receives every board, valid or invalid, in input order.
  class Listener {
   public:
    virtual ~Listener() = default;

    virtual void on_boards(const BoardBatch& batch) = 0;
    /// Reports invalid text in the position of a board.
    virtual void on_bad_board(std::uint64_t line_number, const Error& error,
                              const RecordMetadata& metadata) = 0;
    /// Reports an error that corresponds to no board, such as an incorrect board count.
    virtual void on_stream_error(std::uint64_t line_number, const Error& error) = 0;
    /// Reports a warning. Each warning is reported once.
    virtual void on_warning(std::uint64_t line_number, const Error& warning) = 0;
    /// Called at the end of the input if any heading lines were skipped.
    virtual void on_skipped_headings(std::uint64_t first_line, std::uint64_t count) = 0;
  };

  struct Config {
    ShapeConstraints shape_constraints = {};
    /// The goal for boards whose records specify no goal.
    GoalSpec goal = {};
    /// If true, the input alternates between a start board and its goal.
    bool has_goal_pairs = false;
    ColumnOptions columns = {};
    /// If set, the input contains attempts to solve this board, as records or one per line.
    std::optional<Board> attempted_board = {};
  };

  /// `listener` must outlive the reader.
  BoardReader(const Config& config, Listener& listener);
  ~BoardReader();

  /// Parses the next input, split anywhere, and passes each completed board to the listener. Throws
  /// ErrorCode::limit above kMaxLineBytes or kMaxNestingDepth, and ErrorCode::bad_input for binary
  /// input. The reader is unusable after an exception.
  void feed(std::string_view bytes);
  /// Marks the end of the input, and reports any pending boards.
  void finish();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// Returns `text` with invalid UTF-8 replaced by U+FFFD.
std::string to_valid_utf8(std::string_view text);
/// Appends to_valid_utf8(text) to `json` as a quoted, escaped string.
void append_json_string(std::string& json, std::string_view text);

}  // namespace slidebase
