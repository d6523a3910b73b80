#pragma once

#include <optional>
#include <string>

#include "lookup/commands.hpp"
#include "lookup/input_file.hpp"
#include "slidebase/reader.hpp"

namespace slidebase::cli {

/// Reads each board's attempt (proposed solution) from --moves, --moves-file or the board's record.
class AttemptReader {
 public:
  explicit AttemptReader(const CommandContext& context);

  /// Returns true if the next line of --moves-file has a single move. The file is then one attempt
  /// with a move per line if there is one board, and otherwise one attempt per line.
  bool may_be_multiline_attempt();
  /// If may_be_multiline_attempt(), joins the lines into one attempt. Call only if there is exactly
  /// one board.
  void join_attempt_lines();

  /// Returns the attempt for `board`. Throws ErrorCode::bad_input if it is missing or malformed.
  Attempt read_attempt(const Board& board, const RecordMetadata& metadata);
  /// Skips the line of --moves-file that belongs to an invalid board.
  void skip_line() { read_line(); }
  /// Returns an error if --moves-file has unread lines that are not blank.
  std::optional<Error> check_extra_lines();

 private:
  /// Returns the next line of --moves-file that is not a comment. Valid until the next call.
  std::optional<std::string_view> read_line();

  MoveFormat move_format_;
  std::optional<std::string> moves_text_;  // From --moves or join_attempt_lines(); for all boards.
  std::optional<InputFile> file_;
  std::optional<std::string> lookahead_line_;  // A line that was read but not consumed.
  std::string line_;                           // Backs the view of a consumed lookahead line.
};

}  // namespace slidebase::cli
